"""Our guards around metric-learn, and the shims that let it run on current scikit-learn."""

from importlib.metadata import version

import numpy as np
import pytest
from sklearn.utils import extmath

from numerics import blobs
from smilebench.learners._metric_learn import SCML, StockLMNN, metric_learn
from smilebench.learners._rca import RCA
from smilebench.learners._shared import metric_learn_shims as _metric_learn_shims

SMALL = {StockLMNN: {"max_iter": 20}, SCML: {"max_iter": 50, "output_iter": 50, "n_basis": 20}, RCA: {"n_chunks": 30}}


def components(engine, X, y):
    return engine(**SMALL.get(engine) or SMALL[GUARDS[engine]], random_state=0).fit(X, y).components_


GUARDS = {metric_learn.LMNN: StockLMNN, metric_learn.SCML_Supervised: SCML, metric_learn.RCA_Supervised: RCA}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("stock", GUARDS)
def test_a_guard_changes_nothing_on_ordinary_data(stock):
    np.testing.assert_array_equal(components(GUARDS[stock], *blobs()), components(stock, *blobs()))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("stock", "size", "refusal"),
    [
        (metric_learn.LMNN, 1, "not enough class labels"),
        (metric_learn.LMNN, 2, "not enough class labels"),
        (metric_learn.SCML_Supervised, 1, "neighbors"),
    ],
)
def test_a_class_too_rare_for_stock_is_repeated(stock, size, refusal):
    X, y = blobs()
    y[:size] = 2
    with pytest.raises(ValueError, match=refusal):
        components(stock, X, y)
    with pytest.warns(UserWarning, match="rare class are repeated"):
        assert np.isfinite(components(GUARDS[stock], X, y)).all()


def test_lmnn_repeats_a_class_in_which_stock_makes_a_row_its_own_target():
    X, y = blobs()
    y[:3] = 2
    stock = metric_learn.LMNN(n_neighbors=3, max_iter=3).fit(X, y)
    assert 0 in stock._select_targets(X, y)[0]
    with pytest.warns(UserWarning, match="rare class are repeated"):
        components(StockLMNN, X, y)


def test_rca_draws_more_chunks_than_there_are_features():
    X, y = blobs(120, 32)
    with pytest.warns(UserWarning, match="draws 40 chunks, not 30"):
        ours = components(RCA, X, y)
    np.testing.assert_array_equal(ours, metric_learn.RCA_Supervised(n_chunks=40, random_state=0).fit(X, y).components_)
    assert np.isfinite(ours).all()


def test_rca_names_the_cause_when_the_rows_give_too_few_chunks():
    with pytest.raises(ValueError, match="40 rows give 20 for 32"):
        components(RCA, *blobs(40, 32))


def test_the_dropped_cumulative_sum_is_supplied(monkeypatch):
    monkeypatch.delattr(extmath, "stable_cumsum")
    _metric_learn_shims.before_import()
    assert extmath.stable_cumsum(np.float32([2**24, 1])).tolist() == [2**24, 2**24 + 1]


def test_the_old_keyword_reaches_a_check_that_knows_only_the_new(monkeypatch):
    monkeypatch.setattr(metric_learn._util, "check_array", lambda X, ensure_all_finite=True: ensure_all_finite)
    for _ in range(2):
        _metric_learn_shims.after_import()
    assert metric_learn._util.check_array([], force_all_finite=False) is False


def test_a_run_fits_smile_though_metric_learn_cannot_be_imported(workspace):
    workspace.write("shadow/metric_learn/__init__.py", "from sklearn.utils.extmath import a_dropped_name")
    workspace.environment["PYTHONPATH"] = str(workspace.folder / "shadow")
    workspace.config |= {"methods": ["itml", "lfda_stock", "smile"], "n_splits": 1}
    workspace.run(cores=1)
    itml, lfda, smile = workspace.scores()
    assert [row["status"] for row in (itml, lfda, smile)] == ["failed", "failed", "ok"]
    versions = f"metric-learn {version('metric-learn')} does not work with scikit-learn {version('scikit-learn')}."
    for row in (itml, lfda):
        assert row["reason"].startswith(f"{versions} ImportError: cannot import name 'a_dropped_name'")
