import shutil

import pandas as pd
import pytest

import smilebench
from check_theory import stale_experiments
from smilebench._files import PROJECT
from smilebench.config.model import make_config


def test_a_reduced_run_writes_every_experiment_and_agrees_with_the_table(workspace, monkeypatch):
    shutil.copytree(PROJECT / "examples", workspace.folder / "examples")
    workspace.config |= {
        "methods": ["smile"],
        "notice": "Only <a> demo.",
        "method_definitions": {"centroid": {"rule": "examples/baselines/centroid.smk"}},
        "theory": {
            "record_every": 500,
            "concentration": {"dataset": "four", "sizes": [40, 10], "repeats": 5},
            "regularization": {"dataset": "three", "grid": [0.5, 1]},
            "diagnostics": {"dataset": "three", "methods": ["knn1", "centroid"], "sizes": [20], "repeats": 2},
            "overfitting": {"max_iter": 100},
            "smoothness": {"points": 3},
            "optimizers": {"passes": 60, "steps": 10},
            "capacity": {"prototypes": [1, 2], "grid": [0, 0.1], "max_iter": 100},
        },
    }
    workspace.save_config()
    output = workspace.smilebench("run", "theory")
    assert "12 of 12 cells" in output
    assert output.endswith("The experiments are in results/theory/theory.html\n")
    assert not (workspace.folder / "results/scores.csv").exists()
    assert "Nothing to be done" in workspace.run(target="theory")
    for name in ("loss.csv", "bound.png", "notes.txt"):
        workspace.write(f"results/theory/{name}", "mine")
    assert workspace.run(target="theory").count("is kept as") == 2
    for name in ("loss.edited.csv", "bound.edited.png", "notes.txt"):
        assert workspace.read(f"results/theory/{name}") == "mine"
        (workspace.folder / "results/theory" / name).unlink()
    folder = workspace.folder / "results/theory"
    figures = {path.stem for path in folder.glob("*.png")}
    page = workspace.read("results/theory/theory.html")
    assert len(figures) == page.count("<img") == 15
    assert all(f'href="{name}.{suffix}"' in page for name in figures for suffix in ("csv", "pdf"))
    findings = pd.read_csv(folder / "findings.csv")
    assert set(findings["experiment"]) >= {"overfitting", "smoothness", "optimizers", "capacity"}
    assert findings["statement"][0] == "At λ = 0, the gap in loss grows with the number of steps."
    assert "At the paper's λ = 1" in findings["evidence"][0]
    opening = page.partition('id="answer"')[2].partition("<h2")[0]
    assert "<li>The loss has a continuous derivative.</li>" in opening
    assert "Only &lt;a&gt; demo." in opening
    assert not findings["evidence"].str.contains(r"\b(?:nan|inf)\b").any()
    assert set(pd.read_csv(folder / "overfitting.csv")["n"]) == {30, 36}  # what 48 training rows can spare
    assert all((folder / f"{name}.{suffix}").exists() for name in figures for suffix in ("csv", "pdf"))

    radii = pd.read_csv(folder / "concentration.csv")
    assert list(radii) == ["n", "iteration", "radius"]
    assert radii[radii["iteration"] == 0]["radius"].tolist() == [0, 0]  # one fixed start
    assert pd.read_csv(folder / "rademacher.csv").set_index("method")["rademacher"].to_dict().keys() == {
        "knn1",
        "centroid",
    }

    monkeypatch.chdir(workspace.folder)
    changed = make_config([workspace.config, {"theory": {"smoothness": {"points": 4}}}])
    assert stale_experiments(folder, changed) == ["smoothness on four"]

    shutil.rmtree(next(workspace.folder.glob("results/cells/diagnostics/centroid-*")))
    next(folder.glob("parts/regularization-*.json")).write_text("{")
    output = workspace.run("--dry-run", target="results/theory/loss.csv")
    assert [output.count(f"rule {name}:") for name in ("fit_centroid", "run_experiment", "theory", "fit")] == [
        1,
        1,
        1,
        0,
    ]

    table = {"three": {"path": str(workspace.folder / "three.csv"), "label": "y"}}
    in_table = smilebench.evaluate(["smile"], table, protocol="paper", n_splits=2, cv_folds=2).scores["accuracy"].mean()
    assert pd.read_csv(folder / "stopping_stages.csv")["chosen"].item() == pytest.approx(in_table)
    assert pd.read_csv(folder / "regularization.csv")["test_accuracy"].iloc[1] == pytest.approx(in_table)
