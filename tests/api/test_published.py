"""`reuse="published"` from Python."""

import pytest
from sklearn.dummy import DummyClassifier

import smilebench
from smilebench._files import PUBLISHED
from smilebench.config.model import make_config
from smilebench.pipeline.plan import make_plan

SUITE = PUBLISHED[0] / "suite"


def test_the_defaults_take_the_suite_wherever_it_drew_no_sample(inside):
    sources = smilebench.load(SUITE).provenance.datasets
    layer = {"protocol": "standard", "methods": ["nca"], "controls": ["svm"], "reuse": "published"}
    plan = make_plan(make_config([layer, {"datasets": [source.name for source in sources]}]))
    assert {cell.dataset for cell in plan.cells if cell.due} == {
        each.name for each in sources if each.summary.rows > 1666
    }


def test_a_reused_cell_is_what_fitting_gives(inside, mirror):
    for dataset, preset in (("crabs", None), ("wilt", "suite")):
        reused, fitted = (
            smilebench.evaluate(["kissme"], [dataset], preset=preset, reuse=each) for each in ("published", None)
        )
        assert reused.provenance.cells[0].reused_splits == [0, 1, 2, 3, 4]
        assert reused.table("roc_auc").iat[0, 0] == pytest.approx(fitted.table("roc_auc").iat[0, 0], abs=0.002)


def test_without_datasets_a_method_joins_the_presets_experiment(inside, mirror):
    run = smilebench.evaluate({"mine": DummyClassifier()}, preset="multiclass", reuse="published", n_splits=1)
    assert (run.table().shape, run.provenance.focus) == ((12, 23), "mine")
    assert {cell.method for cell in run.provenance.cells if not cell.reused_splits} == {"mine"}
    assert run.table()["mine"].equals(run.table()["majority"])


def test_without_datasets_or_a_preset_it_asks_for_one():
    with pytest.raises(smilebench.SetupError, match="Name the datasets, or a preset"):
        smilebench.evaluate(["knn"])
