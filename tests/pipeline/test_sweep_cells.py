"""Which cells a sweep takes and which it fits, and that its numbers are those of plain runs."""

import re

import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import smilebench
from configs import config
from smilebench._errors import SetupError
from smilebench.api.definitions import method_definition
from smilebench.cli import main
from smilebench.config.layers import parse_override
from smilebench.config.model import make_config
from smilebench.learners import GMML
from stages import due, plan_of, run_stages, run_sweep


@pytest.fixture
def project(inside):
    inside.config |= {"methods": ["logistic"], "controls": ["nearest_centroid"]}
    return inside


def to_fit(plan):
    """The methods that have splits to fit, as "method@value" of the first point that needs them."""
    first = {point.folder: f"{point.method}@{','.join(point.values.values())}" for point in reversed(plan.sweep.points)}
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


def test_other_methods_are_fitted_once_and_a_table_finds_the_value_that_it_adopts(project):
    sweep = {"logistic.C": [-1, 0.001, 1]}
    plan = run_sweep(project, sweep=sweep)
    assert to_fit(plan) == ["logistic@-1", "nearest_centroid@-1", "logistic@0.001", "logistic@1"]
    assert sum(len(cell.due) for batch in plan.sweep.batches for cell in batch.cells) == 8
    assert due(project).keys() == {"logistic@three"}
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


def test_a_swept_k_wins_over_the_runs_own(project):
    options = {"with_sweep": True, "methods": ["knn1", "knn5"], "controls": [], "sweep": {"knn1.neighbors": [1, 3, 5]}}
    plan = plan_of(project, **options)
    assert [cell.method for cell in plan.sweep.cells] == [
        "knn1 with neighbors=1",
        "knn5",
        "knn1 with neighbors=3",
        "knn1 with neighbors=5",
    ]
    assert plan.sweep.cells[0].folder == plan.cells[0].folder
    assert [method.label for method in plan.sweep.methods] == ["k-NN", "5-NN"]
    plan = plan_of(project, neighbors=[7, 9], **options)
    assert [plan.methods[cell.method].settings.neighbors for cell in plan.sweep.cells] == [[1], [7, 9], [3], [5]]


def accuracies(file, **point):
    rows = pd.read_csv(file)
    for key, value in point.items():
        rows = rows[rows[key] == value]
    assert set(rows["status"]) == {"ok"}
    return rows.sort_values(["method", "split"])["accuracy"].tolist()


def test_two_keys_give_every_combination_with_the_numbers_of_plain_runs(project):
    plan = run_sweep(project, sweep={"label_noise": [0, 0.3], "logistic.C": [0.001, 1]})
    assert (len(plan.sweep.points), len(plan.sweep.cells)) == (8, 6)
    assert list(pd.read_csv("results/sweep/sweep.csv"))[-2:] == ["label_noise", "logistic.C"]
    for noise, C in ((0, 0.001), (0.3, 0.001), (0.3, 1)):
        run_stages(project, label_noise=noise, output_dir="plain", **logistic_with(params={"C": C}))
        swept = accuracies("results/sweep/sweep.csv", label_noise=noise, **{"logistic.C": C})
        assert swept == accuracies("plain/scores.csv")


def test_a_k_and_a_parameter_of_an_imported_method_are_swept_together(project):
    project.write("own.py", "from sklearn.decomposition import PCA\ndef mapping(size=2):\n    return PCA(size)")
    project.define(own={"estimator": "own.mapping", "neighbors": 3})
    plan = plan_of(project, with_sweep=True, sweep={"own.neighbors": [1, 3], "own.size": [1, 2]}, controls=[])
    settings = [plan.methods[cell.method].settings for cell in plan.sweep.cells]
    expected = [([1], {"size": 1}), ([1], {"size": 2}), ([3], {"size": 1}), ([3], {"size": 2})]
    assert [(each.neighbors, each.params) for each in settings] == expected


