import os
import signal
import subprocess
import time

import psutil
import pytest
import yaml

from workflows import COUNTING, counting

FAULTY = (
    COUNTING
    + """
import ctypes, os, time
import numpy as np


class Faulty(Counting):
    def fit(self, X, y):
        super().fit(X, y)
        if self.tag == "raises" and not os.path.exists("mended"):
            raise ValueError("the matrix is singular")
        if self.tag == "crashes":
            ctypes.string_at(0)
        if self.tag == "hangs" or (self.tag == "stalls" and len(open("fits.txt").readlines()) == 2):
            sum(range(10**15))  # in C, holding the GIL
        if self.tag == "imports":
            import a_missing_library
        return self

    def predict(self, X):
        return np.full(len(X), np.nan) if self.tag == "nan" else super().predict(X)
"""
)


def faulty(tag, **more):
    return {"estimator": "faulty.Faulty", "params": {"tag": tag}, **more}


@pytest.fixture(autouse=True)
def faulty_module(workspace):
    workspace.write("faulty.py", FAULTY)


def test_faults_give_na_with_a_reason_and_are_retried_alone(workspace):
    workspace.define(
        good=counting("good"),
        raises=faulty("raises"),
        nan=faulty("nan"),
        crashes=faulty("crashes"),
        hangs=faulty("hangs", time_limit=0.5),
        limited=counting("limited") | {"limits": {"features": 2}},
    )
    output = workspace.run()
    assert workspace.column("status")[::2] == ["ok", "failed", "failed", "failed", "timeout", "skipped"]
    for reason, expected in zip(
        workspace.column("reason")[2::2],
        ["matrix is singular", "is NaN", "signal 11", "time limit of 0.5 s", "limit of 2"],
        strict=True,
    ):
        assert expected in reason
        assert expected in workspace.read("results/table1.md")
    for method in ("raises", "crashes", "hangs"):
        (traceback,) = workspace.folder.glob(f"results/cells/three/{method}-*/split-0.traceback.txt")
        assert "faulty.py" in traceback.read_text()
    assert "5 of 6 cells lack results" in "".join(output.splitlines()[-5:])
    workspace.fits()

    workspace.write("mended", "")
    workspace.run("--config", "retry_failed=true", "methods=[good,raises]")
    assert workspace.fits() == ["raises:3"] * 2
    assert set(workspace.column("status")) == {"ok"}


def test_stop_on_failure_stops_the_run(workspace):
    workspace.define(raises=faulty("raises"))
    assert "matrix is singular" in workspace.run("--config", "stop_on_failure=true", succeeds=False)
    assert workspace.fits() == ["raises:3"]
    assert not (workspace.folder / "results/table1.md").exists()


def test_a_failed_import_within_a_fit_is_not_recorded(workspace):
    workspace.define(imports=faulty("imports"))
    assert "No module named 'a_missing_library'" in workspace.run(succeeds=False)
    assert not list(workspace.folder.glob("results/cells/**/*.json"))


def test_a_misspelling_stops_before_any_job(workspace):
    output = workspace.run("--config", "methods=[smiel]", succeeds=False)
    assert "Unknown method 'smiel'. Did you mean 'smile'?" in output
    assert "Traceback" not in output
    assert not (workspace.folder / "results").exists()


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_resumes_to_the_same_table(workspace):
    workspace.define(a=faulty("stalls"))
    workspace.config["n_splits"] = 3
    run = subprocess.Popen(workspace.command(), cwd=workspace.folder, start_new_session=True)
    try:
        wait_until(lambda: (workspace.folder / "fits.txt").exists() and workspace.read("fits.txt").count("\n") == 2)
        descendants = psutil.Process(run.pid).children(recursive=True)
        assert "Another run is writing" in workspace.run(succeeds=False)
    finally:
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
    wait_until(lambda: all(map(has_ended, descendants)))

    workspace.run()
    assert len(workspace.fits()) == 4  # one split was done, one was lost, and two remained
    resumed = workspace.read("results/table1.md")
    workspace.define(a=counting("a"))
    workspace.run("--config", "output_dir=unbroken")
    assert resumed == workspace.read("unbroken/table1.md")


def test_a_failed_download_says_what_to_do(workspace):
    workspace.use_own_copy_of_the_project()
    catalogue = workspace.project / "data/datasets.yaml"
    entries = {name: entry | {"addresses": []} for name, entry in yaml.safe_load(catalogue.read_text()).items()}
    catalogue.write_text(yaml.safe_dump(entries))
    output = workspace.run("--config", "datasets=[heart]", "methods=[majority]", "mirror=empty", succeeds=False)
    for expected in (
        "No source gave the dataset heart",
        "empty/heart/heart.dat",
        "data/raw/heart/heart.dat",
        "make demo",
    ):
        assert expected in output
    assert "Traceback" not in output
