"""No method gains by failing."""

import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

import smilebench
from reporting.synthetic import dataset, ladder, make_run, markdown_rows, method, page_of, said, table_files
from smilebench.metrics import METRICS
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.reproduction import reproduce


class FailsOnHardSplits(LogisticRegression):
    """Logistic regression that raises if it is asked about one of the `hard` sets of test rows."""

    def __init__(self, hard=()):
        super().__init__()
        self.hard = hard

    def predict(self, X):
        if round(float(X.sum()), 6) in self.hard:
            raise ValueError("too hard")
        return super().predict(X)


def test_logistic_regression_that_raises_on_its_six_hardest_splits_is_ahead_nowhere(tmp_path):
    random = np.random.default_rng(0)
    X = random.normal(size=(100, 3))
    data = {"d": (X, X[:, 0] + random.normal(size=100) > 0)}
    options = {"n_splits": 10, "preprocessing": []}
    alone = smilebench.evaluate({"sound": LogisticRegression()}, data, **options)
    hardest = alone.scores.nsmallest(6, "accuracy")["split"]
    hard = [round(float(X[alone.split("d", split).test].sum()), 6) for split in hardest]
    methods = {"faulty": FailsOnHardSplits(hard), "sound": LogisticRegression()}
    with pytest.warns(UserWarning, match="faulty"):
        run = smilebench.evaluate(methods, data, focus="faulty", **options)

    means = run.scores.groupby("method")["accuracy"].mean()
    assert means["faulty"] > means["sound"] + 0.02
    assert list(run.table().loc["d"]) == pytest.approx([math.nan, means["sound"]], nan_ok=True)
    assert math.isnan(run.table("fit_seconds").at["d", "faulty"])
    rows = markdown_rows(table_files(run, tmp_path)["table1.md"])
    assert re.fullmatch(rf"{100 * means['faulty']:.1f}±[\d.]+ \(4 of 10\) \[.*\]", rows["d"][0])
    assert [entry[:2] for entry in (rows["d"][1], *rows["Average"], *rows["# of best"])] == [
        "**",
        "NA",
        "**",
        "NA",
        "1",
    ]
    assert "rlap" not in run.latex(marks=True)
    assert "faulty lacks results, and so has no average." in page_of(run, tmp_path)
    assert pd.read_csv(tmp_path / "statistics/focus_by_dataset.csv").empty
    cell = pd.read_csv(tmp_path / "statistics/cells.csv").iloc[0]
    assert (cell["method"], cell["n_splits"], math.isnan(cell["accuracy"])) == ("faulty", 4, True)


@settings(derandomize=True, deadline=None, database=None, max_examples=4)
@given(st.lists(st.integers(0, 6), min_size=1, max_size=3, unique=True), st.integers(0, 100))
def test_what_a_cell_scored_beside_its_failed_split_changes_no_statistic(datasets, score):
    def analysis_with(value):
        cells = ladder(7, a=60, b=65, smile=70)
        for row in datasets:
            cells[f"d{row}"]["b"] = [value, "singular"]
        return Analysis(make_run(cells))

    one, other = analysis_with(score), analysis_with(50.5)
    pd.testing.assert_frame_equal(one.standings, other.standings)
    pd.testing.assert_frame_equal(one.focus.by_dataset, other.focus.by_dataset)
    assert one.ranking.ranks.to_dict() == other.ranking.ranks.to_dict() == {"smile": 1, "a": 2}


def test_a_lone_method_has_no_average_where_a_control_has_the_hard_dataset(tmp_path):
    cells = {"easy": {"smile": [95], "x": [90]}, "hard": {"smile": ["slow"], "x": [50]}}
    files = table_files(make_run(cells, [method("x", role="control")]), tmp_path)
    assert markdown_rows(files["table1.md"])["Average"] == ["NA (1 of 2 datasets) [b]"]


