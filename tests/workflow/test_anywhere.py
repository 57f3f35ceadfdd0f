"""Installed copies."""

import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

import smilebench
from smilebench._files import PROJECT
from workflows import copy_project


def build_wheel(source, folder):
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--wheel-dir", folder, source], check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return copy_project(tmp_path_factory.mktemp("source") / "project")


def test_a_git_url_gives_the_same_files_as_the_folder(source, tmp_path):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "test"]):
        subprocess.run([*git, *command], cwd=source, check=True)
    wheels = build_wheel(source, tmp_path / "folder"), build_wheel(f"git+{source.as_uri()}", tmp_path / "git")
    by_folder, by_git = ({item.filename: item.CRC for item in zipfile.ZipFile(wheel).infolist()} for wheel in wheels)
    assert by_folder == by_git
    assert "smilebench/_project/Snakefile" in by_git


def test_the_wheel_runs_outside_the_checkout_without_writing_to_itself(source, workspace, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    venv.create(folder)
    (packages,) = folder.glob("lib/*/site-packages")
    install = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--quiet", "--no-compile"]
    subprocess.run([*install, "--no-deps", "--no-index", build_wheel(source, folder / "dist")], check=True)
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    for name in ("learners", "learners/kernels"):
        (packages / "smilebench" / name / "__pycache__").write_text("")  # unwritable as a folder, even by root
    workspace.environment |= {"XDG_CACHE_HOME": str(folder / "cache"), "HOME": str(folder), "PYTHONPATH": ""}
    workspace.environment.pop("NUMBA_CACHE_DIR", None)
    command = folder / "bin/smilebench"

    demo = [command, "run", "tabulate", "--preset", "demo", "--cores", "1", "--printshellcmds", "--config"]
    assert "| WDBC" in workspace.call([*demo, "methods=[knn1]", "controls=[]", "datasets=[sklearn_wdbc]"])
    assert str(packages / "smilebench/_project/workflow/job.py") in workspace.read("results/demo/logs/snakemake.log")
    reusing = [command, "plan", "--config", "reuse=published", "datasets=[heart]"]
    assert "160 reused, 0 to fit" in workspace.call(reusing)
    compiled = {path: path.stat().st_mtime_ns for path in folder.glob("cache/numba/**/*.nbc")}
    assert compiled

    # A table as a spreadsheet saves it, under an awkward name, gets the scores of the clean one.
    plants, name = PROJECT / "examples/plants.csv", "=50% & more_|<b>.csv"
    saved = "Plants of the survey\n\n" + plants.read_text().replace(",", ";").replace(".", ",")
    (workspace.folder / name).write_bytes(saved.replace("\n", "\r\n").encode("utf-16"))
    options = ["--label", "Species", "--drop", "id", "--methods", "knn1", "--controls", "", "--cores", "1"]
    assert "120 rows" in workspace.call([command, "compare", name, *options, "--output-dir", "as saved"])
    table = {"clean": {"path": str(plants), "label": "species", "drop": ["id"]}}
    clean = smilebench.evaluate(["knn1"], table)
    assert list(map(float, workspace.column("accuracy", output="as saved"))) == clean.scores["accuracy"].tolist()
    assert workspace.column("dataset", output="as saved")[0] == f"'{name}"
    assert "more_|&lt;b&gt;" in workspace.read("as saved/report.html")
    assert compiled == {path: path.stat().st_mtime_ns for path in folder.glob("cache/numba/**/*.nbc")}
