import html
import math
import re
import shutil
from dataclasses import replace
from itertools import combinations
from urllib.parse import unquote

import pandas as pd
import pytest
from matplotlib.figure import Figure

import smilebench
from configs import config
from reporting.synthetic import AWKWARD, awkward_run, dataset, make_run, method, page_of, paper_run, words
from smilebench._files import PROJECT, digest
from smilebench.config.sources import resolve_source
from smilebench.reporting.costs import COST_COLUMNS
from smilebench.reporting.figures import comparisons as _figures
from smilebench.reporting.figures.style import save_figure
from smilebench.reporting.page.render import write_page
from smilebench.reporting.page.report import write_report
from smilebench.reporting.results import Results
from smilebench.reporting.statistics.ranking import rank_methods
from smilebench.reporting.statistics.reproduction import reproduce
from smilebench.reporting.tables.write import write_tables
from smilebench.reporting.text import Table, Text

FIGURES = ["accuracy_cost", "critical_difference", "ranking", "reproduction"]
COST, RANKS, RANKING, PAPER = FIGURES


def source(folder):
    return (folder / "report.html").read_text("utf-8")


def figures(folder):
    return sorted(path.stem for path in folder.glob("figures/*.png"))


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    paper_run().save(folder)
    write_tables(smilebench.load(folder), folder)
    write_report(smilebench.load(folder), folder)
    return folder


def follow_links(folder):
    """The files that the page links to. Each of them, and each anchor, must exist."""
    addresses = {html.unescape(address) for address in re.findall(r'href="([^"]*)"', source(folder))}
    anchors = {address for address in addresses if address.startswith("#")}
    opened = {f"#{name}" for name in re.findall(r'popovertarget="([^"]*)"', source(folder))}
    assert sorted(anchors | opened) == sorted(f"#{name}" for name in re.findall(r' id="([^"]*)"', source(folder)))
    files = {unquote(address) for address in addresses - anchors}
    assert [name for name in files if not (folder / name).read_bytes()] == []
    return files


def test_the_page_shows_without_any_other_file(paper):
    assert [address[:14] for address in re.findall(r'src="([^"]*)"', source(paper))] == [
        "data:image/png"
    ] * 3  # the ranking is a table
    assert not re.search(r"<script[^>]|<link|url\(|@import", source(paper))


def test_the_suites_page_is_small_enough_to_send(tmp_path):
    assert smilebench.load(PROJECT / "results/published/suite").report(tmp_path).stat().st_size <= 3_000_000


def test_every_link_has_its_target(paper):
    assert follow_links(paper) >= {"table1.tex", "scores.csv", *(f"figures/{name}.pdf" for name in FIGURES)}
    assert follow_links(paper) >= {path.relative_to(paper).as_posix() for path in paper.rglob("*.csv")}


def test_a_page_in_another_folder_stands_alone_with_its_scores_and_tracebacks(tmp_path):
    stored, page = tmp_path / "a run #1", tmp_path / "page"
    cells = {"d": {"smile": [80, "singular"], "a": ["x", "x"]}}
    run = replace(make_run(cells, command="smilebench run --config 'output_dir=a run #1'"), folder=stored)
    run.provenance.config.update(output_dir="a run #1", notice="Only <a> demo.")
    run.scores.loc[0, ["params", "warnings"]] = ['{"C": 0.1, "neighbors": 3}', "slow"]
    run.save(stored)
    traceback = stored / "cells/d/smile-0123/split-1.traceback.txt"
    traceback.parent.mkdir(parents=True)
    traceback.write_text('File "/home/ada/secret/mine/fit.py", line 3\nLinAlgError: <x>')
    write_report(run, page)
    shutil.rmtree(stored)
    assert follow_links(page) >= {"statistics/scores.csv", "statistics/run.yaml"}
    assert list(pd.read_csv(page / "statistics/scores.csv")["status"]) == ["ok", "failed", "failed", "failed"]
    expected = [
        "Only <a> demo.",
        "0 80.0 64.0 C = 0.1, neighbors = 3 slow 1 NA NA Failed: singular This cell lacks splits",
        'Traceback File "mine/fit.py", line 3 LinAlgError: <x>',
        "smilebench run --config 'output_dir=a run #1' --config retry_failed=true",
    ]
    assert [part for part in expected if part not in words(page)] == []


def test_the_page_folds_all_below_the_ranking_but_table_1_and_ends_with_provenance(paper):
    assert re.findall(r'<details class="section" open>\s*<summary><h2>(\w+)', source(paper)) == ["Accuracy"]
    headings = re.findall(
        r'<details class="section"[ a-z]*>\s*<summary>.*</summary>\s*<section id="(\w+)"', source(paper)
    )
    assert len(headings) == source(paper).count("<h2")
    assert headings.index("failures") < headings.index("reproduction")
    assert (headings[0], headings[-1]) == ("findings", "provenance")
    expected = ["c0ffee0", "Abacus", digest("heart"), "numpy 2.0.0", "train_fraction: 0.6", "NCA k = 1", "8 of 12"]
    assert [part for part in expected if part not in words(paper)] == []


