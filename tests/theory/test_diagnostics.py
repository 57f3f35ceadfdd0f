import numpy as np
import pytest

from configs import settings_of, task_of
from numerics import blobs
from smilebench import SMILE
from smilebench.datasets.dataset import Dataset
from smilebench.evaluation.answer import answer_task
from smilebench.theory.experiments.concentration import smoothness_estimate
from smilebench.theory.experiments.method_diagnostics import error_change, sign_correlation
from smilebench.theory.experiments.smile_diagnostics import adversarial_risk, convergence_ratio

TASK, TRUTH = task_of(Dataset(*blobs(700, spread=2), ("a", "b")))
ONE_NN = settings_of("knn1")


def constant(task):
    return np.ones(len(task.X_test))


def nearest(task):
    return answer_task(ONE_NN, task).predictions


def mean_of(measure, predict, n):
    return np.mean([measure(predict, TASK, TRUTH, n, repeat) for repeat in range(30)])


def test_rademacher_is_one_for_1nn_and_near_zero_for_a_constant():
    assert mean_of(sign_correlation, nearest, 400) == 1
    assert abs(mean_of(sign_correlation, constant, 400)) < 3 / np.sqrt(400 * 30)


def test_stability_is_zero_for_a_constant_and_improves_with_n_for_1nn():
    assert mean_of(error_change, constant, 50) == 0
    assert mean_of(error_change, nearest, 20) > mean_of(error_change, nearest, 400) > 0


def test_stability_replaces_exactly_one_row():
    seen = []
    error_change(lambda task: seen.append(task) or constant(task), TASK, TRUTH, 30, 0)
    assert (seen[0].X_train != seen[1].X_train).any(axis=1).sum() == 1


def test_adversarial_risk_equals_the_exact_margin_with_one_prototype_a_class():
    model = SMILE(1, max_iter=300, learning_rate=0.05, regularization=0.1).fit(TASK.X_train, TASK.y_train)
    (negative,), (positive,) = model.prototypes_
    normal = 2 * (positive - negative) @ model.components_
    margins = abs(TASK.X_test @ normal + negative @ negative - positive @ positive) / np.linalg.norm(normal)
    radii = [0, 0.03, 0.1, 0.3]
    assert adversarial_risk(model, TASK.X_test, radii) == [np.mean(margins < radius) for radius in radii]


def test_convergence_ratio_on_a_quadratic():
    # F = 3 + w² / 2 and steps of 0.1, so w shrinks by 0.9 and the excess by 0.81.
    ratios = convergence_ratio(3 + (0.9 ** np.arange(300)) ** 2 / 2, 3)
    np.testing.assert_allclose(ratios[:50], 0.81)
    assert np.isnan(ratios[-1])


def test_smoothness_of_a_quadratic_is_its_curvature():
    assert smoothness_estimate((1 - 0.1 * 4) ** np.arange(100)[:, None], 0.1) == pytest.approx(4)
