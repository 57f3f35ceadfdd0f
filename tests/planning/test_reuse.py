"""`reuse`, against the committed snapshot, which must stay readable."""

import pytest

from configs import merged
from smilebench._paths import PROJECT
from smilebench.evaluation._collect import collect
from smilebench.evaluation._run import Run
from smilebench.planning._manifest import plan_run


@pytest.fixture
def earlier(inside):
    """A copy of the snapshot, as if it had been made by today's code."""
    folder = inside.folder / "earlier"
    folder.mkdir()
    run, today = Run.load(PROJECT / "results/published"), plan_run(merged())
    for method in run.provenance["methods"]:
        method["source"] = today["methods"][method["name"]]["source"]
    run.provenance.update(evaluation_code=today["evaluation_code"], versions=today["versions"])
    run.save(folder)
    return folder


def to_fit(**overrides):
    manifest = plan_run(merged(reuse="earlier", **overrides))
    return {(cell["dataset"], cell["method"]) for cell in manifest["fits"]}, manifest["reuse"]["notes"]


def test_the_whole_snapshot_is_taken_without_any_data(earlier):
    assert to_fit() == (set(), [])
    assert collect(plan_run(merged(reuse="earlier"))).scores.equals(Run.load(earlier).scores)


def test_only_a_new_method_is_fitted(earlier):
    assert to_fit(datasets=["heart"], methods=["smile", "lfda"]) == ({("heart", "lfda")}, [])


@pytest.mark.parametrize(
    ("overrides", "fitted", "note"),
    [
        ({"seed": 1}, {"smile", "nca"}, "seed is 1 here and 0 there"),
        ({"neighbors": 3}, {"nca"}, "neighbors is [3] here and [1] there"),
        ({"dataset_definitions": {"heart": {"path": "three.csv", "label": "y"}}}, {"smile", "nca"}, "its data differs"),
    ],
)
def test_a_mismatch_is_named_and_fitted(earlier, overrides, fitted, note):
    cells, notes = to_fit(datasets=["heart"], methods=["smile", "nca"], controls=[], **overrides)
    assert {method for _, method in cells} == fitted
    assert note in notes[0]


def test_edited_source_and_failed_splits_are_not_reused(earlier):
    run = Run.load(earlier)
    run.provenance["methods"][1]["source"] = "other"
    run.scores.loc[0, "status"] = "failed"
    run.save(earlier)
    cells, notes = to_fit(datasets=["australian"])
    assert cells == {("australian", "nca"), ("australian", "lmnn")}
    assert "source code differs" in notes[0]
    assert "lacks one result per split" in notes[1]
