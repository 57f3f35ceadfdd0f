"""What each kind of change refits: the table in docs/reruns.md."""

import importlib.metadata
import os
import sys

import pytest

import smilebench
from smilebench.store import code
from stages import due, plan_of, run_stages
from workflows import COUNTING, counting

BOTH = [0, 1]
TUNED = {"extends": "knn1", "neighbors": [1, 3]}


@pytest.fixture
def stored(inside):
    """A finished run of a tuned method and a plain one."""
    inside.define(tuned=TUNED, plain={"extends": "majority"})
    inside.config["datasets"] = ["three", "four"]
    run_stages(inside)
    return inside


def everywhere(*methods, splits=BOTH):
    return {f"{method}@{dataset}": splits for method in methods for dataset in ("three", "four")}


def with_plain(**definition):
    return {"method_definitions": {"plain": {"extends": "majority", **definition}}}


def test_more_or_fewer_splits_fit_only_the_new_ones(stored):
    assert due(stored) == due(stored, n_splits=1) == {}
    assert due(stored, n_splits=3) == everywhere("tuned", "plain", splits=[2])
    before = smilebench.load("results").scores
    run_stages(stored, n_splits=3)
    assert smilebench.load("results").scores.query("split < 2").reset_index(drop=True).equals(before)


def test_wording_order_and_focus_fit_nothing(stored):
    reworded = {"tuned": TUNED | {"neighbors": [3, 1], "title": "Mine", "notes": ["Good."]}}
    orders = {"methods": ["plain", "tuned"], "datasets": ["four", "three"]}
    assert due(stored, method_definitions=reworded, focus="tuned", **orders) == {}


@pytest.mark.parametrize(("library", "refits"), [("pandas", False), ("matplotlib", False), ("numpy", True)])
def test_a_new_pandas_or_matplotlib_fits_nothing_and_a_new_numpy_all(stored, monkeypatch, library, refits):
    def version(name, real=importlib.metadata.version):
        return "99" if name == library else real(name)

    monkeypatch.setattr(importlib.metadata, "version", version)
    monkeypatch.setattr(code, "_version", version)
    assert plan_of(stored).versions[library] == "99"
    assert due(stored) == (everywhere("tuned", "plain") if refits else {})


@pytest.mark.parametrize(
    ("change", "methods"),
    [
        ({"seed": 1}, ["tuned", "plain"]),
        ({"train_fraction": 0.5}, ["tuned", "plain"]),
        ({"stratify": True}, ["tuned", "plain"]),
        ({"preprocessing": []}, ["tuned", "plain"]),
        ({"cv_folds": 3}, ["tuned"]),
        ({"neighbors": 3}, ["tuned"]),
        ({"refit": ["plain"]}, ["plain"]),
        (with_plain(params={"strategy": "uniform"}), ["plain"]),
    ],
)
def test_a_setting_refits_what_it_touches(stored, change, methods):
    assert due(stored, **change) == everywhere(*methods)


def test_new_data_refits_its_own_cells(stored):
    stored.write_data("four", 4, seed=1)
    assert due(stored) == {"tuned@four": BOTH, "plain@four": BOTH}
    assert "its data differs" in plan_of(stored).cells[-1].due[0]


def test_limits_touch_only_the_splits_that_were_or_now_are_skipped(stored):
    narrow = with_plain(limits={"features": 3})
    assert due(stored, **narrow) == {}
    run_stages(stored, **narrow)
    assert stored.column("status", "plain") == ["ok", "ok", "skipped", "skipped"]
    assert due(stored) == {}  # the results were kept
    run_stages(stored, seed=1, **narrow)
    assert due(stored, seed=1) == {"plain@four": BOTH}


def test_a_time_limit_touches_only_the_splits_that_timed_out(inside):
    inside.write("stalling.py", "import time\n" + COUNTING.replace("with open", "time.sleep(600)\n        with open"))

    def limited(seconds):
        return {"stalls": counting("", "stalling") | {"time_limit": seconds}, "quick": TUNED | {"time_limit": 600}}

    inside.define(**limited(0.1))
    run_stages(inside)
    assert inside.column("status") == ["timeout", "timeout", "ok", "ok"]
    assert due(inside) == {}
    assert due(inside, method_definitions=limited(5) | {"quick": TUNED | {"time_limit": 900}}) == {"stalls@three": BOTH}


