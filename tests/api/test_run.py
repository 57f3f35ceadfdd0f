"""What a notebook asks of a run: its display, LaTeX, report and times; and a dataset's rows."""

import html
import re
import shutil
from pathlib import Path
from unittest import mock
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.svm import NuSVC

import smilebench
from reporting.synthetic import awkward_run, make_run, paper_run
from smilebench import SetupError
from smilebench.reporting.figures.style import Image
from smilebench.reporting.page import report
from smilebench.reporting.tables.write import write_tables


@pytest.fixture(autouse=True)
def _no_figures():
    """They take most of a report's time."""
    with mock.patch.object(report, "save_figure", return_value=Image("", 0)):
        yield


@pytest.fixture(scope="module")
def run():
    methods = {"majority": "majority", "logistic": "logistic", "broken": NuSVC(nu=0.99)}
    with pytest.warns(UserWarning, match="broken lacks"):
        return smilebench.evaluate(methods, ["sklearn_wdbc"], n_splits=2, focus="logistic")


def links(page):
    return [unquote(link) for link in re.findall(r'href="([^#"][^"]*)"', page.read_text("utf-8")) if ":" not in link]


def test_a_run_displays_with_deviations_and_bold():
    shown = make_run({"d": {"a": [70, 72], "smile": [80, 84]}})._repr_html_()
    assert re.findall("<td>(.*?)</td>", shown)[:2] == ["71.0±1.4", "<strong>82.0±2.8</strong>"]
    assert [part for part in ("Controls.", "A reconstruction") if part not in paper_run()._repr_html_()] == []


def test_the_display_escapes_a_users_text():
    shown = awkward_run()._repr_html_()
    assert "<b>$x" not in shown
    assert html.escape("<b>$x^{$") in shown


def test_latex_is_the_file_and_takes_its_keys(tmp_path):
    run = paper_run()
    write_tables(run, tmp_path)
    assert run.latex() == (tmp_path / "table1.tex").read_text()
    text = run.latex(caption="5% more", label="tab:mine", marks=True)
    assert [part for part in (r"\caption{5\% more}", r"\label{tab:mine}", "W/T/L") if part not in text] == []
    with pytest.raises(SetupError, match="Did you mean 'marks'"):
        run.latex(mark=True)


def test_latex_takes_a_metric_that_the_run_did_not_table(run):
    text = run.latex(metric="macro_f1")
    assert f"{100 * run.table('macro_f1').at['sklearn_wdbc', 'majority']:.1f}" in text
    assert "F1" in text


@pytest.mark.parametrize("cost", ["tune_seconds", "fit_seconds", "predict_seconds", "model_size"])
def test_a_table_of_costs_is_their_mean(run, cost):
    row = run.table(cost).loc["sklearn_wdbc"]
    assert row["logistic"] == pytest.approx(run.scores.query("method == 'logistic'")[cost].mean())
    assert np.isnan(row["broken"])


def test_a_report_links_to_nothing_that_will_vanish(run, tmp_path):
    page = run.report(tmp_path)
    assert page == tmp_path / "report.html"
    assert {"table1.tex", "times.tex"} <= set(links(page))
    assert [link for link in links(page) if link.startswith("..")] == []
    assert "statistics/scores.csv" in links(page)
    assert "Traceback (most recent call last)" in page.read_text("utf-8")


def test_a_report_beside_the_saved_run_links_to_it(run, tmp_path):
    run.save(tmp_path)
    found = links(run.report(tmp_path))
    assert "scores.csv" in found


def test_a_report_replaces_neither_a_users_file_nor_another_runs_tables(run, tmp_path):
    (tmp_path / "table1.tex").write_text("mine")
    with pytest.raises(SetupError, match=r"has table1\.tex"):
        run.report(tmp_path)
    paper_run().save(tmp_path / "other")
    with pytest.raises(SetupError, match="holds another run"):
        run.report(tmp_path / "other")


def with_the_users_times(run, folder):
    """A report that has lost its list of our files."""
    run.report(folder)
    shutil.rmtree(folder / ".smilebench")
    (folder / "times.csv").write_text("mine")


def test_tables_alone_without_our_list_are_the_users(run, tmp_path):
    with_the_users_times(run, tmp_path)
    with pytest.raises(SetupError, match=r"times\.csv, .*which smilebench did not write"):
        run.report(tmp_path)
    assert (tmp_path / "times.csv").read_text() == "mine"


def test_a_runs_tables_without_our_list_are_moved_aside(run, tmp_path):
    run.save(tmp_path)
    with_the_users_times(run, tmp_path)
    run.report(tmp_path)
    assert (tmp_path / "times.edited.csv").read_text() == "mine"


def test_a_built_in_dataset_has_its_publishers_values():
    X, y = smilebench.load_dataset("sklearn_wdbc")
    original = load_breast_cancer()
    np.testing.assert_array_equal(X, original.data)
    assert list(y) == list(original.target_names[original.target])


def test_a_definition_gives_text_as_text_and_keeps_gaps(inside):
    soil, size = ["sand", "clay", None, "loam"] * 5, [1.5, np.nan, 3.0, 8.0, 2.0] * 4
    frame = pd.DataFrame({"id": range(20), "soil": soil, "size": size, "y": [3] * 10 + [10] * 10})
    frame.to_csv("t.csv", index=False)
    X, y = smilebench.load_dataset({"path": Path("t.csv"), "label": "y", "drop": ["id"]})
    pd.testing.assert_frame_equal(X, pd.read_csv("t.csv")[["soil", "size"]])
    assert list(y) == list(frame["y"])


def test_an_unknown_dataset_is_named():
    with pytest.raises(SetupError, match=r"Unknown dataset 'vehicel'.*vehicle"):
        smilebench.load_dataset("vehicel")
