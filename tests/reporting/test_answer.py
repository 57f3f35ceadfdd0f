"""The first screen: the title, the answer, what limits it, and the ranking."""

import functools
import math
import re
from dataclasses import replace

import pytest

import smilebench
from reporting.synthetic import answer_of, findings_of, html_of, ladder, make_run, method, paper_run, part, prose, words
from smilebench._files import PROJECT
from smilebench.reporting.figures.comparisons import draw_ranking
from smilebench.reporting.page.answer import answer
from smilebench.reporting.page.report import write_report
from smilebench.reporting.prose import plain
from smilebench.reporting.statistics.analysis import Analysis
from smilebench.reporting.tables.write import write_tables

CONTROL = [method("x", role="control")]


def published(name=""):
    return smilebench.load(PROJECT / "results/published" / name)


@functools.cache
def analysis_of(name):
    return Analysis(published(name))


def ranking_of(run):
    body = html_of(run).partition('<table class="standings"')[2].partition("<tbody>")[2].partition("</tbody>")[0]
    return [prose(row.replace("</td>", " ")) for row in body.split("</tr>")[:-1]]


def caveats_of(run):
    return part(html_of(run), '<aside class="callout caveat">', "</aside>")


def failing(run, methods, datasets):
    cells = run.scores["method"].isin(methods) & run.scores["dataset"].isin(datasets)
    run.scores.loc[cells, ["status", "reason", "accuracy", "balanced_accuracy"]] = "failed", "slow", math.nan, math.nan
    return run


@pytest.mark.parametrize(
    ("run", "title"),
    [
        (make_run(ladder(3, a=1, b=2, smile=3, x=4), CONTROL), "smile against 2 methods and 1 control on 3 datasets"),
        (make_run(ladder(1, smile=3)), "smile on d0"),
        (make_run(ladder(2, a=1, b=2)), "2 methods on 2 datasets"),
    ],
)
def test_the_title_says_what_was_run(run, title):
    assert part(html_of(run), "<h1>", "</h1>") == title


@pytest.mark.parametrize("name", ["", "fair", "suite"])
def test_the_answer_of_a_published_run_is_short(name):
    summary = plain(answer(analysis_of(name)).summary)
    assert "the best control" in summary
    assert len(summary.split()) <= 80


@pytest.mark.parametrize("lacking", ["smile", "gmml"])
def test_the_answer_stays_short_with_long_titles_failures_and_departures(lacking):
    run = failing(paper_run(), [lacking], ["liver"])
    titled = [replace(each, label=f"The {each.label} method") for each in run.provenance.methods]
    summary = answer_of(replace(run, provenance=replace(run.provenance, methods=titled, departures=["Other."])))
    assert len(summary.split()) <= 80
    assert summary.index("10 splits have no result") < summary.index("paper")


@pytest.mark.parametrize(
    ("shift", "said"),
    [(0, "claims reproduce:"), (-0.6, "claims reproduce in part:"), (-20, "claims do not reproduce:")],
)
def test_the_answer_says_whether_the_paper_reproduced(shift, said):
    assert said in answer_of(paper_run({"smile": shift}))


@pytest.mark.parametrize(
    ("name", "experiment"),
    [
        ("", "Dong et al. (NeurIPS 2020): SMILE against"),
        ("fair", "Tuned on equal terms: SMILE against"),
        ("suite", "Tuned on equal terms: 15 methods and 7 controls on 75 datasets"),
        ("embeddings", "Retrieving seen classes: "),
        ("unseen_classes", "Retrieving unseen classes: "),
    ],
)
def test_the_title_of_a_published_run_names_its_experiment(name, experiment):
    assert experiment in answer(analysis_of(name)).title


def test_too_few_datasets_for_a_test_across_them_still_say_where_the_control_is_beaten():
    cells = {f"d{row}": {"smile": [80, 81, 82], "x": [60, 62, 62]} for row in range(3)}
    cells["d0"]["x"] = [79, 83, 80]
    assert "above the control, x (significantly on 2 of 3 datasets)" in answer_of(make_run(cells, CONTROL))


def test_with_a_control_for_focus_no_method_is_the_favourite():
    run = make_run(ladder(8, a=60, b=75, smile=80, x=70), CONTROL, focus="x")
    page = html_of(run)
    assert part(page, "<h1>", "</h1>") == "3 methods and 1 control on 8 datasets"
    assert "2 of 3 methods significantly beat x, and 1 falls behind it." in answer_of(run)
    assert ("Gain over x" in page, 'class="focus"' in page) == (True, False)
    assert [row.split()[0] for row in ranking_of(run)] == ["smile", "b", "x", "a"]


def test_under_another_leading_metric_the_papers_claims_are_said_to_be_of_accuracy():
    run = paper_run()
    run.provenance.config["metrics"] = ["balanced_accuracy", "accuracy"]
    assert "by accuracy, SMILE leads on average" in answer_of(run)


