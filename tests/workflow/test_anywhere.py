"""The command line, installed copies, and a cluster executor."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest
import yaml

from smilebench._cli import main
from smilebench._paths import PROJECT
from workflows import copy_project, counting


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
    (packages / "smilebench/learners/__pycache__").write_text("")  # unwritable as a folder, even by root
    workspace.environment |= {"XDG_CACHE_HOME": str(folder / "cache"), "HOME": str(folder), "PYTHONPATH": ""}
    workspace.environment.pop("NUMBA_CACHE_DIR", None)
    command = folder / "bin/smilebench"

    demo = [command, "run", "--preset", "demo", "--cores", "2", "--config", "methods=[nca]", "controls=[]"]
    assert "| WDBC" in workspace.call([*demo, "datasets=[sklearn_wdbc]"])
    assert (workspace.folder / "results/demo/report.html").exists()
    compiled = {path: path.stat().st_mtime_ns for path in folder.glob("cache/numba/**/*.nbc")}
    assert compiled

    output = workspace.call([command, "compare", "three.csv", "--label", "Y", "--methods", "nca", "--controls", ""])
    assert "80 rows" in output
    assert workspace.column("status", output="results/compare") == ["ok"] * 10
    assert compiled == {path: path.stat().st_mtime_ns for path in folder.glob("cache/numba/**/*.nbc")}


def test_settings_come_in_layers_and_the_table_is_printed_when_nothing_is_to_do(workspace):
    workspace.define(a=counting("a"))
    workspace.write("config.yaml", yaml.safe_dump(workspace.config | {"seed": 7, "cv_folds": 5}))
    arguments = ["run", "tabulate", "--preset", "smoke", "--config", "datasets=[three]"]
    workspace.smilebench(*arguments)
    output = workspace.smilebench(*arguments)
    assert "Nothing to be done" in output
    assert "| three" in output
    assert "seed is 7" in output
    assert "cv_folds is 3" in output


def test_compare_gives_a_spreadsheets_file_the_scores_of_a_clean_one(workspace):
    clean = (PROJECT / "examples/plants.csv").read_text()
    saved = "Plants of the survey\n\n" + clean.replace(",", ";").replace(".", ",")
    (workspace.folder / "=50% & more_|<b>.csv").write_bytes(saved.replace("\n", "\r\n").encode("utf-16"))
    options = ["--label", "species", "--drop", "id", "--methods", "knn5", "--controls", "", "--splits", "2"]
    workspace.smilebench("compare", PROJECT / "examples/plants.csv", *options, "--output-dir", "clean")
    workspace.smilebench("compare", "=50% & more_|<b>.csv", *options, "--output-dir", "as saved")
    assert workspace.column("accuracy", output="as saved") == workspace.column("accuracy", output="clean")
    assert workspace.column("dataset", output="as saved")[0] == "'=50% & more_|<b>.csv"
    assert "more_|&lt;b&gt;" in workspace.read("as saved/report.html")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--preset", "dmeo"], "Did you mean 'demo'?"),
        (["compare", "three.csv", "--label", "outcome"], "outcome"),
        (["compare", "absent.csv", "--label", "y"], "absent.csv"),
    ],
)
def test_the_command_line_refuses_with_a_message(inside, capsys, arguments, message):
    assert main(arguments) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("command", ["run", "compare"])
def test_help_has_an_example(capsys, command):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert f"\n  smilebench {command} " in capsys.readouterr().out


SUBMIT = """#!/bin/sh
echo "$1 $2 $3 $4" >> submitted.txt
env -u SMILEBENCH_MANIFEST sh "$5" >> cluster.log 2>&1
echo $$
"""


def test_a_cluster_executor_gets_each_jobs_resources(workspace):
    workspace.define(a=counting("a"))
    workspace.write("submit", SUBMIT)
    os.chmod(workspace.folder / "submit", 0o755)
    submit = "./submit {rule} {threads} {resources.mem_mb} {resources.runtime}"
    cluster = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", submit, "--jobs", "2"]
    workspace.run(*cluster, "--seconds-between-status-checks", "1")
    assert workspace.read("submitted.txt").splitlines() == ["read 1 4000 20", "fit 1 2000 30"]
    assert workspace.column("status") == ["ok", "ok"]
