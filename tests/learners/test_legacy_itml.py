import numpy as np

from numerics import blobs
from smilebench.learners import ITML
from smilebench.learners._legacyitml import LegacyITML


def test_the_map_is_the_inverse_of_the_cholesky_factor_of_itmls_metric():
    X, y = blobs()
    right = ITML(2.0, random_state=0).fit(X, y).components_
    (legacy,) = LegacyITML(random_state=0).fit_grid(X, y, [{"gamma": 2.0}])
    np.testing.assert_allclose(legacy.components_, np.linalg.inv(np.linalg.cholesky(right.T @ right)), atol=1e-10)
