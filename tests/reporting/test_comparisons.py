import math

import pytest

from reporting.synthetic import dataset, findings_of, ladder, make_run, method, page_of, paper_run
from smilebench.reporting.costs import Costs
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.statistics.focus import compare_focus
from smilebench.reporting.statistics.ranking import rank_methods
from smilebench.reporting.statistics.reproduction import reproduce


def ranking_of(cells, *infos):
    return rank_methods(Results(make_run(cells, *infos)))


def focus_of(run):
    return compare_focus(Results(run))


def test_rivals_controls_and_all_pairs_are_three_families():
    run = make_run(ladder(8, a=60, b=65, smile=70, x=50, y=75), [method(name, role="control") for name in "xy"])
    assert rank_methods(Results(run)).ranks.to_dict() == {"smile": 1, "b": 2, "a": 3}
    rivals = Analysis(run).rivals().set_index("rival")
    # Eight wins of eight have p = 2/256; there are two rivals, two controls and three ranked pairs.
    assert list(rivals["p_holm"]) == pytest.approx([4 / 256] * 4)
    assert list(rivals["p_holm_all_pairs"]) == pytest.approx([6 / 256, 6 / 256, math.nan, math.nan], nan_ok=True)
    assert list(rivals["family"]) == ["methods", "methods", "controls", "controls"]
    assert list(rivals["wins"]) == [8, 8, 8, 0]


def test_a_method_with_many_na_cells_is_left_out(tmp_path):
    cells = ladder(4, a=60, b=65, smile=70)
    cells["d0"]["a"] = cells["d1"]["a"] = ["slow", "slow"]
    ranking = ranking_of(cells)
    assert (list(ranking.ranks.index), len(ranking.datasets)) == (["smile", "b"], 4)
    page = page_of(make_run(cells), tmp_path)
    assert "Methods left out for lack of results: a." in page
    assert "The Friedman test is left out: it needs three methods." in page


def skipping(cells):
    run = make_run(cells)
    run.scores["status"] = run.scores["status"].replace("failed", "skipped")
    return run


def test_a_dataset_that_many_methods_skip_is_left_out(tmp_path):
    cells = ladder(4, a=60, b=65, smile=70)
    cells["d0"]["a"] = cells["d0"]["b"] = ["big", "big"]
    assert "Datasets left out for lack of results: d0." in page_of(skipping(cells), tmp_path)


def test_the_focus_stays_in_the_ranking_despite_skipped_cells():
    cells = ladder(4, a=60, b=65, smile=70)
    cells["d0"]["smile"] = cells["d1"]["smile"] = ["big", "big"]
    ranking = rank_methods(Results(skipping(cells)))
    assert (ranking.ranks["smile"], ranking.datasets) == (1, ["d2", "d3"])


def test_too_few_datasets_are_not_passed_off_as_equal_methods(tmp_path):
    cells = ladder(3, a=10, b=50, smile=90)
    assert "no difference can reach" in page_of(make_run(cells), tmp_path)
    assert "too few datasets" in findings_of(make_run(cells))


@pytest.mark.parametrize(("n_datasets", "is_tested"), [(2, False), (8, True)])
def test_a_test_that_cannot_reach_significance_is_not_shown(tmp_path, n_datasets, is_tested):
    run = make_run(ladder(n_datasets, a=70, b=70, smile=70))
    page = page_of(run, tmp_path)
    assert [part in page for part in ("Holm's p", "the p-values of two-sided", "χ²")] == [is_tested] * 3
    assert rank_methods(Results(run)).groups() == [[0, 1, 2]] * is_tested


def test_the_same_scores_in_another_order_are_a_tie():
    scores = [100 * correct / 108 for correct in (81, 93, 77, 88, 91, 85, 79)]
    run = make_run({name: {"a": scores, "smile": scores[::-1]} for name in "de"})
    run.scores.loc[run.scores["method"] == "a", "accuracy"] += 1e-15
    assert list(focus_of(run).by_rival.loc[0, ["wins", "ties", "losses"]]) == [0, 2, 0]
    assert list(rank_methods(Results(run)).ranks) == [1.5, 1.5]


def test_the_t_test_pairs_the_splits_and_uses_the_train_fraction():
    run = make_run({"d": {"a": [60, 70, 80], "smile": [61, 72, 83]}}, train_fraction=0.9)
    row = focus_of(run).by_dataset.iloc[0]
    assert (row["n_splits"], row["difference"], row["t"]) == pytest.approx((3, 2, 3))


def test_the_published_table_reproduces_itself():
    reproduction = reproduce(Results(paper_run()))
    assert reproduction.cells["verdict"].value_counts().to_dict() == {"within noise": 116, "no result": 4}
    assert reproduction.claims.complete
    for standing in (reproduction.claims.paper, reproduction.claims.ours):
        assert (standing.highest, standing.n_best, round(standing.average, 1)) == (True, 8, 81.3)


def test_a_gap_is_judged_against_the_spread():
    cells = reproduce(Results(paper_run({"snc": -2}))).cells.set_index(["method", "dataset"]).loc["snc"]
    assert list(cells["difference"]) == pytest.approx([-2] * 12)
    assert list(cells.loc[["australian", "twonorm"], "verdict"]) == ["within noise", "beyond noise"]


def test_only_published_rows_and_columns_are_compared():
    row = {"mine": [80, 82], "nca": [70, 72], "smile": [1, 2]}
    run = make_run(
        {"heart": row, "liver": row},
        [method("mine", published="smile"), method("nca", published="nca")],
        [dataset("heart", published=True)],
        focus="mine",
    )
    reproduction = reproduce(Results(run))
    assert reproduction.grid("published_mean").to_dict("index") == {"heart": {"mine": 84.0, "nca": 75.6}}
    assert reproduction.claims.method == "mine"
    assert "tests only in part" in findings_of(run)


def test_two_large_datasets_do_not_decide_a_cost():
    run = make_run(ladder(5, a=60))
    run.scores.loc[run.scores["dataset"].isin(["d0", "d1"]), ["model_size", "fit_seconds"]] = 1e6
    assert list(Costs(Results(run)).medians().loc["a", ["model_size", "total_seconds"]]) == pytest.approx([50, 0.012])


def test_a_cost_that_is_unknown_on_one_dataset_is_unknown():
    run = make_run(ladder(2, a=60, b=70))
    run.scores.loc[(run.scores["method"] == "a") & (run.scores["dataset"] == "d0"), "model_size"] = math.nan
    costs = Costs(Results(run)).medians()
    assert list(costs["model_size"]) == pytest.approx([math.nan, 200], nan_ok=True)
    assert costs.at["b", "total_seconds"] == pytest.approx(6 + 0.03 + 0.002)
