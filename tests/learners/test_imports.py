"""What importing a learner loads. One fresh process serves every test, since scikit-learn takes seconds to import."""

import json
import os
import subprocess
import sys

import pytest

KERNELS = {
    "GMML": [],
    "ProtoNN": [],
    "RFM": [],
    "SMILE": ["smile"],
    "RVML": ["rvml"],
    "DMLMJ": ["dmlmj", "neighbors"],
    "DMPL": ["dmpl", "neighbors"],
    "SNC": ["neighbors", "snc"],
    "R2LML": ["neighbors", "r2lml", "r2lml_search"],
}
PROGRAM = f"""
import importlib, json, sys
from smilebench.learners import *
found = {{"modules": list(sys.modules), "kernels": {{}}}}
for name in {list(KERNELS)}:
    for module in [module for module in sys.modules if module.startswith("smilebench")]:
        del sys.modules[module]
    getattr(importlib.import_module("smilebench.learners"), name)
    from smilebench.learners.kernels.compile import kernel
    found["kernels"][name] = sorted({{imported.__module__.rpartition(".")[2] for imported in kernel._imported}})
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def loaded():
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment))


def test_a_learner_imports_only_its_own_kernels(loaded):
    assert loaded["kernels"] == KERNELS


def test_importing_learners_leaves_the_workflow_out(loaded):
    assert {"snakemake", "matplotlib"}.isdisjoint(loaded["modules"])


def test_metric_learn_is_not_imported(loaded):
    assert "smilebench.learners._itml" in loaded["modules"]
    assert "metric_learn" not in loaded["modules"]
