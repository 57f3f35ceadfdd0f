"""Which cells a sweep takes and which it fits, and that its numbers are those of plain runs."""

import re

import pandas as pd
import pytest

import smilebench
from configs import config, settings_of
from smilebench._errors import SetupError
from smilebench.config.layers import parse_override
from smilebench.config.model import Sweep, make_config
from smilebench.evaluation.checks import value_of
from stages import due, plan_of, run_stages, run_sweep


@pytest.fixture
def project(inside):
    inside.config |= {"methods": ["logistic"], "controls": ["nearest_centroid"]}
    return inside


def to_fit(plan):
    """The methods that have splits to fit, as "method@value" of the first point that needs them."""
    first = {point.folder: f"{point.method}@{point.value}" for point in reversed(plan.sweep.points)}
    return [first[cell.folder] for cell in plan.sweep.cells if cell.due]


def logistic_with(**definition):
    return {"method_definitions": {"logistic": {"extends": "logistic", **definition}}}


def test_a_learning_curve_has_the_numbers_of_plain_runs_and_shares_their_cells(project):
    table = run_stages(project)
    sweep = {"train_fraction": [0.1, 0.6]}
    plan = run_sweep(project, sweep=sweep)
    assert to_fit(plan) == ["logistic@0.1", "nearest_centroid@0.1"]
    assert plan.stamp == table.stamp
    assert plan_of(project, with_sweep=True, sweep=sweep).sweep.stamp == plan.sweep.stamp
    assert due(project, train_fraction=0.1) == {}

    swept = pd.read_csv("results/sweep/sweep.csv")
    assert list(swept) == [*pd.read_csv("results/scores.csv"), "train_fraction"]
    run_stages(project, train_fraction=0.1, output_dir="plain")
    for fraction, folder in ((0.1, "plain"), (0.6, "results")):
        expected = pd.read_csv(f"{folder}/scores.csv")[["dataset", "method", "split", "accuracy"]]
        assert swept[swept["train_fraction"] == fraction][list(expected)].values.tolist() == expected.values.tolist()

    reusing = run_sweep(project, sweep=sweep, reuse=["results", "plain"], output_dir="reusing")
    assert (to_fit(reusing), reusing.notes()) == ([], [])
    assert pd.read_csv("reusing/sweep/sweep.csv")["accuracy"].equals(swept["accuracy"])


def test_a_parameters_default_is_the_tables_cell_and_other_methods_are_fitted_once(project):
    sweep = {"logistic.C": [-1, 0.001, 1]}
    plan = run_sweep(project, sweep=sweep)
    assert to_fit(plan) == ["logistic@-1", "nearest_centroid@-1", "logistic@0.001", "logistic@1"]
    assert sum(len(cell.due) for batch in plan.sweep.batches for cell in batch.cells) == 8
    assert due(project) == {}
    swept = pd.read_csv("results/sweep/sweep.csv")
    assert swept.groupby(["logistic.C", "method"]).size().tolist() == [2] * 6
    assert swept[swept["status"] == "failed"]["logistic.C"].tolist() == [-1, -1]

    # The user adopts one of the values.
    plan = plan_of(project, with_sweep=True, sweep=sweep, **logistic_with(params={"C": 0.001}))
    assert not any(cell.due for cell in plan.all_cells())


def test_a_tuned_parameter_is_fixed_and_the_rest_is_still_tuned(project):
    tuned = logistic_with(grid={"C": [0.1, 1], "fit_intercept": [True, False]})
    plan = plan_of(project, with_sweep=True, sweep={"logistic.C": [1]}, controls=[], **tuned)
    (cell,) = plan.sweep.cells
    settings = plan.methods[cell.method].settings
    assert (settings.params["C"], settings.grid) == (1, {"fit_intercept": [False, True]})
    assert cell not in plan.cells


def test_a_swept_k_wins_over_the_runs_own_and_finds_an_equal_method(project):
    options = {"with_sweep": True, "methods": ["knn1", "knn5"], "controls": [], "sweep": {"knn1.neighbors": [1, 3, 5]}}
    plan = plan_of(project, **options)
    assert [cell.method for cell in plan.sweep.cells] == ["knn1", "knn5", "knn1 with neighbors=3"]
    assert [method.label for method in plan.sweep.methods] == ["k-NN", "5-NN"]
    plan = plan_of(project, neighbors=[7, 9], **options)
    assert [plan.methods[cell.method].settings.neighbors for cell in plan.sweep.cells] == [[1], [7, 9], [3], [5]]


