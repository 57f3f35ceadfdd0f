"""`n_components` of the learners that first find a whole metric."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.decomposition import PCA

from numerics import blobs
from smilebench.learners import GMML, ITML, KISSME, LinearAdapter, _metric_learn
from smilebench.learners._legacyitml import LegacyITML
from smilebench.learners._unlearned import Unlearned

LEARNERS = [GMML, ITML, LegacyITML, _metric_learn.ITML, KISSME, LinearAdapter]
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def small(learner, **params):
    quick = {name: value for name, value in {"random_state": 0, "max_iter": 10}.items() if hasattr(learner(), name)}
    return learner(**quick, **params)


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_reduced_rows_are_the_principal_components_of_the_mapped_rows(learner):
    X, y = blobs(60, 4)
    X = 3 + X * [1, 2, 0.5, 3]
    whole = small(learner).fit(X, y).transform(X)
    sizes = [1, 2, 4]
    from_grid = small(learner).fit_grid(X, y, [{"n_components": size} for size in sizes])
    for size, tuned in zip(sizes, from_grid, strict=True):
        expected = pdist(PCA(size).fit_transform(whole))
        for model in (clone(small(learner, n_components=size)).fit(X, y), tuned):
            assert model.transform(X).shape == (60, size)
            np.testing.assert_allclose(pdist(model.transform(X)), expected, atol=1e-7)


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_the_unlearned_rows_are_the_same_or_their_principal_components(shape):
    X = 3 + np.random.RandomState(0).normal(size=shape)
    np.testing.assert_array_equal(Unlearned().fit(X).transform(X), X)
    left, spreads, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    np.testing.assert_allclose(abs(Unlearned(3).fit(X).transform(X)), abs(left * spreads)[:, :3], atol=1e-10)
    np.testing.assert_allclose(pdist(Unlearned(shape[1]).fit(X).transform(X)), pdist(X))


@pytest.mark.parametrize("learner", [*LEARNERS, Unlearned])
@pytest.mark.parametrize("size", [0, 5, 1.5])
def test_an_impossible_size_is_refused(learner, size):
    with pytest.raises(ValueError, match=f"n_components must be .* got {size}"):
        small(learner, n_components=size).fit(*blobs(60, 4))


def test_without_a_size_the_tables_itml_is_metric_learns():
    ours, stock = (small(learner).fit(*blobs()) for learner in (_metric_learn.ITML, _metric_learn.StockITML))
    np.testing.assert_array_equal(ours.components_, stock.components_)
    assert ours.get_params() == stock.get_params() | {"n_components": None}