@pytest.mark.parametrize("focus", ["smile", "a"])
def test_failing_where_it_would_lose_makes_no_method_significantly_better(focus):
    def smile_is_better(outcome, status="failed"):
        cells = ladder(9, a=60, smile=62)
        for name in ("d0", "d1"):
            cells[name]["smile"] = outcome
        run = make_run(cells, focus=focus)
        run.scores["status"] = run.scores["status"].replace("failed", status)
        return Analysis(run).focus.by_rival.at[0, "verdict"] != "undecided"

    assert not smile_is_better([10, 10])
    assert not smile_is_better(["singular"] * 2)
    assert not smile_is_better([62, "slow"], "timeout")
    assert smile_is_better(["too large"] * 2, "skipped")  # its limits were set before any fit


def test_where_every_method_lacks_a_dataset_none_leads():
    cells = ladder(3, a=60, smile=70)
    cells["d0"]["a"][0] = cells["d1"]["smile"][0] = "singular"
    text = said(make_run(cells))
    assert text.startswith("Every method lacks splits or datasets, so none has an average.")
    assert "mean rank" not in text


def test_a_cell_with_a_failed_split_is_not_set_against_the_paper():
    cells = {"heart": {"nca": [70, 71, 72], "smile": [99, 98, "singular"]}}
    run = make_run(cells, [method(name, published=name) for name in cells["heart"]], [dataset("heart", published=True)])
    assert list(reproduce(Results(run)).cells["verdict"]) == ["beyond noise", "no result"]


def with_roc_auc(run, lacking):
    """The run, led by a metric of which the rows that match this query have no value."""
    scores = run.scores.assign(roc_auc=run.scores["accuracy"])
    scores.loc[scores.eval(lacking), ["roc_auc", "reason"]] = math.nan, "It has no value."
    run.provenance.config["metrics"] = ["roc_auc", "accuracy"]
    return replace(run, scores=scores)


def test_a_split_that_no_method_can_be_scored_on_leaves_the_cells_comparable(tmp_path):
    run = with_roc_auc(make_run({"d": {"a": [10, 60, 62], "smile": [10, 70, 73]}}), "split == 0")
    assert list(run.table("roc_auc").loc["d"]) == pytest.approx([0.61, 0.715])
    rows = markdown_rows(table_files(run, tmp_path)["table1.md"])
    assert rows["d"] == ["61.0±1.4 (2 of 3) [a]", "**71.5±2.1** (2 of 3) [a]"]
    assert list(Analysis(run).focus.by_dataset.loc[0, ["n_splits", "difference"]]) == pytest.approx([2, 10.5])
    assert "0 NA 10.0 It has no value." in page_of(run, tmp_path)


def test_a_method_without_a_value_in_some_or_all_splits_is_compared_with_nothing(tmp_path):
    run = make_run(ladder(2, labels=80, gaps=90, smile=70))
    run = with_roc_auc(run, "method == 'labels' or (method == 'gaps' and split == 0)")
    assert run.table("roc_auc").notna().all().to_dict() == {"labels": False, "gaps": False, "smile": True}
    page = page_of(run, tmp_path)
    assert "smile averages 71.0% ROC AUC." in page
    assert "There is no ROC AUC for labels: that needs scores for the classes" in page
    assert "None: every split has a result." in page
    assert not re.search(r"\bnan\b", page)


class OnlyLabels(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return self.classes_[(X[:, 0] > 0).astype(int)]


@pytest.mark.parametrize("metric", ["roc_auc", "average_precision"])
def test_a_ranking_metric_leads_a_real_run_beside_a_method_that_gives_only_labels(tmp_path, metric):
    methods = {"labels": OnlyLabels(), "scores": LogisticRegression()}
    run = smilebench.evaluate(methods, ["sklearn_wdbc"], metrics=[metric], n_splits=2, focus="scores")
    text = table_files(run, tmp_path)["table1.md"]
    lacking, best = markdown_rows(text)["Average"]
    assert (lacking, best) == ("NA", f"**{100 * run.scores[metric].mean():.1f}**")
    assert set(run.scores["status"]) == {"ok"}
    assert re.search(rf"- \[\w\] {re.escape(run.scores.at[0, 'reason'])}\n", text)
    assert f"scores averages {best.strip('*')}% {METRICS[metric].title}." in page_of(run, tmp_path)
