import shutil

import pandas as pd
import pytest

import smilebench
from smilebench._paths import PROJECT


def test_a_reduced_run_writes_every_experiment_and_agrees_with_the_table(workspace):
    shutil.copytree(PROJECT / "examples", workspace.folder / "examples")
    workspace.config |= {
        "methods": ["smile"],
        "method_definitions": {"centroid": {"rule": "examples/baselines/centroid.smk"}},
        "theory": {
            "record_every": 500,
            "concentration": {"dataset": "four", "sizes": [40, 10], "repeats": 5},
            "regularization": {"dataset": "three", "grid": [0.5, 1]},
            "diagnostics": {"dataset": "three", "methods": ["knn1", "centroid"], "sizes": [20], "repeats": 2},
        },
    }
    workspace.save_config()
    output = workspace.smilebench("run", "theory")
    assert "6 of 6 cells" in output
    assert output.endswith("The experiments are in results/theory/theory.html\n")
    assert not (workspace.folder / "results/scores.csv").exists()
    assert "Nothing to be done" in workspace.run(target="theory")
    folder = workspace.folder / "results/theory"
    figures = {path.stem for path in folder.glob("*.png")}
    assert len(figures) == workspace.read("results/theory/theory.html").count("<img") == 10
    assert all((folder / f"{name}.{suffix}").exists() for name in figures for suffix in ("csv", "pdf"))

    radii = pd.read_csv(folder / "concentration.csv")
    assert list(radii) == ["n", "iteration", "radius"]
    assert radii[radii["iteration"] == 0]["radius"].tolist() == [0, 0]  # one fixed start
    assert pd.read_csv(folder / "rademacher.csv").set_index("method")["rademacher"].to_dict().keys() == {
        "knn1",
        "centroid",
    }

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
    in_table = smilebench.evaluate(["smile"], table, n_splits=2, cv_folds=2).scores["accuracy"].mean()
    assert pd.read_csv(folder / "stopping_stages.csv")["chosen"].item() == pytest.approx(in_table)
    assert pd.read_csv(folder / "regularization.csv")["test_accuracy"].iloc[1] == pytest.approx(in_table)
