import os
import re
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
import yaml
from sklearn.neighbors import KNeighborsClassifier

import smilebench
from smilebench._errors import SetupError
from stages import run_stages
from workflows import COUNTING, counting

FAULTY = (
    COUNTING
    + """
import ctypes, os, signal
import numpy as np


class Faulty(Counting):
    def fit(self, X, y):
        super().fit(X, y)
        if self.tag == "raises" and not os.path.exists("mended"):
            raise ValueError("the matrix is singular")
        if self.tag == "crashes":
            ctypes.string_at(0)
        if self.tag == "stalls":
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_IGN)
        if self.tag == "hangs" or (self.tag == "stalls" and len(open("fits.txt").readlines()) in (2, 3, 4, 5)):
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


@pytest.fixture
def workspace(workspace):
    workspace.write("faulty.py", FAULTY)
    return workspace


def test_faults_give_na_with_a_reason_and_the_hint_retries_them_alone(workspace):
    workspace.define(
        good=counting("good"),
        raises=faulty("raises"),
        nan=faulty("nan"),
        crashes=faulty("crashes"),
        hangs=faulty("hangs", time_limit=0.5),
        limited=counting("limited") | {"limits": {"features": 2}},
    )
    workspace.config["n_splits"] = 10
    output = workspace.run("--config", "n_splits=2")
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
    assert "6 of 6 cells (12 of 12 splits) done, 4 with failures" in output
    assert "5 of 6 cells lack results: 3 failed, 1 timeout, 1 skipped." in output
    workspace.fits()

    workspace.write("mended", "")
    workspace.config["methods"] = ["good", "raises"]
    assert re.search(r"to retry, run this .*\n  snakemake .* --config retry_failed=true", output)
    workspace.run("--config", "n_splits=2", "retry_failed=true")
    assert workspace.fits() == ["raises:3"] * 2
    assert set(workspace.column("status")) == {"ok"}


def test_stop_on_failure_stops_the_run(inside):
    inside.define(raises=faulty("raises"))
    with pytest.raises(SetupError, match="matrix is singular"):
        run_stages(inside, stop_on_failure=True)
    assert inside.fits() == ["raises:3"]


def test_a_failed_import_within_a_fit_is_not_recorded(inside):
    inside.define(imports=faulty("imports"))
    with pytest.raises(SetupError, match="No module named 'a_missing_library'"):
        run_stages(inside)
    assert not list(inside.folder.glob("results/cells/**/*.json"))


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


def stalled_and_stopped(workspace, command, n_fits, stop):
    """The output of a run that is stopped in its n-th fit, once all of its processes have ended."""
    fits = workspace.folder / "fits.txt"
    with (workspace.folder / "output.txt").open("w") as file:
        options = {"cwd": workspace.folder, "env": workspace.environment, "stdout": file, "stderr": file}
        run = subprocess.Popen(command, start_new_session=True, **options)
    processes = [psutil.Process(run.pid)]
    try:
        wait_until(lambda: run.poll() is not None or (fits.exists() and fits.read_text().count("\n") == n_fits))
        assert run.poll() is None, workspace.read("output.txt")
        processes += processes[0].children(recursive=True)
        stop(run.pid)
        wait_until(lambda: all(map(has_ended, processes)))
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    assert run.wait() != 0
    return workspace.read("output.txt")


def test_jobs_end_with_their_run_however_it_is_stopped_and_it_resumes(finished):
    finished.define(a=faulty("stalls"))
    finished.save_config()
    plain, ours = finished.command(), finished.smilebench_command("run", "tabulate")

    def refuse_a_second_run_and_kill_all(pid):
        assert "Another run is writing to results." in finished.call(ours, succeeds=False)
        os.killpg(pid, signal.SIGKILL)

    stalled_and_stopped(finished, plain, 2, refuse_a_second_run_and_kill_all)
    output = stalled_and_stopped(finished, plain, 3, lambda pid: os.kill(pid, signal.SIGINT))
    assert "Interrupted. The same command resumes the run." in output
    finished.write("profiles/default/config.yaml", "keep-going: true")  # Snakemake takes it in place of ours
    output = stalled_and_stopped(finished, ours, 4, lambda pid: os.kill(pid, signal.SIGINT))
    assert output.endswith("Interrupted. The same command resumes the run.\n")
    stalled_and_stopped(finished, ours, 5, lambda pid: os.kill(pid, signal.SIGKILL))

    finished.call(ours)
    assert len(finished.fits()) == 6  # the first split once, and the second five times
    source = finished.config["dataset_definitions"]["three"] | {"path": str(finished.folder / "three.csv")}
    unbroken = smilebench.evaluate(
        {"a": KNeighborsClassifier(3)}, {"three": source}, protocol="paper", n_splits=2, cv_folds=2
    )
    assert list(map(float, finished.column("accuracy"))) == unbroken.scores["accuracy"].tolist()
    assert not list((finished.folder / "results/plans").iterdir())


def test_a_failed_download_says_what_to_do(workspace):
    workspace.use_own_copy_of_the_project()
    catalogue = workspace.project / "data/datasets.yaml"
    entries = {name: entry | {"addresses": []} for name, entry in yaml.safe_load(catalogue.read_text()).items()}
    catalogue.write_text(yaml.safe_dump(entries))
    output = workspace.run("--config", "datasets=[heart]", "methods=[majority]", "mirror=empty", succeeds=False)
    for expected in (
        "No address gave the dataset heart",
        "empty/heart/heart.dat",
        "data/raw/heart/heart.dat",
        "make demo",
    ):
        assert expected in output
    assert "Traceback" not in output
