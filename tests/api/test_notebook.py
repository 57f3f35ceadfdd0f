"""A whole study from Python: presets, cores, sweeps, the published runs, and a system that is not POSIX."""

import json
import os
import sys

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier

import smilebench
from smilebench._files import PROJECT

IRIS = {"iris": load_iris(return_X_y=True)}
WITHOUT_TIMES = ["dataset", "method", "split", "status", "accuracy", "params"]


def test_the_example_notebook_is_short_has_no_outputs_and_writes_the_paper(inside, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    notebook = json.loads((PROJECT / "examples/paper.ipynb").read_text(encoding="utf-8"))
    method, *study = cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert not any(cell["outputs"] for cell in cells)
    assert sum(bool(line.strip()) for cell in study for line in cell["source"]) <= 30
    names = {"__name__": "notebook"}
    for cell in (method, *study):
        exec("".join(cell["source"]), names)
    assert "Whitening" in inside.read("paper/main.tex")
    assert "Unlike in Dong" not in inside.read("paper/main.tex") + inside.read("paper/ablation.tex")
    assert len(names["noisy"].sweep) == 2 * 3 * 3 * 4
    for name in ("noise/sweep/sweep.pdf", "parameters/sweep/sweep.pdf", "map.pdf"):
        assert (inside.folder / "paper" / name).read_bytes().startswith(b"%PDF")
    assert np.load("paper/metric.npy").shape == (30, 30)


def test_more_cores_give_the_same_scores_with_a_class_from_a_notebook_and_never_fork_the_caller(monkeypatch):
    class Mine(KNeighborsClassifier):
        pass

    methods, settings = {"mine": Mine(3), "logistic": "logistic"}, {"n_splits": 2}
    here = smilebench.evaluate(methods, IRIS, **settings).scores
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("The caller's process was forked."), raising=False)
    assert smilebench.evaluate(methods, IRIS, cores=2, **settings).scores[WITHOUT_TIMES].equals(here[WITHOUT_TIMES])


def test_a_preset_gives_its_protocol_and_definitions_but_the_callers_names_win(inside):
    run = smilebench.evaluate(["knn"], IRIS, preset="fair", n_splits=1)
    protocol = run.provenance.protocol
    assert (protocol.n_splits, protocol.cv_folds, protocol.stratify) == (1, 5, False)
    assert list(run.tuning("iris", "knn")["neighbors"])[:5] == [1, 3, 5, 7, 11]
    assert (run.table().shape, run.provenance.focus) == ((1, 1), "knn")
    assert not (inside.folder / "results").exists()


def test_a_sweep_is_part_of_the_run_and_goes_with_it(inside):
    run = smilebench.evaluate({"=mine": KNeighborsClassifier()}, IRIS, n_splits=1, sweep={"seed": [0, 1]})
    assert run.sweep[["method", "seed"]].values.tolist() == [["=mine", 0], ["=mine", 1]]
    assert run.sweep["accuracy"][0] == run.scores["accuracy"][0]
    run.save("study")
    assert smilebench.load("study").sweep.equals(run.sweep)
    smilebench.evaluate(["majority"], IRIS, n_splits=1).save("study")
    assert smilebench.load("study").sweep is None


@pytest.mark.filterwarnings("ignore:Reuse of .* other libraries")
@pytest.mark.filterwarnings("error:Not reused")
@pytest.mark.parametrize(
    ("settings", "dataset", "name"),
    [
        ({"protocol": "paper"}, "heart", ""),
        ({"preset": "fair"}, "liver", "fair"),
        ({}, "liver", "suite"),
        ({"preset": "embeddings"}, "tweet89", "embeddings"),
        ({"preset": "unseen_classes"}, "orl", "unseen_classes"),
    ],
)
def test_published_baselines_are_taken_from_whichever_run_matches(inside, monkeypatch, settings, dataset, name):
    monkeypatch.setattr("smilebench.datasets.download.fetch", lambda *_: pytest.fail("It needs no data."))
    published = smilebench.load(PROJECT / "results/published" / name).table().loc[[dataset]]
    published = published.filter(["lmnn", "smile", "smile_softmax"])
    methods = {method: method for method in published} | {"lmnn": {"sample": 4000}}  # larger than these datasets
    run = smilebench.evaluate(methods, [dataset], reuse="published", **settings)
    np.testing.assert_allclose(run.table(), published, rtol=1e-12)
    assert run.provenance.config["reuse"] == ["published"]
    assert all(cell.reused_from for cell in run.provenance.cells)


