import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize, scale

from numerics import blobs, finite_differences
from smilebench import SMILE
from smilebench._paths import PACKAGE


def class_scores(X, L, prototypes):
    return np.exp(-(((X @ L.T)[:, None, None] - prototypes) ** 2).sum(axis=3)).sum(axis=2)


def mean_loss(X, y, L, prototypes):
    """Eq. 8 and 9, with the margin for any number of classes."""
    scores = class_scores(X, L, prototypes)
    own = scores[np.arange(len(y)), y]
    margin = own - (scores.sum(axis=1) - own) / (scores.shape[1] - 1)
    return np.select([margin <= 0, margin <= 2], [1 - margin, (margin - 2) ** 2 / 4]).mean()


def objective(X, y, L, prototypes, regularization):
    return mean_loss(X, y, L, prototypes) + regularization / 2 * ((L**2).sum() + (prototypes**2).sum())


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


@pytest.mark.parametrize("update", ["alternating", "simultaneous"])
@pytest.mark.parametrize(("classes", "per_class", "d", "size"), [(2, 2, 5, 5), (3, 1, 7, 3), (2, 5, 1, 1)])
def test_steps_follow_finite_differences(update, classes, per_class, d, size):
    X, y = blobs(131, d, classes)
    rate, regularization = 0.5, 0.2
    start = np.random.default_rng(1).normal(scale=0.5, size=(classes, per_class, size))
    model = SMILE(per_class, n_components=size, prototypes_init=start, update=update, max_iter=3)
    model.set_params(learning_rate=rate, regularization=regularization, early_stopping=False).fit(X, y)

    def step(L, R):
        next_R = R - rate * finite_differences(lambda at: objective(X, y, L, at, regularization), R)
        seen = next_R if update == "alternating" else R
        return L - rate * finite_differences(lambda at: objective(X, y, at, seen, regularization), L), next_R

    L, R = step(*step(*step(np.eye(size, d), start)))
    np.testing.assert_allclose(model.components_, L, atol=1e-8)
    np.testing.assert_allclose(model.prototypes_, R, atol=1e-8)
    assert model.history_["objective"][-1] == pytest.approx(objective(X, y, L, R, regularization), abs=1e-7)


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
    scores = class_scores(X, model.components_, model.prototypes_)
    np.testing.assert_allclose(model.decision_function(X), scores[:, 1] - scores[:, 0])


def test_learns_three_classes_with_the_documented_settings():
    X, y = load_wine(return_X_y=True)
    X = normalize(scale(X))
    model = SMILE(regularization=0.01, learning_rate=0.05, random_state=0).fit(X, y)
    assert model.history_["train_error"].min() < model.history_["train_error"][0] / 2


def test_predicts_where_every_score_underflows():
    model = SMILE(1, max_iter=1).fit([[-1.0], [1.0]], ["left", "right"])
    assert model.predict([[-500.0], [500.0]]).tolist() == ["left", "right"]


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


def test_importing_learners_leaves_the_workflow_out():
    program = "from smilebench.learners import *; import sys; print({'snakemake', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=PACKAGE.parent, text=True) == "set()\n"