_TREE = {"estimator": "sklearn.tree.DecisionTreeClassifier"}
_BAGGED = {"estimator": "sklearn.ensemble.BaggingClassifier"}


@pytest.mark.parametrize(
    ("definition", "parameter", "value", "has_it_anyway"),
    [
        ({"estimator": "sklearn.svm.SVC"}, "C", 1, True),
        ({"estimator": "sklearn.svm.SVC"}, "kernel", "rbf", True),
        ({"estimator": "sklearn.svm.SVC"}, "kernel", "linear", False),
        ({"estimator": "sklearn.svm.SVC", "grid": {"C": [2]}}, "C", 2.0, True),
        ({"estimator": "sklearn.svm.SVC", "grid": {"C": [1, 2]}}, "C", 1, False),
        (_BAGGED, "max_features", 1.0, True),
        (_BAGGED, "max_features", 1, False),  # one feature, and not all
        (_BAGGED, "random_state", 0, False),
        (_BAGGED | {"params": {"estimator": _TREE}}, "estimator__max_depth", None, True),
        (_BAGGED | {"params": {"estimator": _TREE}}, "estimator__max_depth", 2, False),
        ({"estimator": "factories.svm"}, "strength", 3, True),
        ({"estimator": "factories.svm"}, "strength", 1, False),
    ],
)
def test_a_method_is_known_to_have_a_value_anyway(inside, definition, parameter, value, has_it_anyway):
    inside.write("factories.py", "from sklearn.svm import SVC\ndef svm(strength=3):\n    return SVC(C=1 / strength)")
    fixed = definition | {"grid": {}, "params": definition.get("params", {}) | {parameter: value}}
    assert value_of(parameter, settings_of(fixed)) is not None
    assert (value_of(parameter, settings_of(definition)) == value_of(parameter, settings_of(fixed))) == has_it_anyway


def test_a_given_split_has_no_learning_curve_but_can_change_its_seed(project):
    project.write_data("test", 3, seed=1)
    project.config["dataset_definitions"]["given"] = {"path": "three.csv", "test": "test.csv", "label": "y"}
    plan = plan_of(project, with_sweep=True, datasets=["given", "four"], sweep={"train_fraction": [0.3]})
    assert {point.dataset for point in plan.sweep.points} == {"four"}
    assert plan.notes() == ["The sweep leaves out given: train_fraction does not change a given split."]
    with pytest.raises(SetupError, match="the split of given is given"):
        plan_of(project, with_sweep=True, datasets=["given"], sweep={"train_fraction": [0.3]})
    plan = plan_of(project, with_sweep=True, datasets=["given"], controls=[], sweep={"seed": [0, 1]})
    assert [list(cell.due) for cell in plan.sweep.cells] == [[0], [0]]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        (None, "The target sweep needs the key sweep"),
        ({"seed": [1], "train_fraction": [0.5]}, "one key at a time"),
        ({"n_splits": [1, 2]}, "sweep cannot vary 'n_splits'"),
        ({"train_fraction": [0.5, 1]}, "Bad value in sweep.train_fraction.1"),
        ({"seed": []}, "Bad value in sweep.seed"),
        ({"seed": [0.5]}, "Bad value in sweep.seed.0"),
        ({"seed": [1, 1]}, "non-unique"),
        ({"knn1.neighbors": [0]}, "Bad value in sweep.knn1.neighbors.0"),
        ({"logistik.C": [1]}, "not in methods or controls. Did you mean 'logistic'?"),
        ({"program.k": [1]}, "program is a rule"),
        ({"logistic.c": [1]}, "has no parameter 'c'. Did you mean 'C'?"),
    ],
)
def test_a_bad_sweep_is_named(project, sweep, message):
    project.write("program.smk", "")
    project.config |= {"controls": ["program"], "method_definitions": {"program": {"rule": "program.smk"}}}
    with pytest.raises(SetupError, match=re.escape(message)):
        plan_of(project, with_sweep=True, sweep=sweep)


def test_a_sweep_is_planned_only_when_asked_for(project):
    assert plan_of(project, sweep={"absent.C": [1]}).sweep is None
    assert smilebench.evaluate(["majority"], ["sklearn_wdbc"], n_splits=1).sweep is None


def test_a_later_sweep_replaces_an_earlier_one():
    earlier, later = {"sweep": {"seed": [1]}}, parse_override("sweep={svm.gamma: [1e-3, scale]}")
    assert make_config([earlier, later]).swept == Sweep("svm.gamma", [0.001, "scale"])
    assert make_config([earlier, parse_override("sweep=null")]).swept is config().swept is None
