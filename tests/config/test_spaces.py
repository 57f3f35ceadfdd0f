import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.model_selection import ParameterGrid
from sklearn.svm import SVC

from configs import config, settings_of
from numerics import blobs
from smilebench import evaluate
from smilebench._errors import SetupError
from smilebench.api.definitions import method_definition
from smilebench.config.layers import parse_override
from smilebench.config.methods import catalogue
from smilebench.config.standard import standard
from smilebench.evaluation.checks import check_estimator
from smilebench.evaluation.estimators import build

C = {"log": [0.001, 1000]}


def tuned(grid, **overrides):
    return settings_of({"estimator": "sklearn.svm.SVC", "grid": grid}, **overrides)


def candidates(grid, is_wide=False, **overrides):
    return tuned(grid, **overrides).candidates(is_wide)


def test_a_grid_of_lists_is_run_whole_in_scikit_learns_order():
    grid = [{"C": [1, 2, 3, 4], "gamma": [0.1, 1, 10]}, {"kernel": ["linear"]}]
    assert candidates(grid, budget=2) == list(ParameterGrid(grid))


def test_a_range_gets_the_budget_spread_evenly_with_three_digits():
    assert candidates({"C": C}, budget=6) == [{"C": C} for C in (0.00316, 0.0316, 0.316, 3.16, 31.6, 316)]
    assert candidates({"tol": {"uniform": [0, 1]}}, budget=2) == [{"tol": 0.25}, {"tol": 0.75}]
    assert (len(candidates({"C": C})), len(candidates({"C": C}, is_wide=True))) == (10, 4)
    assert len(candidates({"C": C}, is_wide=True, budget=7)) == 7


def test_several_parameters_are_spread_jointly_whatever_their_order():
    grid = {"C": C, "gamma": {"log": [0.01, 100]}, "kernel": ["rbf", "linear"]}
    drawn = candidates(grid, budget=8)
    assert drawn == candidates(dict(reversed(grid.items())) | {"kernel": ["linear", "rbf"]}, budget=8, seed=3)
    assert sorted((each["C"] > 1, each["gamma"] > 1) for each in drawn) == sorted(2 * [(0, 0), (0, 1), (1, 0), (1, 1)])
    assert [each["kernel"] for each in drawn].count("rbf") == 4


def test_ranged_grids_share_the_budget_beside_a_grid_of_lists():
    grid = [{"kernel": ["rbf"], "C": C}, {"kernel": ["poly"], "C": C}, {"kernel": ["linear"], "C": [1, 2, 3]}]
    kernels = [each["kernel"] for each in candidates(grid, budget=4)]
    assert [kernels.count(kernel) for kernel in ("rbf", "poly", "linear")] == [2, 2, 3]


ends = st.lists(st.floats(1e-9, 1e9), min_size=2, max_size=2).map(sorted).filter(lambda ends: ends[1] > 2 * ends[0])
whole = st.lists(st.integers(-5, 9), min_size=2, max_size=2, unique=True).map(sorted)
values = st.dictionaries(st.sampled_from(["log", "uniform"]), ends, min_size=1, max_size=1)
ranges = values | st.fixed_dictionaries({"integers": whole})


@settings(max_examples=40)
@given(st.dictionaries(st.sampled_from("abc"), ranges, min_size=1), st.integers(1, 30))
def test_candidates_are_distinct_within_their_ranges_and_as_many_as_can_be(grid, budget):
    drawn = candidates(grid, budget=budget)
    sizes = [np.ptp(span["integers"]) + 1 if "integers" in span else math.inf for span in grid.values()]
    assert len({tuple(each.items()) for each in drawn}) == len(drawn) == min(budget, math.prod(sizes))
    for name, span in grid.items():
        ((kind, (low, high)),) = span.items()
        assert all(low <= each[name] <= high for each in drawn)
        assert {type(each[name]) for each in drawn} == {int if kind == "integers" else float}


def test_a_budget_that_cannot_matter_changes_no_settings():
    for grid in ({"C": [1, 2]}, {"degree": {"integers": [2, 4]}}):
        assert tuned(grid, budget=5) == tuned(grid, budget=50) == tuned(grid)
    assert tuned({"C": C}, budget=5) != tuned({"C": C})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grid: {C: {log: [0, 1]}}", "must begin above 0"),
        ("grid: {C: {uniform: [2, 1]}}", "low end, 2, must be below"),
        ("grid: [{C: {integers: [1, 2.5]}}]", "whole numbers"),
        ("grid: {C: {log: [1, 2, 3]}}", "two finite numbers"),
        ("grid: {C: {log: [1, .inf]}}", "two finite numbers"),
        ("grid: {C: {log: 3}}", "two finite numbers"),
        ("grid: {C: {uniform: [a, b]}}", "two finite numbers"),
        ("grid: {C: {loguniform: [1, 2]}}", "is none of {log: [low, high]}"),
        ("grid: {C: [{log: [1, 2]}]}", "in place of the parameter's list"),
        ("params: {C: {log: [1, 2]}}", "belongs in `grid`"),
    ],
)
def test_a_wrong_range_is_refused_by_its_parameters_name(text, message):
    with pytest.raises(SetupError, match=rf"Bad range in method_definitions\.mine\..*C\b.*{re.escape(message)}"):
        config(**parse_override(f"method_definitions={{mine: {{extends: svm, {text}}}}}"))


