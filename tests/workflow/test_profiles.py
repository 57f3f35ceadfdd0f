"""Snakemake's profiles, and a cluster executor."""

import sys
from argparse import Namespace

import pytest
import snakemake.cli
import yaml

from smilebench._files import PROJECT
from smilebench.cli.arguments import parser
from smilebench.cli.run import request_of
from smilebench.pipeline.snakemake.launch import in_full, with_our_profiles
from workflows import counting

# As on another machine, the job has only the variables that its script sets.
SUBMIT = """
echo "$1 $2 $3 $4" >> submitted.txt
env -u SMILEBENCH_PLAN sh "$5" >> cluster.log 2>&1
echo $$
"""


@pytest.mark.parametrize("words", [["--profile", "slurm"], ["--profile=slurm"]])
def test_our_slurm_profile_stands_in_only_where_the_user_has_none(inside, monkeypatch, words):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(inside.folder / "home"))
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(inside.folder / "site"))
    assert with_our_profiles(words) == ["--profile", str(PROJECT / "workflow/profiles/slurm")]
    inside.write("home/snakemake/slurm/config.yaml", "jobs: 3")
    assert with_our_profiles(words) == ["--profile", "slurm"]


def test_the_working_folders_default_profile_keeps_its_say_and_ours(inside):
    inside.write("profiles/default/config.yaml", "cores: 77\nconfig: {seed: 1}")
    options = parser().parse_args(["plan", "--config", "methods=[majority]", "retry_failed=true"])
    request = request_of(Namespace(**vars(options), words=[], for_snakemake=[]))
    assert (request.plan.config.seed, request.plan.config.retry_failed) == (1, True)
    _, given = snakemake.cli.parse_args(request.words)
    assert given.cores == 77
    assert given.nolock
    assert given.rerun_incomplete


def test_a_profile_without_cores_gets_all(inside):
    inside.write("mine/config.yaml", "keep-going: true")
    assert in_full(["--profile", "mine"])[0][-2:] == ["--cores", "all"]


@pytest.mark.skipif(sys.platform != "linux", reason="the user's profiles lie elsewhere")
def test_the_users_own_slurm_profile_submits_each_job_with_its_resources(workspace):
    workspace.define(a=counting("a"))
    workspace.save_config()
    workspace.write("submit.sh", SUBMIT)
    profile = {
        "executor": "cluster-generic",
        "cluster-generic-submit-cmd": "sh submit.sh {rule} {threads} {resources.mem_mb} {resources.runtime}",
        "jobs": 2,
        "seconds-between-status-checks": 1,
    }
    workspace.write("home/snakemake/slurm/config.yaml", yaml.safe_dump(profile))
    workspace.environment["XDG_CONFIG_HOME"] = str(workspace.folder / "home")
    output = workspace.smilebench("run", "tabulate", "--profile=slurm")
    assert workspace.read("submitted.txt").splitlines() == ["read 1 4000 20", "split 1 2000 10", "fit 1 2000 30"]
    assert workspace.column("status") == ["ok", "ok"]
    assert "1 of 1 cells (2 of 2 splits) done" in output


# As on a node, the job cannot see the temporary folder of the machine that submits it. sbatch --wrap quotes like this.
SUBMIT_ELSEWHERE = """
grep -q "$TMPDIR/tmp" "$1" && echo "The job names a temporary folder." >> faults.txt
sh -c "$(tail -n +3 "$1")" >> cluster.log 2>&1
echo $$
"""


def test_on_a_cluster_compare_and_verify_work_and_an_apostrophe_survives(workspace, tmp_path_factory):
    profile = {"executor": "cluster-generic", "cluster-generic-submit-cmd": "sh submit.sh", "jobs": 1}
    workspace.write("cluster/config.yaml", yaml.safe_dump(profile | {"seconds-between-status-checks": 1}))
    workspace.write("submit.sh", SUBMIT_ELSEWHERE)
    workspace.environment |= {"SNAKEMAKE_PROFILE": "cluster", "TMPDIR": str(tmp_path_factory.mktemp("login"))}
    workspace.smilebench("compare", "three.csv", "--label", "y", "--methods", "majority", "--controls", "")
    assert "All 1 splits" in workspace.smilebench("verify", "results/compare", "--splits", "1")
    workspace.config["methods"] = ["majority"]
    notice = """it's "$HOME" now"""
    workspace.run("--config", f"notice={notice}", "output_dir=results/compare", "datasets=[four]", target="data")
    assert len(list(workspace.folder.glob("results/compare/datasets/four-*"))) == 1
    assert not (workspace.folder / "faults.txt").exists()
