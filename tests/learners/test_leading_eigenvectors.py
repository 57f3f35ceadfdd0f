"""`n_components` of the learners that first find a whole metric."""

import numpy as np
import pytest
from sklearn.base import clone

from numerics import blobs, relative_error
from smilebench.learners import GMML, ITML, _metric_learn
from smilebench.learners._legacyitml import LegacyITML

each_learner = pytest.mark.parametrize("learner", [GMML, ITML, LegacyITML, _metric_learn.ITML])
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def small(learner, **params):
    return learner(random_state=0, **params, **({} if learner is GMML else {"max_iter": 10}))


@each_learner
def test_the_reduced_metric_is_the_best_of_its_rank(learner):
    X, y = blobs(60, 4)
    whole = small(learner).fit(X, y).components_
    values, vectors = np.linalg.eigh(whole.T @ whole)
    sizes = [1, 2, 4]
    from_grid = small(learner).fit_grid(X, y, [{"n_components": size} for size in sizes])
    for size, tuned in zip(sizes, from_grid, strict=True):
        expected = (vectors * values)[:, -size:] @ vectors[:, -size:].T
        for model in (clone(small(learner, n_components=size)).fit(X, y), tuned):
            assert model.transform(X).shape == (60, size)
            assert relative_error(model.components_.T @ model.components_, expected) < 1e-8


@each_learner
@pytest.mark.parametrize("size", [0, 5, 1.5])
def test_an_impossible_size_is_refused(learner, size):
    with pytest.raises(ValueError, match=f"n_components must be .* got {size}"):
        small(learner, n_components=size).fit(*blobs(60, 4))


def test_without_a_size_the_tables_itml_is_metric_learns():
    ours, stock = (small(learner).fit(*blobs()) for learner in (_metric_learn.ITML, _metric_learn.StockITML))
    np.testing.assert_array_equal(ours.components_, stock.components_)
    assert ours.get_params() == stock.get_params() | {"n_components": None}
