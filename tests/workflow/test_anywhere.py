"""Installed copies."""

import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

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

    demo = [command, "run", "--preset", "demo", "--cores", "1", "--config", "methods=[knn1]", "controls=[]"]
    assert "| WDBC" in workspace.call([*demo, "datasets=[sklearn_wdbc]", "--printshellcmds"])
    assert (workspace.folder / "results/demo/report.html").exists()
    assert str(packages / "smilebench/_project/workflow/job.py") in workspace.read("results/demo/logs/snakemake.log")
    compiled = {path: path.stat().st_mtime_ns for path in folder.glob("cache/numba/**/*.nbc")}
    assert compiled

    output = workspace.call([command, "compare", "three.csv", "--label", "Y", "--methods", "knn1", "--controls", ""])
    assert "80 rows" in output
    assert workspace.column("status", output="results/compare") == ["ok"] * 10
    assert compiled == {path: path.stat().st_mtime_ns for path in folder.glob("cache/numba/**/*.nbc")}