def test_a_range_may_be_typed_with_exponents():
    typed = parse_override("grid={C: {log: [1e-3, 1e3]}}")["grid"]
    assert tuned(typed) == tuned({"C": C})


def test_scipys_distributions_are_ranges():
    grid = {"C": stats.loguniform(0.001, 1000), "tol": stats.uniform(1, 2), "degree": stats.randint(2, 5)}
    written = method_definition({"estimator": SVC(), "grid": grid})["grid"]
    assert written == [{"C": C, "tol": {"uniform": [1, 3]}, "degree": {"integers": [2, 4]}}]
    for other in (stats.expon(), stats.loguniform(1, 100, loc=5)):
        with pytest.raises(SetupError, match="Bad range for 'C'"):
            method_definition({"estimator": SVC(), "grid": {"C": other}})


def test_a_built_in_spaces_first_candidates_count_within_the_budget():
    for is_wide, budget in ((False, 10), (True, 4)):
        drawn = settings_of("logistic", protocol="standard").candidates(is_wide)
        assert (len(drawn), drawn[0]) == (budget, {"C": 1})


def test_a_fixed_parameter_leaves_the_space_and_a_grid_replaces_it():
    def forest(**changes):
        return settings_of({"extends": "forest", **changes}, protocol="standard")

    fixed = forest(params={"max_features": 2})
    assert not any("max_features" in each for is_wide in (False, True) for each in fixed.candidates(is_wide))
    assert forest(grid={"max_depth": [2, 3]}).candidates(is_wide=True) == [{"max_depth": 2}, {"max_depth": 3}]
    all_fixed = {"extends": "logistic", "params": {"C": 3}}
    standards, papers = (settings_of(all_fixed, protocol=name, metrics=["accuracy"]) for name in ("standard", "paper"))
    assert standards == papers


def test_every_built_in_space_has_its_estimators_parameters():
    assert standard().methods.keys() <= catalogue()["methods"].keys()
    for name in standard().methods:
        check_estimator(settings_of(name, protocol="standard"))


@pytest.mark.parametrize(("width", "n_candidates"), [(200, 10), (201, 4)])
def test_every_split_tries_the_same_candidates_and_wide_data_fewer(width, n_candidates):
    method = {"estimator": SVC(), "grid": {"C": stats.loguniform(0.001, 1000)}}
    run = evaluate({"mine": method}, {"data": blobs(40, width)}, n_splits=2, cv_folds=2)
    tried = run.tuning("data", "mine")
    expected = [each["C"] for each in candidates({"C": C}, budget=n_candidates)]
    assert tried["C"].tolist() == 2 * expected
    assert run.provenance.datasets[0].summary.is_wide == (width > 200)
    assert run.model("data", "mine", "all").best_params_["C"] in expected


NOTHING_TO_TUNE = {"covariance", "majority", "knn", "knn1", "knn5", "raw", "unlearned"}  # but perhaps k


@pytest.mark.parametrize("name", catalogue()["methods"])
def test_every_built_in_method_has_the_same_budget_and_starts_from_its_untuned_setting(name):
    ours, papers = (settings_of(name, protocol=protocol) for protocol in ("standard", "paper"))
    tried = ours.candidates(is_wide=False)
    assert len(tried) == (1 if name in NOTHING_TO_TUNE else standard().budget)
    assert len(ours.candidates(is_wide=True)) == (1 if name in NOTHING_TO_TUNE else standard().wide.budget)
    defaults = build(papers, 0).get_params()
    untuned = [defaults | candidate for candidate in papers.candidates(is_wide=False)]
    assert defaults | tried[0] in untuned


def test_smile_learns_many_classes_under_the_standard_protocol():
    random, y = np.random.default_rng(0), np.arange(440) % 11
    X = np.column_stack([y + 0.1 * random.normal(size=len(y)), random.normal(size=(len(y), 2))])
    papers, tuned = (evaluate(["smile"], {"data": (X, y)}, n_splits=1, budget=budget) for budget in (1, None))
    assert papers.scores["accuracy"].item() < 0.6
    assert tuned.scores["accuracy"].item() > 0.8