def test_every_section_with_a_methods_numbers_links_its_footnote(paper):
    mark = re.search(r"<b>(\w+)</b>DMPL: A reconstruction", source(paper))[1]
    sections = source(paper).partition('<section id="footnotes">')[0].split("<section ")
    assert [section[:13] for section in sections if f'href="#note-{mark}-' not in section] == ['id="failures"']


def test_figures_are_saved_in_both_formats(paper):
    assert figures(paper) == FIGURES
    assert all((paper / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF") for name in FIGURES)


def test_the_numbers_behind_the_page_are_saved(paper):
    lengths = {path.stem: len(pd.read_csv(path)) for path in paper.glob("statistics/*.csv")}
    expected = {"cells": 192, "ranks": 10, "friedman": 1, "pairs": 45, "focus": 15, "focus_by_dataset": 180}
    assert lengths == expected | {"euclidean": 0, "choices": 0, "gains": 0}
    first = pd.read_csv(paper / "reproduction.csv").iloc[0]
    assert list(first[["dataset", "method", "mean", "published_mean"]]) == ["australian", "nca", 80, 80]


def test_the_diagram_joins_exactly_the_pairs_without_a_difference():
    results = Results(smilebench.load(PROJECT / "results/published"))
    ranking = rank_methods(results)
    figure = _figures.draw_critical_difference(results, ranking)
    ranks, _, lanes = figure.axes
    names = [label.get_text().lower() for label in ranks.get_yticklabels()]
    joined = {(names[a], names[b]) for line in lanes.lines for a, b in combinations(line.get_ydata(), 2)}
    assert joined == {(pair.first, pair.second) for pair in ranking.pairs.itertuples() if pair.p_holm >= 0.05}
    assert ("smile", "gmml") in joined  # though a method between them differs from SMILE
    assert len({line.get_xdata()[0] for line in lanes.lines}) == len(lanes.lines)
    assert "does not show that they are equal" in " ".join(figure.get_supxlabel().split())


def test_footnotes_have_the_letters_of_the_latex_table_and_lead_back(paper):
    in_latex = re.findall(r"\\textsuperscript\{(\w)\}\\,(\w+):", (paper / "table1.tex").read_text())
    assert re.findall(r"<li><b>(\w)</b>(\w+):", source(paper)) == in_latex
    assert [name for _, name in in_latex] == ["R2LML", "DMPL", "Liver"]  # the answer names DMPL first
    there = re.findall(r'id="(mark-[^"]*)" href="#([^"]*)"', source(paper))
    back = re.findall(r'id="(note-[^"]*)" href="#([^"]*)"', source(paper))
    assert len(there) > len(in_latex)
    assert sorted(there) == sorted(pair[::-1] for pair in back)


def test_the_focus_is_the_first_column_and_its_cell_shows_the_papers_figure(paper):
    table = source(paper).partition('<table class="focused ')[2]
    assert re.findall(r'<th scope="col">(\w+)', table)[:3] == ["Dataset", "SMILE", "NCA"]
    anchor, sheet = re.search(r'id="(\w+)" popover><header><b>SMILE on Heart(.*?)<table>', table).groups()
    score = re.search(rf'popovertarget="{anchor}">(?:<strong>)?([\d.±]+)', table)[1]
    assert score.startswith("84.0±")
    assert f"in Dong et al.: {score}. Here: {score}. Welch's test finds no difference" in html.unescape(sheet)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("cells", "drawn", "expected"),
    [
        ({"heart": {"smile": [80]}}, [COST, RANKING, PAPER], "smile averages 80.0% accuracy."),
        ({"heart": {"a": [70], "smile": [80]}}, [COST, RANKING, PAPER], "cannot show whether a difference on heart is"),
        ({"d": {"smile": [80, 82]}, "e": {"smile": [70, 72]}}, [COST, RANKING], "need at least two methods"),
        ({name: {"a": [5, 5], "b": [5, 5], "smile": [5, 5]} for name in "def"}, FIGURES[:3], "p = 1.000"),
        ({name: {"a": [5], "b": [6], "smile": ["x"]} for name in "de"}, FIGURES[:3], "lack of results: smile."),
        ({name: {"a": ["x"], "b": [6], "smile": [5]} for name in "de"}, FIGURES[:3], "a shared dataset: a."),
        ({"heart": {"a": ["x", "y"], "smile": ["x", "x"]}}, [], "No method has a result on any dataset."),
    ],
    ids=["one cell", "one split", "one method", "all equal", "NA focus", "NA column", "all NA"],
)
def test_a_small_or_empty_run_says_what_is_left_out(tmp_path, cells, drawn, expected):
    datasets = [dataset(name, published=name == "heart") for name in cells]
    run = make_run(cells, [method("smile", published="smile")], datasets)
    write_tables(run, tmp_path)
    write_report(run, tmp_path)
    assert figures(tmp_path) == drawn
    assert expected in words(tmp_path)
    assert not re.search(r"\b(nan|inf)\b", words(tmp_path), re.IGNORECASE)


def test_figures_that_do_not_apply_are_explained(tmp_path):
    run = make_run({"d": {"x": [70, 71]}}, [method("x", role="control")])
    run.scores[COST_COLUMNS] = math.nan
    write_report(run, tmp_path)
    assert {path.stem for path in (tmp_path / "figures").iterdir()} == {RANKING}
    for reason in ("or critical-difference diagram", "no figure of the costs"):
        assert reason in words(tmp_path)


def test_failures_warnings_and_departures_reach_the_page(tmp_path):
    heart = dataset("heart", published=True)
    heart.summary.notes.append("Dropped 4 rows")
    heart.summary.warnings.append("id looks like an identifier")
    cells = {"heart": {"smile": [80, "singular", 82], "nca": [70, 71, 72]}}
    run = make_run(
        cells, [method(name, published=name) for name in cells["heart"]], [heart], departures=["Three splits."]
    )
    run.scores.loc[0, "warnings"] = "did not converge"
    page = page_of(run, tmp_path)
    expected = [
        "heart smile 1 Failed: singular",
        "smile did not converge heart (1)",
        "Warning: id looks like an identifier. Dropped 4 rows.",
        "a difference may come from these settings. Three splits.",
    ]
    assert [part for part in expected if part not in page] == []


@pytest.mark.filterwarnings("error")
def test_awkward_names_stay_text_on_the_page_and_in_figures(tmp_path):
    write_report(awkward_run(), tmp_path)
    assert "<b>$" not in source(tmp_path)
    assert all(" ".join(name.split()) in words(tmp_path) for name in AWKWARD)
    assert figures(tmp_path) == FIGURES[:3]
    assert "'=1+1" in set(pd.read_csv(tmp_path / "statistics/ranks.csv")["method"])


def test_another_page_can_use_the_style(tmp_path):
    template = tmp_path / "other.html"
    template.write_text(
        '{% extends "base.html" %}{% from "macros.html" import figure, footnote_list, table %}'
        "{% block main %}{% call figure(image, 'Empty') %}A caption{% endcall %}"
        "{{ table(numbers) }}{{ footnote_list() }}{% endblock %}"
    )
    numbers = Table("Numbers", [Text("x")], [[Text("1", ["A footnote"])]])
    write_page(tmp_path / "report.html", template, image=save_figure(Figure, tmp_path / "a.b"), numbers=numbers)
    assert words(tmp_path) == "A caption Numbers x 1 a a A footnote"
    assert (tmp_path / "a.b.pdf").exists()


def given_split(tmp_path):
    (tmp_path / "own.csv").touch()
    definition = {"path": str(tmp_path / "own.csv"), "label": "y", "split_column": "part"}
    unread = resolve_source("own", config(dataset_definitions={"own": definition}))
    return replace(unread, summary=dataset("own").summary)


def test_a_given_split_has_its_caption_footnote_and_finding(tmp_path):
    page = page_of(make_run({"own": {"a": [70], "smile": [80]}}, [], [given_split(tmp_path)]), tmp_path)
    expected = [
        "Test accuracy (%) on the given split.",
        "own: The split is given.",
        "cannot show whether a difference on own is more than noise",
    ]
    assert [part for part in expected if part not in page] == []
    assert "60/40" not in page


def test_a_given_split_beside_random_ones_lacks_nothing(tmp_path):
    cells = {"d": {"a": [70, 71], "smile": [80, 83]}, "own": {"a": [70], "smile": [80]}}
    page = page_of(make_run(cells, [], [given_split(tmp_path)]), tmp_path)
    assert "over 2 random 60/40 splits, or on the given split." in page
    assert "cannot show whether a difference on own is" in page
    assert "80.0 (1 of 2)" not in page
    assert "Results are missing" not in page


def test_another_metric_leads_the_findings_and_the_statistics(tmp_path):
    run = make_run({name: {"a": [70, 70], "smile": [80, 80]} for name in "de"})
    run.scores["balanced_accuracy"] = 1 - run.scores["accuracy"]
    run.provenance.config["metrics"] = ["balanced_accuracy"]
    page = page_of(run, tmp_path)
    assert "smile averages 20.0% balanced accuracy, in place 2" in page
    assert pd.read_csv(tmp_path / "statistics/ranks.csv").to_numpy().tolist() == [["a", 1], ["smile", 2]]
    assert list(pd.read_csv(tmp_path / "statistics/focus_by_dataset.csv")["difference"]) == pytest.approx([-10, -10])


def test_the_papers_table_is_compared_with_accuracy_whatever_leads():
    reproduction = reproduce(Results(paper_run(), "balanced_accuracy"))
    assert reproduction.cells["difference"].abs().max() < 1e-9
