"""What every built-in method must do with awkward data: give a result, or an error that names the cause."""

import re

import numpy as np
import pytest

from configs import config, settings_of
from numerics import blobs
from smilebench.datasets._dataset import Dataset
from smilebench.datasets._splits import make_split
from smilebench.evaluation._estimators import build
from smilebench.evaluation._solve import solve
from smilebench.planning._definitions import catalogue

pytestmark = pytest.mark.filterwarnings("ignore")

# Fewer iterations, and the two ends of each grid: the contract is about inputs, and there are many cases.
SHORT = {"max_iter": 60, "n_steps": 20, "output_iter": 20, "max_proj": 100}


@pytest.fixture(params=catalogue()["methods"])
def settings(request):
    settings = settings_of(request.param)
    defaults = build(settings, 0).get_params()
    shortened = {name: value for name, value in SHORT.items() if (defaults.get(name) or 0) > value}
    grid = {name: [values[0], values[-1]] for name, values in settings["grid"].items()}
    return settings | {"params": settings["params"] | shortened, "grid": grid}


def run(settings, X, labels):
    classes, codes = np.unique(labels, return_inverse=True)
    task, truth = make_split(Dataset(X, codes, tuple(map(str, classes))), config(cv_folds=3), 0)
    predictions = solve(settings, task).predictions
    assert predictions.shape == truth.shape
    assert set(predictions) <= set(task.y_train)
    return predictions, truth


def test_the_same_seed_gives_the_same_result_whatever_the_labels_are_called(settings):
    X, y = blobs(130)
    first, _ = run(settings, X, y)
    for labels in (2 * y - 1, np.array(["no", "yes"])[y]):
        np.testing.assert_array_equal(run(settings, X, labels)[0], first)


def test_learns_three_separate_classes(settings):
    predictions, truth = run(settings, *blobs(150, classes=3, spread=0.1))
    guesses = "Dummy" in settings["estimator"]
    assert (np.mean(predictions == truth) > 0.9) != guesses


def conflicting_duplicates():
    X, y = blobs(70)
    return np.vstack([X, X]), np.concatenate([y, y[:35], 1 - y[35:]])


def constant_column():
    X, y = blobs(130)
    return np.column_stack([X, np.full(len(X), 0.1)]), y


def tiny_class():
    X, y = blobs(130)
    return X, np.where(np.arange(len(y)) < 3, 2, y)


AWKWARD = {
    "conflicting duplicates": conflicting_duplicates,
    "a constant column": constant_column,
    "more features than rows": lambda: blobs(30, 35),
    "a class smaller than the folds": tiny_class,
    "a single class": lambda: (blobs(130)[0], np.zeros(130)),
}

# The errors that are allowed, by case and estimator. Everything else must give a result.
REFUSALS = {
    "a constant column": {"LFDA|RCA": "span only 5 of 6 dimensions"},
    "more features than rows": {"LFDA": "span only 17 of 35 dimensions", "RCA": "Not enough possible chunks"},
    "a single class": {".": "hold a single class"},
    "a class smaller than the folds": {"LMNN": "needs 4 samples in every class"},
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_a_result_or_names_the_cause(settings, case):
    refusals = REFUSALS.get(case, {})
    cause = next((text for name, text in refusals.items() if re.search(name, settings["estimator"])), None)
    if cause:
        with pytest.raises(ValueError, match=cause):
            run(settings, *AWKWARD[case]())
    else:
        run(settings, *AWKWARD[case]())
