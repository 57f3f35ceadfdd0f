import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize, scale

from numerics import blobs, finite_differences
from smilebench import SMILE
from smilebench.learners._shared import smile_equations as equations


@pytest.mark.parametrize("split", [1, 4, 5, 6, 8])
def test_follows_the_authors_trace(reference, split):
    theirs = reference(f"smile_australian_{split}")
    X, y = theirs["X_train"], theirs["y_train"].astype(int)
    model = SMILE(prototypes_init=theirs["prototypes_init"]).fit(X, y, record_every=1)
    np.testing.assert_array_equal(model.history_["train_error"], theirs["train_error"])
    assert model.best_iter_ == theirs["best_iteration"]
    assert model.score(theirs["X_test"], theirs["y_test"]) == pytest.approx(theirs["test_accuracy"], abs=1e-12)

    # They log unsquared norms.
    maps, prototypes = model.trajectory_["components"][1:], model.trajectory_["prototypes"][1:]
    map_norms, prototype_norms = np.linalg.norm(maps, axis=(1, 2)), np.linalg.norm(prototypes, axis=3)
    excess = map_norms**2 - map_norms + (prototype_norms**2 - prototype_norms).sum(axis=(1, 2))
    np.testing.assert_allclose(model.history_["objective"] - excess / 2, theirs["logged_objective"], 0, 1e-12)


def test_the_equations_on_a_case_worked_by_hand():
    X, codes = np.array([[0.0], [0.5]]), np.array([0, 0])
    L, R = np.array([[2.0]]), np.array([[[0.0]], [[1.0]]])
    h = 1 - np.exp(-1)  # each row is mapped onto one prototype, and lies 1 from the other
    np.testing.assert_allclose(equations.margins(X, codes, L, R), [h, -h])
    np.testing.assert_allclose(equations.loss(np.array([-1.0, 0, 1, 2, 3])), [2, 1, 0.25, 0, 0])
    expected = ((h - 2) ** 2 / 4 + 1 + h) / 2 + 0.1 * (4 + 1)
    assert equations.objective(X, codes, L, R, 0.2) == pytest.approx(expected)


@pytest.mark.parametrize(("classes", "per_class"), [(2, 2), (3, 1), (2, 12)])
def test_the_gradients_equal_finite_differences(classes, per_class):
    X, y = blobs(50, 4, classes)
    random = np.random.default_rng(1)
    L, R = np.eye(3, 4) + random.normal(0, 0.1, (3, 4)), random.normal(0, 0.5, (classes, per_class, 3))
    by_map, by_prototypes = equations.gradients(X, y, L, R, 0.2)
    np.testing.assert_allclose(
        by_map, finite_differences(lambda at: equations.objective(X, y, at, R, 0.2), L), atol=1e-8
    )
    np.testing.assert_allclose(
        by_prototypes, finite_differences(lambda at: equations.objective(X, y, L, at, 0.2), R), atol=1e-8
    )


@pytest.mark.parametrize("update", ["alternating", "simultaneous"])
@pytest.mark.parametrize(
    ("classes", "per_class", "d", "size"), [(2, 2, 5, 5), (3, 1, 7, 3), (2, 5, 1, 1), (2, 19, 3, 3), (2, 2, 35, 33)]
)
def test_the_kernel_follows_the_equations(update, classes, per_class, d, size):
    X, y = blobs(331, d, classes)
    rate, regularization = 0.5, 0.2
    L, R = np.eye(size, d), np.random.default_rng(1).normal(scale=size**-0.5, size=(classes, per_class, size))
    model = SMILE(per_class, n_components=size, prototypes_init=R, update=update, max_iter=3)
    model.set_params(learning_rate=rate, regularization=regularization, early_stopping=False).fit(X, y)
    for objective in model.history_["objective"]:
        L, R = equations.step(X, y, L, R, regularization, rate, alternate=update == "alternating")
        assert objective == pytest.approx(equations.objective(X, y, L, R, regularization), rel=1e-12)
    np.testing.assert_allclose(model.components_, L, atol=1e-12)
    np.testing.assert_allclose(model.prototypes_, R, atol=1e-12)


@pytest.mark.parametrize("classes", [2, 4])
def test_keeps_the_earliest_step_with_the_lowest_error(classes):
    X, y = blobs(400, classes=classes, spread=2)
    model = SMILE(max_iter=300, learning_rate=0.05, regularization=0.01, random_state=0).fit(X, y, record_every=1)
    errors = [np.mean(stage.predict(X) != y) for stage in model.stages()][1:]
    np.testing.assert_allclose(model.history_["train_error"], errors)
    assert 1 < model.best_iter_ == np.argmin(errors) + 1
    np.testing.assert_array_equal(model.components_, model.trajectory_["components"][model.best_iter_])


def test_recording_changes_nothing():
    X, y = blobs()
    plain, recorded = (SMILE(max_iter=25, random_state=0).fit(X, y, record_every=every) for every in (None, 10))
    assert recorded.trajectory_["iteration"].tolist() == [0, 10, 20]
    np.testing.assert_array_equal(plain.history_["objective"], recorded.history_["objective"])
    np.testing.assert_array_equal(plain.prototypes_, recorded.prototypes_)


def test_decision_function_is_equation_8():
    X, y = blobs()
    model = SMILE(max_iter=20, random_state=0).fit(X, y)
    scores = np.exp(-((model.transform(X)[:, None, None] - model.prototypes_) ** 2).sum(axis=3)).sum(axis=2)
    np.testing.assert_allclose(model.decision_function(X), scores[:, 1] - scores[:, 0])


def test_learns_three_classes_with_the_documented_settings():
    X, y = load_wine(return_X_y=True)
    X = normalize(scale(X))
    model = SMILE(regularization=0.01, learning_rate=0.05, random_state=0).fit(X, y)
    assert model.history_["train_error"].min() < model.history_["train_error"][0] / 2


def test_predicts_where_every_score_underflows():
    model = SMILE(1, max_iter=1).fit([[-1.0], [1.0]], ["left", "right"])
    assert model.predict([[-500.0], [500.0]]).tolist() == ["left", "right"]


@pytest.mark.filterwarnings("error")
def test_init_scale_multiplies_the_start_and_is_not_taken_for_unscaled_rows():
    plain, sharp = (SMILE(max_iter=1, init_scale=scale, random_state=0).fit(*blobs()) for scale in (1, 100))
    for part in ("components", "prototypes"):
        np.testing.assert_allclose(sharp.trajectory_[part][0], 100 * plain.trajectory_[part][0])


def test_warns_when_the_scale_leaves_no_gradient():
    X, y = blobs()
    with pytest.warns(ConvergenceWarning, match="no gradient"):
        SMILE(max_iter=2).fit(100 * X, y)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"prototypes_init": np.zeros((2, 2, 4))}, r"shape \(2, 2, 5\)"),
        ({"learning_rate": 10.0}, "diverged"),
        ({"update": "both"}, "update must be"),
        ({"n_components": 6}, "at most n_features = 5"),
        ({"max_iter": 0}, "max_iter must be"),
    ],
)
def test_names_a_bad_setting(params, message):
    with pytest.raises(ValueError, match=message):
        SMILE(**params).fit(*blobs())
