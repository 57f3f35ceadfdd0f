"""A user's project, and the results that release 1 made of it, in tests/release1."""

import json
import re
import shutil
import warnings
from pathlib import Path

import pandas as pd
import pytest

import smilebench
from smilebench.cli import main
from workflows import Workspace

FIXTURE = Path(__file__).parents[1] / "release1"
OLD = FIXTURE / "results"
WITHOUT_TIMES = ["dataset", "method", "split", "status", "accuracy", "balanced_accuracy", "params", "neighbors"]


@pytest.fixture
def project(tmp_path):
    shutil.copytree(FIXTURE / "project", tmp_path, dirs_exist_ok=True)
    shutil.copytree(OLD, tmp_path / "old")
    return Workspace(tmp_path)


def without_protocol(table):
    """Its focus is the user's own, so a new run has the protocol in the caption, where the old one has footnotes."""
    text = table.read_text("utf-8").partition(r"\end{tabular}")[0]  # LaTeX's footnotes are set more tightly too
    text = re.sub(r" Protocol: paper.*by accuracy\.", "", text)
    return [line for line in text.splitlines() if line and not re.search("Departs from the paper|Protocol:", line)]


def test_the_project_gives_the_same_numbers_and_files(project):
    project.smilebench("run", "--cores", "2", "--config", "protocol=paper")  # the upgrade step
    new = project.folder / "results"
    assert [name for name in (FIXTURE / "files.txt").read_text().split() if not (new / name).is_file()] == []
    for name in ("table1.md", "table1.csv", "table1.tex", "controls.md"):
        now, then = (without_protocol(run / name) for run in (new, OLD))
        assert now == then
    was, now = (pd.read_csv(folder / "statistics/focus.csv") for folder in (OLD, new))
    pd.testing.assert_frame_equal(now.iloc[:, : was.shape[1]], was)
    was, now = (pd.read_csv(folder / "scores.csv") for folder in (OLD, new))
    assert list(now) == list(was)
    pd.testing.assert_frame_equal(now[[*WITHOUT_TIMES, "model_size"]], was[[*WITHOUT_TIMES, "model_size"]])


def test_its_results_load_whole():
    run, written = smilebench.load(OLD), pd.read_csv(OLD / "scores.csv")
    pd.testing.assert_frame_equal(run.scores[WITHOUT_TIMES], written[WITHOUT_TIMES], check_dtype=False)
    assert run.table().loc["plants", "smile"] == pytest.approx(written.query("method == 'smile'")["accuracy"].mean())


@pytest.mark.parametrize("question", ["predictions", "tuning"])
def test_what_format_1_never_stored_is_explained(question):
    with pytest.raises(smilebench.SetupError, match="format 1, which stored no"):
        getattr(smilebench.load(OLD), question)("plants", "shrinking")


def test_its_results_report_and_can_be_saved_again(tmp_path):
    smilebench.load(OLD).save(tmp_path)
    assert main(["report", tmp_path]) == 0
    assert without_protocol(tmp_path / "table1.md") == without_protocol(OLD / "table1.md")
    assert "Shrinking" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_its_models_are_fitted_from_its_own_data(inside):
    shutil.copytree(FIXTURE / "project", inside.folder, dirs_exist_ok=True)
    (inside.folder / "plants.csv").unlink()
    run = smilebench.load(OLD)
    with warnings.catch_warnings(action="error"):  # it would warn of another accuracy than the stored one
        model = run.model("plants", "shrinking", split=1)
    assert model.best_params_ == json.loads(run.scores.query("method == 'shrinking'")["params"].iloc[1])


def test_verify_passes_on_it_and_fails_once_a_score_is_altered(project):
    assert "All 9 splits" in project.smilebench("verify", "old", "--methods", "shrinking,centroid,logistic")
    scores = pd.read_csv(OLD / "scores.csv")
    scores.loc[(scores["method"] == "logistic") & (scores["split"] == 1), "accuracy"] -= 0.001
    scores.to_csv(project.folder / "old" / "scores.csv", index=False)
    printed = project.smilebench("verify", "old", "--methods", "logistic", succeeds=False)
    assert "logistic on plants, split 1: accuracy was" in printed
    assert "1 of 3 splits differ" in printed
