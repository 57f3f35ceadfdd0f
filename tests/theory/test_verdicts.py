import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

from configs import config
from smilebench.learners._shared.smile_equations import loss
from smilebench.reporting.prose import plain
from smilebench.theory._summary import summary, what_holds
from smilebench.theory._verdicts import Interval, Verdict, combined, interval, peaks, rises
from smilebench.theory.experiments import optimizers, regularization
from smilebench.theory.experiments.capacity import prediction, rank_correlation
from smilebench.theory.experiments.concentration import bound_findings
from smilebench.theory.experiments.overfitting import gap_grows
from smilebench.theory.experiments.smoothness import contraction, smooth_loss, with_c2


def draws(means, noise=0.1, count=12, columns=None):
    """Their means are exactly `means`."""
    errors = np.random.default_rng(0).normal(0, noise, (count, len(means)))
    return pd.DataFrame(errors - errors.mean(axis=0) + means, columns=columns)


def test_the_interval_is_students():
    values = [0.3, 0.1, 0.4, 0.15]
    found = interval(values)
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert interval(values, 5).low == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(0.99).low)


@pytest.mark.parametrize("values", [[1], [1, 1], [0] * 10])
def test_too_few_draws_or_no_difference_cannot_tell(values):
    assert interval(values).verdict == Verdict.CANNOT_TELL


@pytest.mark.parametrize(
    ("means", "verdict"),
    [
        ([0, 1, 2], "Borne out"),
        ([0, 2, 1], "Partly"),
        ([2, 1, 0], "Not borne out"),
        ([0, 0.001, 0.002], "Cannot tell"),
        ([0], "Not tested"),
    ],
)
def test_a_rise(means, verdict):
    assert rises(draws(means)) == verdict


@pytest.mark.parametrize(
    ("means", "verdict"),
    [([80, 90, 80], "Borne out"), ([90, 80, 70], "Not borne out"), ([85.09, 85, 70], "Cannot tell")],
)
def test_a_peak_is_judged_against_the_spread(means, verdict):
    assert peaks(draws(means, noise=3, columns=[0.2, 0.5, 1]), 0.5).verdict == verdict


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(-20, 20), min_size=4, max_size=4), st.integers(3, 8))
@example([12, 0, -5, -5], 3)
def test_the_printed_interval_of_the_peak_gives_its_verdict(tenths, n_splits):
    accuracies = draws(0.8 + np.array(tenths) / 1000, 0.005, n_splits, [0.1, 0.5, 1, 2]).reset_index(names="split")
    rows = accuracies.melt("split", var_name="regularization", value_name="test_accuracy")
    *_, found = regularization.findings(rows.assign(gap=0, error_gap=0, train_accuracy=1, larger_class_share=0.5))
    low, high = map(float, re.search(r"\[(.*), (.*)\]", found.evidence).groups())
    assert found.verdict == ("Borne out" if low > 0 else "Not borne out" if high < 0 else "Cannot tell")


def test_rounding_does_not_hide_the_side_of_an_intervals_end():
    assert Interval(0.5, -0.004, 1.004).text(".1f") == "0.5 [-0.004, 1.0]"


def test_cases_combine():
    assert combined([Verdict.BORNE_OUT, Verdict.NOT_TESTED]) == Verdict.BORNE_OUT
    assert combined([Verdict.BORNE_OUT, Verdict.CANNOT_TELL]) == Verdict.PARTLY
    assert combined([Verdict.NOT_BORNE_OUT, Verdict.CANNOT_TELL]) == Verdict.NOT_BORNE_OUT


def test_a_hinge_is_not_smooth():
    assert smooth_loss(loss).verdict == Verdict.BORNE_OUT
    assert smooth_loss(lambda margin: np.maximum(1.0004 - margin, 0)).verdict == Verdict.NOT_BORNE_OUT


@pytest.mark.parametrize(("means", "verdict"), [([0, 1, 2, 3], "Borne out"), ([0, 3, 2, 1], "Not borne out")])
def test_growth_from_step_0_alone_is_not_growth_with_the_steps(means, verdict):
    rows = draws(means, columns=[0, 10, 100, 1000]).reset_index(names="repeat")
    rows = rows.melt("repeat", var_name="iteration", value_name="gap").assign(dataset="a", n=9, larger_class_share=1)
    decayed = {"dataset": "a", "n": 9, "decay": 1, "iteration": [0, 5, 9], "gap": [0, 0.2, 0.1]}
    found = gap_grows(rows, "gap", {"a": "<A> & B"}, pd.DataFrame(decayed).assign(larger_class_share=0.5))
    rise = interval(draws(means)[3] - draws(means)[1])
    assert f"by {rise.text('.3f')} to {means[3]:.3f} on <A> & B" in found.evidence
    assert "At the paper's λ = 1, in the fits of Figure 2" in found.evidence
    assert "peaks at 0.200 at T = 5 and falls to 0.100 by T = 9" in found.evidence
    assert found.verdict == verdict
    assert "collapsed: 100.0%" in found.evidence