def test_n_components_varies_the_methods_that_have_it_and_plan_says_so(project, capsys):
    project.config |= {"methods": ["gmml", "nca"], "sweep": {"n_components": [1, None], "noise_features": [0, 2]}}
    project.save_config()
    assert main(["plan", "sweep"]) == 0
    assert capsys.readouterr().out.splitlines()[1:5] == [
        "The sweep has 12 points in 10 cells: 0 splits are stored, 0 reused, 20 to fit.",
        "  n_components=1, noise_features=0: 4 to fit of gmml, nca, because it is not stored.",
        "  noise_features=0: 2 to fit of nearest_centroid, because it is not stored.",
        "  n_components=1, noise_features=2: 4 to fit of gmml, nca, because it is not stored.",
    ]
    project.config["methods"] = ["gmml"]
    run_sweep(project, sweep={"n_components": [1, None]})
    run_stages(project, method_definitions={"gmml": {"extends": "gmml", "params": {"n_components": 1}}}, output_dir="a")
    assert accuracies("results/sweep/sweep.csv", n_components=1) == accuracies("a/scores.csv")


@pytest.mark.parametrize("grid", [{}, {"C": [5, 6], "fit_intercept": [True, False]}])
def test_a_swept_parameter_reaches_an_object(project, grid):
    estimator = LogisticRegression(C=3, class_weight={0: 1, 1: 4})
    by_path = {"estimator": "sklearn.linear_model.LogisticRegression", "params": {"class_weight": {0: 1, 1: 4}}}
    project.define(live=method_definition({"estimator": estimator, "grid": grid}), named=by_path | {"grid": grid})
    run_sweep(project, sweep={"live.C": [1e-6, 100], "named.C": [1e-6, 100]})
    live, named = (
        [accuracies("results/sweep/sweep.csv", method=name, **{f"{name}.C": C}) for C in (1e-6, 100)]
        for name in ("live", "named")
    )
    assert live == named
    assert live[0] != live[1]
    assert estimator.C == 3
    with pytest.raises(SetupError, match="has no parameter 'c'"):
        plan_of(project, with_sweep=True, sweep={"live.c": [1]})


def test_n_components_is_found_on_an_object(project):
    project.define(live=method_definition({"estimator": GMML(), "neighbors": 1}))
    run_sweep(project, sweep={"n_components": [1, 4]}, controls=[])
    assert pd.read_csv("results/sweep/sweep.csv")["status"].tolist() == ["ok", "ok", "failed", "failed"]  # 3 features


def test_folds_have_no_learning_curve(project):
    with pytest.raises(SetupError, match="plays no part with splitting: folds"):
        plan_of(project, with_sweep=True, splitting="folds", sweep={"train_fraction": [0.3]})


def test_n_components_reaches_the_step_of_a_pipeline(project):
    piped = method_definition({"estimator": make_pipeline(FunctionTransformer(), PCA()), "neighbors": 1})
    project.define(piped=piped, bare=method_definition({"estimator": PCA(), "neighbors": 1}))
    run_sweep(project, sweep={"n_components": [1, 3]}, controls=[])
    piped, bare = (
        [accuracies("results/sweep/sweep.csv", method=name, n_components=size) for size in (1, 3)]
        for name in ("piped", "bare")
    )
    assert piped == bare
    assert piped[0] != piped[1]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"extends": "itml_stock"}, "n_components of other, which has no such parameter"),
        ({"estimator": make_pipeline(PCA(), PCA()), "neighbors": 1}, "other.pca-1__n_components or other.pca-2"),
    ],
)
def test_n_components_never_gives_a_method_a_flat_line(project, other, message):
    project.define(gmml={"extends": "gmml"}, other=method_definition(other))
    with pytest.raises(SetupError, match=message):
        plan_of(project, with_sweep=True, sweep={"n_components": [1, 2]})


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
        ({"seed": [1], "train_fraction": [0.5], "label_noise": [0]}, "one or two keys at a time"),
        ({"label_noise": [0, 1]}, "Bad value in sweep.label_noise.1"),
        ({"noise_features": [-1]}, "Bad value in sweep.noise_features.0"),
        ({"n_components": [0]}, "Bad value in sweep.n_components.0"),
        ({"n_components": [1]}, "none of logistic, program has that parameter"),
        ({"logistic.n_components": [1], "n_components": [1]}, "both n_components and logistic.n_components"),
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
    assert make_config([earlier, later]).sweep == {"svm.gamma": [0.001, "scale"]}
    assert make_config([earlier, parse_override("sweep=null")]).sweep == config().sweep == {}
