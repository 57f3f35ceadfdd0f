"""What every built-in method must do with awkward data: give a result, or an error that names the cause."""

import re
from dataclasses import replace

import numpy as np
import pytest

import smilebench
from configs import settings_of, task_of
from numerics import blobs
from smilebench.config.methods import catalogue
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import make_split
from smilebench.evaluation.answer import answer_task
from smilebench.evaluation.estimators import build

pytestmark = pytest.mark.filterwarnings("ignore")

# Fewer iterations, and the two ends of each grid: the contract is about inputs, and there are many cases.
SHORT = {"max_iter": 60, "n_steps": 20, "output_iter": 20, "max_proj": 100}


@pytest.fixture(params=catalogue()["methods"], scope="module")
def settings(request):
    settings = settings_of(request.param)
    defaults = build(settings, 0).get_params()
    shortened = {name: value for name, value in SHORT.items() if (defaults.get(name) or 0) > value}
    shortened |= {"n_constraints": 60} if "n_constraints" in defaults else {}
    grid = {name: [values[0], values[-1]] for name, values in settings.grid.items()}
    return replace(settings, params=settings.params | shortened, grid=grid)


def run(settings, X, y):
    task, truth = task_of(Dataset(X, y, tuple(map(str, np.unique(y)))), cv_folds=3)
    answer = answer_task(settings, task)
    assert answer.predictions.shape == truth.shape
    assert set(answer.predictions) <= set(task.y_train)
    assert "could not be fitted" not in answer.warnings
    return answer.predictions, truth


def test_the_flow_takes_any_label_names_and_predicts_in_them(settings):
    definition = {"estimator": build(settings, 0), "grid": settings.grid, "neighbors": settings.neighbors or None}
    X, y = blobs(80)
    spellings = {"codes": [0, 1], "signs": [-1, 1], "words": ["no", "yes"]}
    datasets = {name: (X, np.array(names)[y]) for name, names in spellings.items()}
    stored = smilebench.evaluate({"mine": definition}, datasets, n_splits=1, cv_folds=2)
    codes = stored.predictions("codes", "mine", 0)["predicted"]
    for name, names in spellings.items():
        assert list(stored.predictions(name, "mine", 0)["predicted"]) == [names[code] for code in codes]


# These take a negative label for "unlabelled", and refuse text. The benchmark hands them the codes 0 to C - 1.
NEED_CODES = ("metric_learn.MMC_Supervised", "metric_learn.LSML_Supervised")


def test_the_same_seed_gives_the_same_result_whatever_the_labels_are_called(settings):
    X, y = blobs(80)

    def outcome(names):
        estimator = build(settings, 0).fit(X, names[y])
        if not settings.neighbors:
            return estimator.predict(X) == names[1]
        return estimator.transform(X) if hasattr(estimator, "transform") else estimator.kneighbors(X)[1]

    first = outcome(np.array([0, 1]))
    others = ([3, 7],) if settings.estimator in NEED_CODES else ([-1, 1], ["no", "yes"])
    for names in ([0, 1],) if settings.estimator == "metric_learn.MLKR" else others:  # it regresses on the labels
        np.testing.assert_array_equal(outcome(np.array(names)), first)


def test_learns_three_separate_classes(settings):
    predictions, truth = run(settings, *blobs(150, classes=3, spread=0.1))
    guesses = "Dummy" in settings.estimator
    assert (np.mean(predictions == truth) > 0.9) != guesses


def conflicting_duplicates():
    X, y = blobs(70)
    return np.vstack([X, X]), np.concatenate([y, y[:35], 1 - y[35:]])


def constant_column():
    X, y = blobs(130)
    return np.column_stack([X, np.full(len(X), 0.1)]), y


def rare_classes():
    """Of one training row and of three."""
    X, y = blobs(130)
    y[make_split(Dataset(X, y, ("a", "b")), Protocol(), 0).train[:4]] = [2, 3, 3, 3]
    return X, y


AWKWARD = {
    "conflicting duplicates": conflicting_duplicates,
    "a constant column": constant_column,
    "more features than rows": lambda: blobs(30, 35),
    "rare classes": rare_classes,
    "a single class": lambda: (blobs(130)[0], np.zeros(130, dtype=int)),
}

# The errors that are allowed, by case and estimator. Everything else must give a result.
REFUSALS = {
    "more features than rows": {"RCA": "more chunks than features"},
    "a single class": {".": "hold a single class"},
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_a_result_or_names_the_cause(settings, case):
    refusals = REFUSALS.get(case, {})
    cause = next((text for name, text in refusals.items() if re.search(name, settings.estimator)), None)
    if cause:
        with pytest.raises(ValueError, match=cause):
            run(settings, *AWKWARD[case]())
    else:
        run(settings, *AWKWARD[case]())