@pytest.mark.parametrize(
    ("log10_bound", "theorem", "lemma"),
    [
        (3, "Vacuous", "Holds, but loosely"),
        (-0.5, "Holds, but loosely", "Holds, but loosely"),
        (-1.5, "Borne out", "Borne out"),
        (-3, "Cannot tell", "Not borne out"),
    ],
)
def test_a_bound_is_judged_by_its_size(log10_bound, theorem, lemma):
    row = {"n": 9, "iteration": 5, "radius": 0.01, "gap": 0.002, "gap_95": 0.01, "larger_class_share": 0.5}
    table = pd.DataFrame([row | {"log10_radius_bound": log10_bound, "log10_gap_bound": log10_bound}])
    assert [found.verdict for found in bound_findings(table)] == [theorem, lemma]


@pytest.mark.parametrize(
    ("smallest", "largest", "verdict"),
    [(0.1, 2, "Borne out"), (-0.1, 2, "Not borne out"), (0.1, 21, "Not borne out"), (1e-5, 2, "Cannot tell")],
)
def test_contraction(smallest, largest, verdict):
    path = {"path": "a", "regularization": 1, "learning_rate": 0.1, "iteration": [0, 9], "larger_class_share": 0.5}
    table = with_c2(pd.DataFrame(path | {"smallest_eigenvalue": smallest, "largest_eigenvalue": largest}))
    assert contraction(table).verdict == verdict


@pytest.mark.parametrize(
    ("excess", "gradient", "eigenvalue", "verdicts"),
    [
        (0, 1e-6, -1e-6, ["Not borne out", "Borne out"]),
        (0.5, 1e-6, -0.1, ["Borne out", "Not borne out"]),
        (0.5, 0.1, 0.1, ["Borne out", "Cannot tell"]),
    ],
)
def test_where_gradient_descent_ends(excess, gradient, eigenvalue, verdicts):
    table = {
        "optimizer": ["gradient_descent", "gradient_descent", "sgd"],
        "passes": [0, 10, 20],
        "excess": [1, excess, 0],
        "ending": [None, optimizers.ending(gradient, eigenvalue), "minimum"],
    }
    shared = {"squared_gradient": gradient**2, "smallest_eigenvalue": eigenvalue, "larger_class_share": 0.5}
    assert [found.verdict for found in optimizers.findings(pd.DataFrame(table | shared))] == verdicts


def test_rank_correlation_is_spearmans():
    first, second = np.random.default_rng(0).integers(4, size=(2, 12))
    assert rank_correlation(first, second) == pytest.approx(stats.spearmanr(first, second).statistic)
    assert rank_correlation(first, np.ones(12)) == 0


@pytest.mark.parametrize(
    ("ours", "bounds", "verdict"), [(1, -1, "Borne out"), (-1, 1, "Not borne out"), (1, 1, "Cannot tell")]
)
def test_a_predictor_is_compared_with_the_bound(ours, bounds, verdict):
    rows = draws([0, 1, 2, 3]).reset_index(names="repeat").melt("repeat", var_name="regularization", value_name="gap")
    rows = rows.assign(n_prototypes=2, error_gap=rows["gap"], rademacher=ours * rows["gap"])
    table = {"n_prototypes": 2, "regularization": range(4), "log10_gap_bound": bounds * np.arange(4)}
    assert prediction(rows, pd.DataFrame(table).assign(larger_class_share=0.5), "rademacher").verdict == verdict


@pytest.mark.parametrize("collapsed_from", [None, 500])
def test_the_summary_counts_only_the_papers_statements(collapsed_from):
    rows = [
        ("paper", "overfitting", Verdict.PARTLY),
        ("paper", "overfitting", Verdict.BORNE_OUT),
        ("paper", "bound", Verdict.VACUOUS),
        ("ours", "capacity", Verdict.BORNE_OUT),
    ]
    findings = pd.DataFrame(rows, columns=["source", "experiment", "verdict"])
    said = plain(summary(findings, config().theory, 1, collapsed_from, {"german": "German"}))
    assert said.startswith("Of the paper's 3 statements: 1 “borne out”, 1 “partly”, 1 “vacuous”. Theorem 3: vacuous.")
    assert said.endswith("At λ = 1 the fit on German collapses to one class.") == bool(collapsed_from)


def test_all_that_holds_is_named_and_early_stopping_first():
    rows = [
        ("paper", "The gap grows.", Verdict.BORNE_OUT),
        ("paper", "The bound holds.", Verdict.VACUOUS),
        ("paper", "Early stopping helps.", Verdict.PARTLY),
        ("ours", "Newton is quicker.", Verdict.BORNE_OUT),
    ]
    findings = pd.DataFrame(rows, columns=["source", "statement", "verdict"])
    assert what_holds(findings) == ["Early stopping helps (partly).", "The gap grows."]
