"""What lets a co-author repeat a run: run.yaml, requirements.txt, provenance and `verify`."""

import importlib.metadata
import json

import smilebench
from smilebench._files import PROJECT
from smilebench.cli import main
from stages import run_stages
from workflows import counting


def test_a_run_can_be_replayed_and_names_what_made_it(workspace):
    workspace.define(mine=counting("mine") | {"grid": {"n_neighbors": [1, 5]}})
    workspace.write("config.yaml", json.dumps(workspace.config))
    workspace.call(["git", "init", "--quiet"])
    workspace.call(["git", "-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "--allow-empty", "-m", "."])
    workspace.smilebench("run", "tabulate", "--config", "seed=4")
    first = smilebench.load(workspace.folder / "results")
    assert first.provenance.command == "smilebench run tabulate --config seed=4"
    assert workspace.call(["git", "rev-parse", "HEAD"]).startswith(first.provenance.commit)
    assert f"scikit-learn=={importlib.metadata.version('scikit-learn')}\n" in workspace.read("results/requirements.txt")

    (workspace.folder / "config.yaml").unlink()
    workspace.smilebench("run", "tabulate", "--configfile", "results/run.yaml", "--config", "output_dir=again")
    again = smilebench.load(workspace.folder / "again")
    assert again.predictions("three", "mine", 1).equals(first.predictions("three", "mine", 1))
    assert again.tuning("three", "mine").equals(first.tuning("three", "mine"))


def test_verify_sees_other_predictions_behind_the_same_score(inside):
    inside.config |= {"methods": ["knn1"], "n_splits": 1}
    record = next((run_stages(inside).output / "cells").rglob("split-0.json"))
    fit = json.loads(record.read_text())
    fit["predictions"]["predicted"].reverse()
    record.write_text(json.dumps(fit))
    assert "not the predictions" in inside.smilebench("verify", "results", succeeds=False)


def test_verify_works_on_the_published_table(workspace, mirror):
    options = ["--datasets", "heart", "--methods", "smile,gmml", "--splits", "2"]
    assert "All 4 splits" in workspace.smilebench("verify", PROJECT / "results/published", *options)


def test_a_report_of_the_snapshot_gives_its_table_and_leaves_it_alone(inside):
    snapshot = PROJECT / "results" / "published"
    assert main(["report", snapshot]) == 0
    assert inside.read("results/report/table1.md") == (snapshot / "table1.md").read_text(encoding="utf-8")
    assert not (snapshot / "report.html").exists()


def test_verify_takes_an_infinite_parameter_and_a_tolerance_and_names_the_vector_instructions(inside):
    inside.define(logistic={"extends": "logistic", "params": {"C": float("inf")}})
    run_stages(inside)
    assert "All 2 splits" in inside.smilebench("verify", "results")
    run = smilebench.load("results")
    run.scores.loc[0, "accuracy"] -= 0.01  # half a point of the mean
    run.provenance.origins[0].hardware["vector instructions"] = "Abacus"
    run.save("results")
    assert "1 of 1 cells have their means within 0.6 points" in inside.smilebench(
        "verify", "results", "--tolerance", "0.6"
    )
    printed = inside.smilebench("verify", "results", "--tolerance", "0.4", succeeds=False)
    assert "logistic on three: the mean accuracy was" in printed
    assert "The vector instructions were Abacus and are" in printed
    assert not list(inside.folder.glob(".verify*"))