def test_a_folder_named_published_wins(inside):
    smilebench.evaluate(["majority"], IRIS, n_splits=1, output_dir="published")
    assert smilebench.evaluate(["majority"], IRIS, n_splits=1, reuse="published").provenance.cells[0].reused_from


# Run as every interpreter starts. Windows has none of these.
NOT_POSIX = """
import os, signal, sys

sys.modules["fcntl"] = None
for name in ("fork", "killpg", "setpgid", "register_at_fork"):
    vars(os).pop(name, None)
for name in ("SIGKILL", "SIGHUP", "SIGUSR1", "SIGALRM", "setitimer", "pthread_sigmask"):
    vars(signal).pop(name, None)
"""

STUDY = """
import time
import smilebench
from sklearn.dummy import DummyClassifier
from smilebench.cli import main


class Endless(DummyClassifier):
    def fit(self, X, y):
        time.sleep(600)


methods = {"knn1": "knn1", "endless": {"estimator": Endless(), "time_limit": 0.2}}
smilebench.evaluate(methods, ["sklearn_wdbc"], n_splits=1, output_dir="study")
print(*smilebench.load("study").scores["status"], main(["run"]))
"""


def test_the_python_api_needs_no_posix_and_the_workflow_says_that_it_does(workspace):
    workspace.write("system/sitecustomize.py", NOT_POSIX if os.name == "posix" else "")
    workspace.environment["PYTHONPATH"] = os.pathsep.join([str(workspace.folder / "system"), str(PROJECT / "workflow")])
    # Without fcntl a lock is a file that exists, which those of the shared cache always do.
    workspace.environment["NUMBA_CACHE_DIR"] = str(workspace.folder / "kernels")
    printed = workspace.call([sys.executable, "-c", STUDY])
    assert "2 of 2 cells (2 of 2 splits) done, 1 with failures" in printed
    assert "ok timeout 1" in printed
    assert "`run` needs WSL" in printed


def test_a_later_call_in_the_same_folder_neither_gets_nor_changes_the_sweep(inside):
    def evaluated(**settings):
        return smilebench.evaluate(["majority"], IRIS, n_splits=1, output_dir="study", **settings)

    first = evaluated(sweep={"label_noise": np.linspace(0, 0.2, 2)})
    evaluated(sweep={"seed": [0]})
    first.save("copy")
    assert (list(first.sweep["label_noise"]), smilebench.load("copy").sweep) == ([0, 0.2], None)
    assert evaluated().sweep is smilebench.load("study").sweep is None


def test_labels_that_are_text_stay_apart_though_they_spell_one_number():
    X, y = IRIS["iris"]
    run = smilebench.evaluate(["knn1"], {"d": (X, np.array(["1.1", "1.10", "1.2"])[y])}, n_splits=1)
    assert set(run.predictions("d", "knn1")["label"]) == {"1.1", "1.10", "1.2"}


def test_a_split_that_is_not_stored_is_made_again(inside):
    run = smilebench.evaluate(["majority"], ["sklearn_wdbc"], n_splits=1, output_dir="study")
    stored = run.split("sklearn_wdbc").test
    next(inside.folder.glob("study/splits/*")).unlink()
    assert list(run.split("sklearn_wdbc").test) == list(stored)


def test_a_list_of_presets_is_refused():
    with pytest.raises(smilebench.SetupError, match=r"preset takes one name, not \['fair', 'multiclass'\]"):
        smilebench.evaluate(["majority"], IRIS, preset=["fair", "multiclass"])
