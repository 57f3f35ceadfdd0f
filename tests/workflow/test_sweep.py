import shutil

import pandas as pd

from smilebench._files import PROJECT

_FAILS_ON_FEW_ROWS = {"estimator": "sklearn.neighbors.KNeighborsClassifier", "params": {"n_neighbors": 20}}


def test_a_sweep_runs_estimators_and_programs_and_then_has_nothing_to_do(workspace):
    shutil.copytree(PROJECT / "examples", workspace.folder / "examples")
    workspace.define(wide=_FAILS_ON_FEW_ROWS, centroid={"rule": "examples/baselines/centroid.smk"})
    workspace.config |= {"sweep": {"train_fraction": [0.2, 0.6]}, "n_splits": 1}
    workspace.save_config()
    output = workspace.smilebench("run", "sweep", "--cores", "1")
    assert "4 of 4 cells (4 of 4 splits) done, 1 with failures" in output
    assert "1 of 4 points lack results: 1 failed." in output
    assert output.endswith("The sweep is in results/sweep: sweep.csv, sweep.pdf and sweep.png\n")
    assert {file.suffix for file in workspace.folder.glob("results/sweep/sweep.*")} == {".csv", ".pdf", ".png"}
    assert not (workspace.folder / "results/scores.csv").exists()
    swept = pd.read_csv(workspace.folder / "results/sweep/sweep.csv")
    assert swept[swept["status"] != "ok"][["method", "train_fraction"]].values.tolist() == [["wide", 0.2]]

    assert "Nothing to be done" in workspace.run(target="sweep", cores=1)
    assert workspace.smilebench("plan", "all", "sweep", "--config", "sweep={seed: [0, 1]}").splitlines()[1:] == [
        "2 cells in results: 2 splits are stored, 0 reused, 0 to fit.",
        "The sweep has 4 points in 4 cells: 2 splits are stored, 0 reused, 2 to fit.",
        "  seed=1: 2 to fit of wide, centroid, because it is not stored.",
    ]
