"""The owner of a run's folder: nothing of the user's is lost, and no folder holds a mixture of two runs."""

import errno
import fcntl
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import smilebench
from smilebench import SetupError
from smilebench._files import PROJECT
from smilebench.cli import main
from smilebench.store.folder import EVERYTHING, VIEWS, Folder
from stages import run_stages

THREE = {"three": {"path": "three.csv", "label": "y"}}


def evaluated(method="majority", **settings):
    return smilebench.evaluate([method], THREE, n_splits=2, **settings)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def refusal_of(command, capsys):
    assert main(command) == 1
    return capsys.readouterr().err


@pytest.mark.parametrize("name", ["requirements.txt", "plans/2026/budget.txt", "figures/mine.png", "provenance.json"])
def test_a_folder_with_one_of_the_runs_names_is_refused_by_every_writer(inside, capsys, name):
    run = evaluated()
    inside.write(name, "mine")
    before, message = contents("."), f"has {name.partition('/')[0]}, which smilebench did not write"
    for write in (lambda: run.save("."), lambda: evaluated(output_dir="."), lambda: run_stages(inside, output_dir=".")):
        with pytest.raises(SetupError, match=message):
            write()
    assert message in refusal_of(["compare", "three.csv", "--label", "y", "--output-dir", "."], capsys)
    assert contents(".") == before


def test_other_files_are_left_alone_also_within_our_folders(inside):
    evaluated(output_dir=".")
    for name in ("plans/2026/budget.txt", "plans/202601011200/notes.txt", "datasets/mine.csv"):
        inside.write(name, "mine")
    assert main(["report", "."]) == 0
    inside.write("figures/mine.png", "mine")
    evaluated("knn1", output_dir=".")
    assert list(contents(".").values()).count(b"mine") == 4
    assert list(smilebench.load(".").table()) == ["knn1"]


def test_a_name_that_a_run_did_not_use_stays_the_users(inside):
    evaluated(output_dir="study")
    inside.write("study/report.html", "mine")
    with pytest.raises(SetupError, match=r"has report\.html"):
        evaluated("knn1", output_dir="study")
    assert inside.read("study/report.html") == "mine"


@pytest.mark.parametrize("output", ["link", "link/inner"])
@pytest.mark.parametrize("target", ["gone", "link"])
def test_a_link_that_leads_nowhere_is_no_output_folder(inside, capsys, output, target):
    run = evaluated(output_dir="study")
    Path("link").symlink_to(target)
    for write in (lambda: evaluated(output_dir=output), lambda: run.save(output), lambda: run.report(output)):
        with pytest.raises(SetupError, match="link leads nowhere"):
            write()
    assert "leads nowhere" in refusal_of(["run", "--config", f"output_dir={output}"], capsys)


def test_an_input_is_never_an_output(inside, capsys):
    smilebench.evaluate(["majority", "knn1"], THREE, output_dir="study")
    before = contents("study")
    command = ["compare", "study/scores.csv", "--label", "method", "--output-dir", "study", "--methods", "knn1"]
    assert "is an input" in refusal_of([*command, "--drop", "params,reason,warnings,neighbors"], capsys)
    assert contents("study") == before


def test_a_report_goes_beside_the_users_files_but_not_into_another_run(inside, capsys):
    evaluated(output_dir="one")
    evaluated("knn1", output_dir="other")
    assert "holds another run" in refusal_of(["report", "one", "--output-dir", "other"], capsys)
    inside.write("paper/requirements.txt", "mine")
    assert main(["report", "one", "--output-dir", "paper"]) == 0
    written = {path.relative_to("paper").as_posix() for path in contents("paper") if ".smilebench" not in path.parts}
    assert written - {"requirements.txt"} <= set(VIEWS)
    with pytest.raises(SetupError, match=r"has requirements\.txt"):
        smilebench.load("one").save("paper")


def test_the_list_of_views_is_that_of_the_published_table():
    published = PROJECT / "results" / "published"
    lacking = [name for name in VIEWS if not (published / name).exists()]
    assert lacking == ["report.html", "statistics/scores.csv", "statistics/run.yaml"]  # it has the originals


def test_no_table_stays_beside_other_scores(finished, inside):
    smilebench.load("results").save("results")
    assert Path("results/report.html").exists()
    evaluated("knn1").save("results")
    assert [name for name in VIEWS if Path("results", name).exists()] == []


def test_the_snapshot_is_never_written(inside, capsys):
    evaluated(output_dir="one")
    with pytest.raises(SetupError, match="snapshot"):
        smilebench.load("one").save("results/published")
    assert "snapshot" in refusal_of(["report", "one", "--output-dir", "results/published/fair"], capsys)
    assert not Path("results").exists()