def test_a_definition_given_again_replaces_the_earlier_one(inside):
    inside.define(mine={"estimator": "sklearn.svm.SVC", "params": {"C": 2}})
    plan = plan_of(inside, method_definitions={"mine": {"estimator": "sklearn.naive_bayes.GaussianNB"}})
    assert plan.methods["mine"].settings.params == {}


def install(workspace, name, version, **modules):
    """As pip would, into a folder that only this test has on its path."""
    site = "env/site-packages"
    for module, text in modules.items():
        workspace.write(f"{site}/{name}/{module}.py", text)
    workspace.write(f"{site}/{name}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    workspace.write(f"{site}/{name}.dist-info/top_level.txt", name)


def test_whatever_a_method_loads_refits_that_method(inside, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(inside.folder / "env/site-packages"), *sys.path]))
    monkeypatch.syspath_prepend(inside.folder / "env/site-packages")
    install(inside, "theirs", "1.0", __init__="", model="from theirs import helper\n" + COUNTING, helper="X = 1")
    install(inside, "support", "1.0", __init__="")
    inside.write("elsewhere/far.py", "X = 1")
    inside.write("by_path.py", "import sys\nsys.path.insert(0, 'elsewhere')\nimport far\n" + COUNTING)
    inside.write("late.py", COUNTING.replace("with open", "__import__('la' + 'zy')\n        with open"))
    inside.write("lazy.py", "X = 1")
    inside.write("supported.py", "import support\n" + COUNTING)
    modules = {"installed": "theirs.model", "by_path": "by_path", "late": "late", "supported": "supported"}
    inside.define(**{name: counting(name, module) for name, module in modules.items()}, local=counting("local"))
    run_stages(inside)
    assert smilebench.load("results").provenance.versions["support"] == "1.0"

    for file in ("env/site-packages/theirs/helper.py", "elsewhere/far.py", "lazy.py"):
        inside.write(file, '"""Reworded."""\nX = 1  # one')
    assert due(inside) == {}
    install(inside, "theirs", "1.0", helper="X = 2")
    inside.write("elsewhere/far.py", "X = 2")
    assert due(inside).keys() == {"installed@three", "by_path@three"}
    install(inside, "support", "2.0")
    inside.write("lazy.py", "X = 2")
    reasons = {cell.method: cell.due.get(0) for cell in plan_of(inside).cells}
    assert reasons["supported"] == "the version of support differs"
    assert reasons["late"] == "lazy.py differs"
    assert reasons["local"] is None


def test_two_methods_may_each_have_a_utils(inside):
    prelude = "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\nimport utils\n"
    for name in ("first", "second"):
        inside.write(f"{name}/utils.py", f"TAG = {name!r}")
        inside.write(f"{name}/method.py", prelude + COUNTING.replace("{self.tag}", "{utils.TAG}"))
    inside.define(first=counting("", "first.method"), second=counting("", "second.method"))
    run_stages(inside, n_splits=1)
    assert inside.fits() == ["first:3", "second:3"]
    inside.write("second/utils.py", "TAG = 'other'")
    assert due(inside, n_splits=1) == {"second@three": [0]}


def test_a_result_that_a_lower_time_limit_made_na_is_retried(stored):
    hasty = with_plain(time_limit=1e-9)
    assert due(stored, **hasty) == {}
    assert due(stored, retry_failed=True, **hasty) == everywhere("plain")


def test_a_file_that_a_method_reads_refits_that_method(inside):
    reads = "open('weights.json').close()\n        with suppress(OSError): open('optional.json').close()\n        "
    inside.write("reading.py", "from contextlib import suppress\n" + COUNTING.replace("with open", reads + "with open"))
    inside.write("weights.json", "[1]")
    inside.define(reading=counting("reading", "reading"), local=counting("local"))
    run_stages(inside)
    assert len(inside.fits()) == 4  # and deletes fits.txt, which they only wrote
    assert due(inside) == {}
    for name in ("weights.json", "optional.json"):
        inside.write(name, "[2]")
        assert [cell.due for cell in plan_of(inside).cells] == [dict.fromkeys(BOTH, f"{name} differs"), {}]
        assert due(inside, reuse="results", output_dir="other") == {"reading@three": BOTH}
        run_stages(inside)
