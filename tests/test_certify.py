"""`make certify`, on a copy of the project and with a small sample."""

import re

import pytest

import smilebench
from certify import certify
from smilebench._files import PROJECT
from stages import run_stages
from workflows import COUNTING

SAMPLE = {
    "name": "a small run",
    "target": "tabulate",
    "config": {"datasets": ["sklearn_wdbc"], "methods": ["gmml"], "controls": [], "n_splits": 1, "cv_folds": 2},
}


@pytest.fixture
def edited(inside):
    """A finished run of two learners and a user's method that imports one, and a copy of the project to edit."""
    inside.write("own.py", "from smilebench.learners import GMML\n" + COUNTING)
    inside.define(gmml={"extends": "gmml"}, own={"estimator": "own.Counting"}, majority={"extends": "majority"})
    inside.config["n_splits"] = 1
    inside.save_config()
    run_stages(inside)
    inside.use_own_copy_of_the_project()
    return inside


def replace_in(workspace, name, old, new):
    file = workspace.project / "workflow" / "smilebench" / name
    assert old in file.read_text(encoding="utf-8")
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def refitted(workspace):
    printed = workspace.smilebench("plan")
    assert "3 cells" in printed
    return re.findall(r"^  (\w+):", printed, re.MULTILINE)


def test_an_edit_refits_until_it_is_certified(edited, tmp_path_factory):
    replace_in(edited, "learners/_gmml.py", "import numpy as np\n", "import numpy as np\nimport math\n")
    assert refitted(edited) == ["gmml", "own"]
    evaluation = edited.project / "workflow/smilebench/evaluation"
    (evaluation / "costs.py").rename(evaluation / "prices.py")
    for name in ("solve.py", "program.py"):
        replace_in(edited, f"evaluation/{name}", "evaluation.costs", "evaluation.prices")
    assert refitted(edited) == ["gmml", "own", "majority"]
    assert certify(PROJECT, edited.project, [SAMPLE], tmp_path_factory.mktemp("fits")) == []
    assert refitted(edited) == []


def test_an_edit_that_changes_a_result_gets_no_certificate(edited, tmp_path_factory):
    table = (edited.project / "data/certified.json").read_bytes()
    replace_in(edited, "evaluation/model.py", "vote(labels[nearest[:, :k]])", "vote(labels[nearest[:, :1]])")
    (refusal,) = certify(PROJECT, edited.project, [SAMPLE], tmp_path_factory.mktemp("fits"))
    assert re.match("a small run: gmml on sklearn_wdbc, split-0 differs in .*trials", refusal)
    assert (edited.project / "data/certified.json").read_bytes() == table
    assert refitted(edited) == ["gmml", "own", "majority"]
    assert smilebench.load("results").scores["status"].eq("ok").all()