def test_after_a_fault_at_any_step_of_a_save_the_folder_is_one_run_or_none(inside, monkeypatch):
    old, new = evaluated(), evaluated("knn1", seed=1)
    outcomes = []
    while "saved" not in outcomes:
        shutil.rmtree("study", ignore_errors=True)
        old.save("study")
        steps_left = [len(outcomes)]

        def failing(step, steps_left=steps_left):
            def attempt(*arguments, **options):
                steps_left[0] -= 1
                if steps_left[0] < 0:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                return step(*arguments, **options)

            return attempt

        with monkeypatch.context() as patch:
            for owner, name in ((os, "replace"), (os, "rename"), (shutil, "copyfile")):
                patch.setattr(owner, name, failing(getattr(owner, name)))
            try:
                new.save("study")
                outcomes.append("saved")
                continue
            except OSError:
                pass
        try:
            found = smilebench.load("study")
        except SetupError:
            outcomes.append("none")
            continue
        assert found.scores.equals(old.scores)
        assert found.predictions("three", "majority").equals(old.predictions("three", "majority"))
        outcomes.append("old")
    assert set(outcomes) == {"old", "none", "saved"}
    assert smilebench.load("study").scores.equals(new.scores)


def test_a_record_that_is_not_behind_the_scores_is_refused(inside):
    evaluated(output_dir="study")
    first, second = sorted(Path("study/cells").rglob("split-?.json"))
    shutil.copy(second, first)
    with pytest.raises(SetupError, match=r"not the fit that scores\.csv was made from"):
        smilebench.load("study").predictions("three", "majority", 0)


@pytest.mark.parametrize("folder", ["datasets", "splits"])
def test_a_cut_array_file_is_named(inside, folder):
    run = evaluated(output_dir="study")
    (file,) = Path("study", folder).iterdir()
    file.write_bytes(file.read_bytes()[:-200])
    with pytest.raises(SetupError, match=f"{file.name} is damaged"):
        run.model("three", "majority")


HOLDER = """
import errno, fcntl, pathlib, sys
from smilebench.store.folder import Folder

def flock(*_):
    raise OSError(int(sys.argv[1]), "no locks")

if int(sys.argv[1]):
    fcntl.flock = flock
with Folder(pathlib.Path("study")).held():
    print("held", flush=True)
    input()
"""


@pytest.mark.filterwarnings("ignore:flock not supported")
@pytest.mark.parametrize("fault", [0, errno.ENOSYS])
def test_one_writer_at_a_time_also_without_flock_and_a_killed_one_leaves_no_lock(inside, monkeypatch, capsys, fault):
    def flock(*_):
        raise OSError(fault, "no locks")

    if fault:
        monkeypatch.setattr(fcntl, "flock", flock)
    run = evaluated(output_dir="study")
    environment = os.environ | {"PYTHONPATH": str(PROJECT / "workflow")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, str(fault)], env=environment, **pipes) as holder:
        assert holder.stdout.readline() == b"held\n"
        for write in (lambda: run.save("study"), lambda: evaluated(output_dir="study")):
            with pytest.raises(SetupError, match="Another run is writing to study"):
                write()
        assert "Another run" in refusal_of(["report", "study"], capsys)
        holder.send_signal(signal.SIGKILL)
    run.save("study")


def test_a_drive_that_refuses_locks_is_named(inside, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", flock)
    with pytest.raises(SetupError, match="study cannot be locked for writing: No locks available"):
        evaluated(output_dir="study")


def test_a_dry_run_changes_nothing_not_even_what_is_damaged(finished):
    (file,) = finished.folder.glob("results/datasets/*.npz")
    file.write_bytes(b"cut")
    before = contents(finished.folder / "results")
    assert "is damaged" in finished.run("--dry-run", "--config", "n_splits=3")
    assert contents(finished.folder / "results") == before


def test_a_copy_without_our_list_of_names_is_still_a_run(finished):
    shutil.rmtree(finished.folder / "results/.smilebench")
    Folder(finished.folder / "results").check()
    assert {path.name for path in (finished.folder / "results").iterdir()} <= {
        Path(name).parts[0] for name in EVERYTHING
    }


def test_an_emptied_folder_is_no_longer_ours(inside):
    evaluated(output_dir="study")
    inside.call(["sh", "-c", "rm -r study/*"])
    inside.write("study/requirements.txt", "mine")
    with pytest.raises(SetupError, match=r"has requirements\.txt"):
        evaluated(output_dir="study")


def test_a_figure_that_the_run_did_not_draw_is_the_users(finished, inside):
    inside.write("results/figures/reproduction.png", "mine")
    with pytest.raises(SetupError, match=r"has figures/reproduction\.png"):
        smilebench.load("results").report("results")
