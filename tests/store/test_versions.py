"""Declared versions, and the list of hashes that tells a user's edit from a released file."""

import re
import subprocess
import sys

import pytest
import yaml

from hashes import hashes_text
from smilebench.config.methods import catalogue
from smilebench.store.versions import RELEASED, estimator_versions
from stages import run_stages

METHODS = ["gmml", "knn1", "majority"]


def test_the_list_of_hashes_is_of_todays_files():
    assert RELEASED.read_text(encoding="utf-8") == hashes_text(), "Run `make hashes`."


def test_methods_that_share_an_estimator_share_its_version():
    for entry in catalogue()["methods"].values():
        assert entry["version"] == estimator_versions()[entry["estimator"]]


class Copy:
    """A copy of the project to edit, beside a finished run of the project itself."""

    def __init__(self, workspace):
        workspace.config |= {"methods": METHODS, "n_splits": 1}
        run_stages(workspace)
        workspace.use_own_copy_of_the_project()
        self.workspace, self.project = workspace, workspace.project

    def edit(self, name, old="", new="\nX = 1\n"):
        """Returns the text that it had."""
        path = self.project / "workflow" / "smilebench" / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new) if old else text + new, encoding="utf-8")
        return text

    def due(self, *overrides):
        """The methods that a run would fit, with the reasons."""
        printed = self.workspace.smilebench("plan", "--configfile", "results/run.yaml", *overrides)
        assert "3 cells" in printed
        return dict(re.findall(r"^  (\w+): .*because (.*)\.$", printed, re.MULTILINE))

    def not_reused(self):
        return list(self.due("--config", "reuse=results", "output_dir=other"))

    def release(self):
        """As `make hashes` does."""
        tool = RELEASED.parents[1] / "tools" / "hashes.py"
        subprocess.run([sys.executable, tool], env=self.workspace.environment, check=True)


@pytest.fixture
def copy(inside):
    return Copy(inside)


def test_a_users_edit_refits_what_it_can_touch(copy):
    for name, addition, refitted in [
        ("learners/_gmml.py", "\n# A remark\n", []),
        ("reporting/text.py", "X = 1\n", []),
        ("learners/_nca.py", "X = 1\n", []),
        ("learners/_gmml.py", "X = 1\n", ["gmml"]),
        ("learners/_shared/base.py", "X = 1\n", ["gmml"]),
        ("learners/kernels/neighbors.py", "X = 1\n", METHODS),
        ("datasets/splits.py", "X = 1\n", METHODS),
        ("config/methods.py", "X = 1\n", METHODS),
    ]:
        text = copy.edit(name, new=addition)
        assert list(copy.due()) == refitted, name
        (copy.project / "workflow" / "smilebench" / name).write_text(text, encoding="utf-8")


def test_a_users_edit_to_a_learner_or_to_the_pipeline_stops_reuse(copy):
    assert copy.not_reused() == []
    copy.edit("learners/_gmml.py")
    assert copy.not_reused() == ["gmml"]
    copy.edit(
        "pipeline/fitting.py",
        "plan.methods[cell.method].settings",
        "replace(plan.methods[cell.method].settings, sample=20)",
    )
    assert copy.not_reused() == METHODS
    assert copy.due() == dict.fromkeys(METHODS, "the pipeline's code differs")


def test_rewording_and_renaming_need_no_run_and_a_raised_version_does(copy):
    copy.edit("metrics.py", "The share of test rows that are right", "How many test rows are right")
    copy.edit("evaluation/tuning.py", "Candidate", "Contestant")
    copy.edit("learners/_gmml.py")
    assert list(copy.due()) == METHODS
    copy.release()
    assert (copy.due(), copy.not_reused()) == ({}, [])

    file = copy.project / "data" / "methods.yaml"
    raised = yaml.safe_load(file.read_text(encoding="utf-8"))
    version = raised["methods"]["gmml"]["version"]
    raised["methods"]["gmml"]["version"] += 1
    file.write_text(yaml.safe_dump(raised), encoding="utf-8")
    assert copy.due() == {"gmml": f"its version is {version + 1} here and {version} there"}
    assert copy.not_reused() == ["gmml"]

    copy.edit("store/versions.py", "PIPELINE_VERSION = ", "PIPELINE_VERSION = 1 + ")
    copy.release()
    assert copy.not_reused() == METHODS
