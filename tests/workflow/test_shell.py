"""Users' text reaches no shell as anything but text. Each name here would make a file PWN if it ran."""

import shutil
import signal
import subprocess
import time

import pytest
import yaml

from smilebench._files import PROJECT
from workflows import Workspace, counting

APOSTROPHE = "Bob's $(touch PWN)"
BOTH_QUOTES = """Bob's "best" `touch PWN` $(touch PWN); touch PWN \\ #"""

# Slurm's plugin puts the job's command between double quotes, in a shell of its own, and escapes nothing but those.
AS_SLURM_DOES = r"""
command=$(tail -n +3 "$1" | sed 's/"/\\"/g')
eval "sh -c \"$command\"" >> cluster.log 2>&1
echo $$
"""
AS_A_SCRIPT = 'sh "$1" >> cluster.log 2>&1; echo $$'


def on_a_cluster(workspace, submit):
    profile = {"executor": "cluster-generic", "cluster-generic-submit-cmd": "sh submit.sh", "jobs": 1}
    workspace.write("cluster/config.yaml", yaml.safe_dump(profile | {"seconds-between-status-checks": 1}))
    workspace.write("submit.sh", submit)
    return ["--profile", "cluster"]


def name_everything(workspace, text):
    (workspace.folder / "three.csv").rename(workspace.folder / f"{text}.csv")
    workspace.define(**{text: counting("a")})
    workspace.config |= {
        "datasets": [text],
        "dataset_definitions": {text: {"path": f"{text}.csv", "label": "y"}},
        "output_dir": text,
    }


@pytest.mark.parametrize(("text", "submit"), [(APOSTROPHE, AS_A_SCRIPT), (BOTH_QUOTES, AS_SLURM_DOES)], ids=["a", "b"])
def test_names_and_settings_stay_text_on_a_cluster(workspace, text, submit):
    name_everything(workspace, text)
    workspace.write(f"{text}.yaml", "seed: 1")
    given = [f"{text}.yaml", "--config", f"notice={text.removesuffix(' #')}", *on_a_cluster(workspace, submit)]
    workspace.run(*given, target=f"{text}/table1.md")
    assert workspace.column("status", output=text) == ["ok", "ok"]
    assert not list(workspace.folder.rglob("PWN"))


@pytest.mark.parametrize("profile", [[], ["--workflow-profile", "none"]], ids=["threads", "processes"])
def test_names_and_the_working_folder_stay_text_on_this_machine(tmp_path, profile):
    (tmp_path / BOTH_QUOTES).mkdir()
    workspace = Workspace(tmp_path / BOTH_QUOTES)
    name_everything(workspace, APOSTROPHE)
    shutil.copytree(PROJECT / "examples", workspace.folder / "examples")
    workspace.config["methods"].append(BOTH_QUOTES)
    workspace.config["method_definitions"][BOTH_QUOTES] = {"rule": "program.smk"}
    rule = workspace.read("examples/baselines/centroid.smk")
    workspace.write("program.smk", rule.replace('baseline("centroid")', f"baseline({BOTH_QUOTES!r})"))
    assert "rule fit:" in workspace.run("--dry-run")
    workspace.run("--config", f"notice={APOSTROPHE}", *profile)
    assert workspace.column("status", output=APOSTROPHE) == ["ok"] * 4
    assert "Nothing to be done" in workspace.run("--config", f"notice={APOSTROPHE}")
    assert not list(tmp_path.rglob("PWN"))


@pytest.mark.parametrize("text", [APOSTROPHE, "a'; touch PWN; '"])
def test_a_working_folder_that_a_clusters_shell_would_run_is_refused(tmp_path, text):
    (tmp_path / text).mkdir()
    workspace = Workspace(tmp_path / text)
    workspace.config["methods"] = ["majority"]
    workspace.save_config()
    output = workspace.smilebench("run", *on_a_cluster(workspace, AS_A_SCRIPT), succeeds=False)
    assert f"the path of the working folder, {workspace.folder}, to a shell" in output
    assert not list(tmp_path.rglob("PWN"))


def test_sigterm_ends_a_run_whose_cluster_never_answers(workspace):
    workspace.config["methods"] = ["majority"]
    command = workspace.command(*on_a_cluster(workspace, "touch submitted; echo $$"))
    with subprocess.Popen(command, cwd=workspace.folder, stderr=subprocess.PIPE, text=True) as run:
        try:
            while run.poll() is None and not (workspace.folder / "submitted").exists():
                time.sleep(0.1)
            run.send_signal(signal.SIGTERM)
            assert "Interrupted. The same command resumes the run." in run.communicate(timeout=120)[1]
        finally:
            run.kill()
    assert run.returncode == 1
