import numpy as np
import pytest

from numerics import blobs, finite_differences
from smilebench import SMILE
from smilebench._errors import SetupError
from smilebench.learners._shared.smile_equations import loss, margins
from smilebench.theory._fits import larger_class_share, recorded
from smilebench.theory._problem import Problem, extreme_eigenvalues, flatten, loss_slope


def fitted(classes=2, **params):
    X, y = blobs(classes=classes, spread=2)
    settings = {"regularization": 0.05, "learning_rate": 0.3, "max_iter": 60, "update": "simultaneous"} | params
    model = SMILE(random_state=0, **settings).fit(X, y, record_every=1)
    return model, Problem.of(model, X, y), recorded(model)


@pytest.mark.parametrize("classes", [2, 3])
def test_losses_errors_and_predictions_are_smiles(classes):
    model, problem, path = fitted(classes, regularization=0, early_stopping=False)
    assert problem.losses(path[-1]).mean() == pytest.approx(model.history_["objective"][-1])
    assert problem.error(path[-1]) == pytest.approx(model.history_["train_error"][-1])
    assert (problem.predict(path[-1]) == model.predict(problem.X)).all()


def test_a_class_that_the_model_has_not_seen_is_always_wrong():
    model, problem, path = fitted()
    assert Problem.of(model, problem.X, np.full(len(problem), 2)).error(path[-1]) == 1


def test_a_descent_in_legs_is_one_fit_and_stops_where_smile_does():
    model, problem, path = fitted()
    descent = problem.descend(path[0], 0.3, [0, 1, 7, 60])
    np.testing.assert_allclose(descent.points, path[[0, 1, 7, 60]], atol=1e-12)
    assert 1 < descent.stop == model.best_iter_ < 60
    np.testing.assert_allclose(descent.stop_point, flatten(model.components_, model.prototypes_), atol=1e-12)


def test_a_descent_that_diverges_names_its_step():
    _, problem, path = fitted()
    with pytest.raises(SetupError, match="diverged at learning_rate 1000"):
        problem.descend(path[0], 1000, [0, 500])


@pytest.mark.parametrize(("classes", "params"), [(2, {}), (3, {"n_components": 2}), (2, {"n_prototypes": 8})])
def test_the_hessian_and_its_extreme_eigenvalues_pass_finite_differences(classes, params):
    _, problem, path = fitted(classes, **params)
    w = path[-1]
    units = np.eye(len(w))
    numeric = np.array(
        [(problem.gradient(w + 1e-6 * unit) - problem.gradient(w - 1e-6 * unit)) / 2e-6 for unit in units]
    )
    np.testing.assert_allclose(list(map(problem.hessian(w), units)), numeric, atol=1e-7)
    ends = np.linalg.eigvalsh(numeric)[[0, -1]]
    assert extreme_eigenvalues(problem.hessian(w), len(w)) == pytest.approx(ends, abs=2e-4)


@pytest.mark.parametrize("diagonal", [np.zeros(3), np.full(50, -1.0), np.linspace(0, 3, 200), np.linspace(-5, -2, 9)])
def test_extreme_eigenvalues_of_a_diagonal_matrix(diagonal):
    found = extreme_eigenvalues(lambda vector: diagonal * vector, len(diagonal))
    assert found == pytest.approx((diagonal.min(), diagonal.max()), abs=1e-4)


def test_the_slope_is_the_losss_derivative():
    at = np.array([-1, 0, 0.5, 2, 3.0])
    np.testing.assert_allclose(loss_slope(at), finite_differences(lambda a: loss(a).sum(), at), atol=1e-6)


def test_the_classifiers_gradient_norm_passes_finite_differences():
    _, problem, path = fitted()
    row = problem.on(slice(1))
    gradient = finite_differences(lambda w: margins(row.X, row.codes, *row.unflatten(w))[0], path[-1])
    assert row.classifier_lipschitz(path[-1]) == pytest.approx(np.linalg.norm(gradient))


def test_the_larger_class_is_that_of_the_training_rows():
    assert larger_class_share(np.array([0, 0, 0, 1]), np.array([1, 1, 0])) == 0.25
