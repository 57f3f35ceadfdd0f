"""Each rule of the findings' wording, on a run where it applies and on one where it does not."""

import json
from dataclasses import replace

from reporting.synthetic import answer_of, dataset, findings_of, html_of, ladder, make_run, method, paper_run, prose
from smilebench.config.protocol import Protocol
from smilebench.config.settings import Settings

CONTROL = [method("x", role="control")]


def test_claims_that_hold_and_controls_that_match():
    text = findings_of(paper_run())
    assert "SMILE averages 81.3% accuracy, the highest of 10 methods" in text
    assert "the first claim holds and the second holds: it is best or tied for best on 8" in text
    assert "At least as high as SMILE on average: Logistic" in text
    assert "The best control, Logistic, averages above all 10 methods." in text
    assert "Majority, matches or beats it on Haberman and Ilpd" in text
    assert "Welch's test finds a difference in 0 of 116 cells; that does not show that the others agree" in text
    assert "Australian and Credit describe the same cases. That leaves 11 independent datasets." in text
    assert "tells classes apart, as on Ringnorm" in text


def test_claims_that_fail():
    text = findings_of(paper_run({"smile": -20}))
    assert "in place 10 of 10 methods" in text
    assert "SMILE is significantly worse than NCA" in text
    assert "the first claim does not hold and the second does not hold" in text


def test_a_users_focus_comes_first_and_the_papers_claims_are_left_out():
    run = paper_run()
    text = findings_of(replace(run, provenance=replace(run.provenance, focus="lmnn")))
    assert text.startswith("Standing. LMNN averages")
    assert "claim" not in text


def test_a_run_on_other_data_says_nothing_of_the_paper():
    run = make_run(ladder(2, a=60, smile=70), departures=["n_splits is 2; the paper has 10 splits."])
    run.provenance.datasets[:] = [replace(d, protocol=Protocol(2, preprocessing=())) for d in run.provenance.datasets]
    assert [word for word in ("Dong", "paper", "unit length", "independent") if word in findings_of(run)] == []


def test_ties_for_best_are_counted_apart_and_the_best_rank_is_named():
    cells = ladder(4, a=60, smile=59)
    cells["d0"]["smile"], cells["d1"]["smile"] = [90, 90], cells["d1"]["a"]
    text = findings_of(make_run(cells))
    assert "smile is best on 1 of 4 datasets, and tied for best on 1 more." in text
    assert "a has the best mean rank, 1.38, against 1.62 for smile." in text


def test_no_difference_found_comes_with_its_interval_or_with_equivalence():
    cells = ladder(10, near=70, wide=70, smile=70)
    for row, values in enumerate(cells.values()):
        values["wide"] = [value + 5 * (-1) ** row for value in values["wide"]]
    text = findings_of(make_run(cells))
    assert "no difference is found between smile and near and wide" in text
    assert "puts near within 1 point of it" in text
    assert "No difference found is not equality" in text
    assert "wide 75.0 0.0 −3.8 to +3.8" in prose(html_of(make_run(cells)))  # 2.262 * 5.27 / √10


def test_a_dataset_that_carries_leads_is_named_once():
    cells = ladder(5, a=60.5, b=61, smile=60)
    assert "alone" not in findings_of(make_run(cells))
    cells["d2"]["smile"] = [90, 91]
    said = "d2 alone accounts for the mean difference of smile from a (+5.1; without it −0.5) and b (+4.6; without it"
    assert said in findings_of(make_run(cells))


def test_wins_over_controls_do_not_pass_for_wins_over_methods():
    cells = {"d": {"a": [60, 80, 71], "smile": [70, 71, 72], "x": [50, 50, 51]}}
    methods, controls = findings_of(make_run(cells, CONTROL)).split("No control averages as high")
    assert "with methods on single datasets" in methods
    assert "significantly ahead" not in methods
    assert "significantly ahead of x (on d)" in controls


def test_learned_metrics_are_set_against_euclidean_distance_with_the_same_k():
    plain = method("x", role="control", neighbors=[3], settings=Settings("sklearn.preprocessing.FunctionTransformer"))
    methods = [plain, method("same", neighbors=[3]), method("other", neighbors=[1])]
    text = findings_of(make_run(ladder(7, same=62, other=70, x=60), methods))
    assert "(x), the mean gain in points is: same +2.0." in text
    assert "find same better." in text


def test_a_grid_whose_edge_mostly_wins_is_flagged():
    run = make_run({"d": {"a": [70] * 4}}, [method("a", settings=Settings(grid={"C": [0.1, 1, 10]}))])
    run.scores["params"] = [json.dumps({"C": value}) for value in (0.1, 1, 10, 10)]
    assert "edge" not in findings_of(run)
    run.scores.loc[1, "params"] = json.dumps({"C": 10})
    assert "edge of the grid for a (C = 10, the largest, in 3 of 4 splits)" in findings_of(run)


def test_one_neighbour_is_no_edge_but_the_largest_k_is():
    run = make_run({"d": {"a": [70] * 4}}, [method("a", neighbors=[1, 3, 5])])
    run.scores["params"] = json.dumps({"neighbors": 1})
    assert "edge" not in findings_of(run)
    assert "mostly the" not in html_of(run)
    run.scores["params"] = json.dumps({"neighbors": 5})
    assert "(neighbors = 5, the largest, in 4 of 4 splits)" in findings_of(run)


def test_a_verdict_that_rests_on_counting_credit_and_australian_apart_is_named():
    both = [dataset(name, published=True) for name in ("credit", "australian")]
    for n_others, verdict in ((4, "changes the verdict on a."), (5, "changes no verdict")):
        cells = ladder(n_others, a=60, smile=70) | {source.name: {"a": [60, 61], "smile": [70, 71]} for source in both}
        assert verdict in findings_of(make_run(cells, [], both))


def test_no_control_comes_close():
    run = make_run(ladder(2, smile=70, x=50), CONTROL)
    text = findings_of(run)
    assert "No control averages as high as smile." in text
    assert "smile is 20.0 points above the control, x (significantly on 2 of 2 datasets)." in answer_of(run)


def test_the_verdict_follows_the_ranks_when_one_loss_outweighs_many_wins():
    cells = ladder(14, a=60, smile=61)
    cells["d0"]["smile"] = [1, 2]
    assert "smile is significantly better than a" in findings_of(make_run(cells))


def test_the_focus_is_absent():
    assert "The focus method, smile, is not in this run" in answer_of(make_run(ladder(2, a=60, b=70)))