def test_two_splits_give_no_interval_and_the_page_says_so():
    run = make_run({"d": {"a": [61, 50], "smile": [70, 70]}})
    assert ranking_of(run)[1].startswith("a 55.5 −14.5 0.0")
    assert "There are too few splits for an interval." in html_of(run)


def test_the_answer_on_a_users_focus_leaves_the_paper_out():
    run = paper_run()
    run = replace(run, provenance=replace(run.provenance, focus="lmnn"))
    assert "paper" not in answer_of(run) + caveats_of(run)


def test_a_disclosure_stands_beside_the_answer_and_in_the_picture():
    assert "SMILE (softmax): smilebench's extension" in " ".join(map(plain, answer(analysis_of("suite")).caveats))
    assert "settings of 7 methods. They were inferred with its table in view" in caveats_of(published())
    notes = {"a": "Slow, in view of its size.", "b": "Its rate was chosen with test scores in view."}
    run = make_run(ladder(2, a=60, b=65, smile=70), [method(name, notes=[note]) for name, note in notes.items()])
    assert caveats_of(run) == f"b: {notes['b']}"
    analysis = Analysis(run)
    figure = draw_ranking(analysis.results, analysis.standings)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["smile", "b*", "a"]
    assert "* Settings were chosen with test scores in view." in figure.get_supxlabel()


def test_the_ranking_has_methods_and_controls_with_differences_marks_and_costs():
    run = make_run(ladder(8, a=60, b=70, smile=70, x=75), CONTROL)
    assert ranking_of(run) == [
        "x control 79.0 ▲ +5.0 +5.0 to +5.0 0.27 3,200",
        "b 74.0 0.0 0.0 to 0.0 6.03 200",
        "smile 74.0 focus 36.1 800",
        "a 64.0 ▼ −10.0 −10.0 to −10.0 0.012 50",
    ]
    assert "significantly better than 1 of 2 rivals, and worse than none" in answer_of(run)
    analysis = Analysis(run)
    dots, means, _, sizes = draw_ranking(analysis.results, analysis.standings).axes
    assert [line.get_xdata()[0] for line in dots.lines[1:]] == pytest.approx([5, 0, 0, -10])
    assert [text.get_text() for text in means.texts] == ["▲79.0", "74.0", "74.0", "▼64.0"]
    assert [text.get_text() for text in sizes.texts] == ["3,200", "200", "800", "50"]


def test_on_one_dataset_the_ranking_goes_by_the_splits():
    # Differences of 9, 10 and 11: the margin is 4.303 · √(1/3 + 40/60).
    run = make_run({"d": {"a": [61, 60, 59], "smile": [70, 70, 70]}})
    assert ranking_of(run)[1].startswith("a 60.0 ▼ −10.0 −14.3 to −5.7")


def test_a_method_that_failed_on_the_hard_datasets_does_not_look_best():
    cells = ladder(8, a=69, smile=70, x=69.5)
    for name in ("d0", "d1"):
        cells[name] = {"a": ["slow"] * 2, "smile": [20, 20], "x": ["slow"] * 2}
    run = make_run(cells, CONTROL)
    first, *others = ranking_of(run)
    assert first.startswith("smile 61.3")
    assert [row.count("6 of 8 datasets") for row in others] == [2, 2]  # the average, and the difference
    assert [row.split(" NA 6 of 8")[0] for row in others] == ["a", "x control"]
    assert "averages above" not in findings_of(run)
    assert "74." not in answer_of(run) + findings_of(run)
    analysis = Analysis(run)
    labels = draw_ranking(analysis.results, analysis.standings).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["smile", "a†", "x†"]


def test_a_control_that_lacks_datasets_is_compared_on_the_rest_and_says_so():
    run = failing(make_run(ladder(4, smile=70, x=72), CONTROL), ["x"], ["d0"])
    assert "x (74.5% against 72.5% on 3 of 4 datasets)" in findings_of(run)


@pytest.mark.filterwarnings("error")
def test_a_retrieval_metric_leads_a_run_without_any_accuracy(tmp_path):
    run = published()
    run.scores["map_at_r"] = run.scores["accuracy"].where(run.scores["method"] != "snc") / 2
    run.scores[["accuracy", "balanced_accuracy"]] = math.nan
    run.provenance.config["metrics"] = ["map_at_r", "accuracy"]
    run = replace(run, provenance=replace(run.provenance, focus="nca"))
    write_tables(run, tmp_path)
    write_report(run, tmp_path)
    page = words(tmp_path)
    assert answer_of(run).startswith(
        "Retrieving seen classes, NCA is 2.5 points below the best control, Logistic (significantly worse). "
        "NCA averages 38.6% MAP@R, in place 7 of 9 methods"
    )
    assert "There is no MAP@R for SNC" in page
    assert "None: every split has a result." in page
    assert not re.search(r"\bnan\b|Accuracy|Reproduction", page)
    assert {path.stem for path in tmp_path.glob("figures/*")} == {
        "accuracy_cost",
        "critical_difference",
        "gains",
        "ranking",
    }
