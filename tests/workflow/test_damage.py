"""Stored files that are lost or damaged, and a disk that fills."""

import json
import shutil
import subprocess

import pytest

from workflows import COUNTING


def cut(path):
    path.write_bytes(path.read_bytes()[:-200])


def test_a_cut_scores_file_is_made_again_from_the_cells(finished):
    scores, table = finished.read("results/scores.csv"), finished.read("results/table1.md")
    finished.write("results/scores.csv", "".join(scores.splitlines(keepends=True)[:-1]))
    assert "splits) done" not in finished.smilebench("run", "tabulate")
    assert (finished.read("results/scores.csv"), finished.read("results/table1.md")) == (scores, table)


def test_damaged_data_is_made_again_even_if_the_tables_stand(finished):
    files = [*finished.folder.glob("results/datasets/*.npz"), *finished.folder.glob("results/splits/*.npz")]
    sizes = [file.stat().st_size for file in files]
    for file in files:
        cut(file)
    output = finished.smilebench("run", "tabulate")
    assert output.count(".npz is damaged. It is made again.\n") == 2
    assert [file.stat().st_size for file in files] == sizes
    assert "splits) done" not in output


def test_damaged_records_get_a_line_each_and_are_fitted_again(finished):
    accuracies = finished.column("accuracy")
    bare, short, listed, whole = sorted(finished.folder.glob("results/cells/three/*/split-?.json"))
    bare.write_text(json.dumps({"format_version": 2}))
    cut(short)
    listed.write_text("[]")
    written = whole.stat().st_mtime_ns
    output = finished.run(cores=1)
    assert "split-0.json is damaged: it lacks split. It is made again.\n" in output
    assert output.count(" is damaged") == 3
    assert "Traceback" not in output
    assert "2 of 2 cells (3 of 3 splits) done" in output
    assert finished.column("accuracy") == accuracies
    assert whole.stat().st_mtime_ns == written


@pytest.mark.parametrize("target", ["all", "tabulate", "write_report", "results/controls.csv"])
def test_a_deleted_cell_is_due_under_every_target(finished, target):
    shutil.rmtree(next(finished.folder.glob("results/cells/three/majority-*")))
    output = finished.run("--dry-run", target=target, cores=1)
    assert output.count("rule fit:") == output.count("rule tabulate:") == 1


FILLING = """

class Filling(Counting):
    def fit(self, X, y):
        with open("/dev/full", "w") as file:
            file.write("a checkpoint")
"""


def test_a_method_that_finds_the_disk_full_is_not_blamed(finished):
    finished.write("filling.py", COUNTING + FILLING)
    finished.define(a={"estimator": "filling.Filling"})
    finished.save_config()
    output = finished.smilebench("run", succeeds=False)
    assert "a on three: OSError: [Errno 28]" in output
    assert "The disk is full" in output
    assert "Traceback" not in output
    assert not list(finished.folder.glob("results/cells/three/a-*/*.json"))


# The working folder moves to a small disk that only this shell sees. It has no room, then a little, then enough.
ON_A_SMALL_DISK = """
mount -t tmpfs -o size=20m none disk && cp -a config.yaml three.csv results disk && cd disk || exit
head -c 120k /dev/zero > little
cat /dev/zero > much 2> /dev/null
for file in little much; do "$@"; echo "Status $?"; rm $file; done
"$@" && cp results/scores.csv ..
"""


def test_a_full_disk_gives_a_line_and_the_run_resumes(finished):
    private = ["unshare", "--map-root-user", "--mount"]
    (finished.folder / "disk").mkdir()
    trial = [*private, "mount", "-t", "tmpfs", "none", finished.folder / "disk"]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True, check=False).returncode:
        pytest.skip("this user may not mount a small disk")
    command = finished.smilebench_command("run", "tabulate", "--cores", "1", "--config", "n_splits=20")
    no_room, little_room, _ = finished.call([*private, "sh", "-c", ON_A_SMALL_DISK, "sh", *command]).split("Status 1")
    for output in (no_room, little_room):
        assert "The disk is full" in output
        assert "Traceback" not in output
        assert len(output.splitlines()) < 10
    assert finished.column("status", output=".") == ["ok"] * 40
