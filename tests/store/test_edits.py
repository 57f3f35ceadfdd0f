"""A file that the user has changed is moved aside before anything replaces or deletes it."""

import shutil
from pathlib import Path

import pytest

import smilebench
from smilebench.cli import main
from smilebench.store.folder import PAGE, RUN_FILES, SWEEP, TABLES, VIEWS
from stages import run_stages
from workflows import COUNTING

THREE = {"three": {"path": "three.csv", "label": "y"}}


def evaluated(method="majority", **settings):
    return smilebench.evaluate([method], THREE, n_splits=2, **settings)


def edit(folder, names):
    """Adds a line end to those that exist, which leaves a run readable. Returns the copies to expect."""
    copies = {}
    for path in filter(Path.exists, (Path(folder, name) for name in names)):
        path.write_bytes(path.read_bytes() + b"\n")
        copies[path.with_suffix(f".edited{path.suffix}")] = path.read_bytes()
    assert copies
    return copies


def kept(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*.edited*")}


def test_the_workflow_keeps_every_edited_file_and_says_so(finished, inside):
    table, copies = finished.read("results/table1.tex"), edit("results", [*RUN_FILES, *VIEWS])
    printed = finished.smilebench("run", "--cores", "1")
    assert kept("results") == copies
    assert "results/table1.tex was changed after smilebench wrote it, and is kept as table1.edited.tex." in printed
    assert printed.count("is kept as") == len(copies)
    assert finished.read("results/table1.tex") == table
    Path("results/figures/ranking.edited.pdf").unlink()
    assert "Nothing to be done" in finished.run(target="all")


EDITING = """

class Editing(Counting):
    def fit(self, X, y):
        with open("results/table1.tex", "w") as file:
            file.write("mine")
        return super().fit(X, y)
"""


def test_an_edit_made_while_the_workflow_runs_is_kept_and_no_other_file(finished, inside):
    finished.write("editing.py", COUNTING + EDITING)
    finished.define(a={"estimator": "editing.Editing"})
    finished.config["focus"] = "a"
    finished.run(cores=1)
    assert kept("results") == {Path("results/table1.edited.tex"): b"mine"}


def test_snakemakes_delete_all_output_keeps_an_edit_but_a_dry_run_moves_nothing(finished, inside):
    copies = edit("results", ["table1.tex"])
    finished.run("--dry-run")
    assert not kept("results")
    finished.run("--delete-all-output")
    assert kept("results") == copies
    assert not Path("results/table1.md").exists()


@pytest.mark.parametrize(
    ("write", "names"),
    [
        (lambda: evaluated("knn1", output_dir="results"), [*RUN_FILES, *VIEWS]),
        (lambda: evaluated("knn1").save("results"), [*RUN_FILES, *VIEWS]),
        (lambda: smilebench.load("results").report("results"), VIEWS),
        (lambda: main(["report", "results"]), VIEWS),
    ],
    ids=["evaluate", "save", "report", "command"],
)
def test_every_other_writer_keeps_the_edits_of_what_it_replaces(finished, inside, capsys, write, names):
    edit("results", ["run.yaml"])  # which a report does not replace
    copies = edit("results", names)
    write()
    assert kept("results") == copies
    assert capsys.readouterr().err.count("is kept as") == len(copies)


def test_what_one_writer_wrote_is_no_edit_to_the_next(finished, inside):
    assert main(["report", "results", "--focus", "nearest_centroid"]) == 0
    run_stages(inside, n_splits=3)
    evaluated(output_dir="results", sweep={"seed": [0, 1]})
    evaluated("knn1").save("results")
    assert not kept("results")


def test_an_earlier_copy_is_never_replaced_also_in_a_folder_of_tables_alone(inside):
    run = evaluated()
    for text in ("first", "second", None):
        run.report("paper")
        if text:
            inside.write("paper/table1.tex", text)
    assert kept("paper") == {Path("paper/table1.edited.tex"): b"first", Path("paper/table1.edited-2.tex"): b"second"}


@pytest.mark.parametrize("settings", [{"sweep": {"seed": [2]}}, {}], ids=["replaced", "deleted"])
def test_an_edited_sweep_is_kept(inside, settings):
    evaluated(output_dir="study", sweep={"seed": [0, 1]})
    copies = edit("study", SWEEP)
    evaluated(output_dir="study", **settings)
    assert kept("study") == copies


def test_a_copy_without_hidden_files_has_the_hashes_of_its_stamps(finished, inside):
    shutil.rmtree("results/.smilebench")
    copies = edit("results", [TABLES[0], PAGE[0]])
    evaluated(output_dir="results")
    assert kept("results") == copies


@pytest.mark.parametrize("release", [2, 3])
def test_an_earlier_releases_folder_has_the_hashes_of_its_seals(inside, release):
    shutil.copytree(Path(__file__).parents[1] / f"release{release}" / "results", "study")
    copies = edit("study", ["table1.md"])
    evaluated(output_dir="study")
    assert kept("study") == copies


def test_an_earlier_releases_file_without_a_hash_is_kept_once(inside, capsys):
    shutil.copytree(Path(__file__).parents[1] / "release3" / "results", "study")
    shutil.rmtree("study/seals")  # as after `evaluate`
    scores = Path("study/scores.csv").read_bytes()
    for method in ("majority", "knn1"):
        evaluated(method, output_dir="study")
    assert kept("study")[Path("study/scores.edited.csv")] == scores
    assert capsys.readouterr().err.count("study/scores.csv may hold changes of yours") == 1
