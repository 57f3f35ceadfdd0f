"""Geometric mean metric learning."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache

import numpy as np
from scipy.linalg import cholesky, solve_triangular, svd
from sklearn.covariance import shrunk_covariance
from sklearn.utils import check_random_state, gen_batches

from smilebench.learners._shared.base import Count, LinearMap, Seed, Share, leading_part
from smilebench.learners._shared.centred import within_classes

_SINGULAR_CONDITION = 1e9
_RIDGE = 1e-6
_MOST_CLASSES_DRAWN = 40
_VALUES_AT_ONCE = 1 << 22

Geodesic = tuple[np.ndarray, np.ndarray]  # F and σ, such that the metric at t is F diag(σ^2t) Fᵀ


@dataclass(eq=False, repr=False)
class GMML(LinearMap):
    """A metric on the geodesic from S⁻¹ to D, the scatters of random same-class and other-class pairs.

    Zadeh, Hosseini and Sra, ICML 2016. The defaults are those of the authors' code.

    Parameters
    ----------
    t : float, default=0.5
        The position on the geodesic, from 0 (S⁻¹) to 1 (D).
    shrinkage : float, default=0.0
        s in (1 - s) S + s (tr S / d) I, which replaces each scatter S. It is our extension, for wide data.
    n_pairs : int, default=None
        Pairs drawn in all; None is 40 c (c - 1) for c classes. Above 40 classes None draws none, and takes the
        scatters that such a draw has on average, which is our extension.
    n_components : int, default=None
        Keep this many principal components of the mapped training rows; None keeps the whole metric.
    random_state : int, RandomState instance or None, default=None
        Seeds the pairs, on which the result depends strongly.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map; the metric is `components_.T @ components_`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import GMML
    >>> X, y = load_iris(return_X_y=True)
    >>> GMML(random_state=0).fit(X, y).transform(X).shape
    (150, 4)
    """

    t: Share = 0.5
    _: KW_ONLY
    shrinkage: Share = 0.0
    n_pairs: Count | None = None
    n_components: Count | None = None
    random_state: Seed = None

    _late_parameters = ("t", "shrinkage", "n_components")

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> Callable[[float], Geodesic]:
        """A grid shares the scatters, and successive candidates of one shrinkage the geodesic too."""
        S, D = self._scatters(X, codes)

        @lru_cache(maxsize=1)
        def geodesic_with(shrinkage: float) -> Geodesic:
            return geodesic(shrunk_covariance(S, shrinkage), shrunk_covariance(D, shrinkage))

        return geodesic_with

    def _finish(self, X: np.ndarray, codes: np.ndarray, geodesic_with: Callable[[float], Geodesic]) -> None:
        basis, scales = geodesic_with(self.shrinkage)
        self.components_ = leading_part((basis * scales**self.t).T, X, self.n_components)

    def _scatters(self, X: np.ndarray, codes: np.ndarray) -> list[np.ndarray]:
        count = self.n_pairs or 40 * len(self.classes_) * (len(self.classes_) - 1)
        if self.n_pairs is None and len(self.classes_) > _MOST_CLASSES_DRAWN:
            return [2 * count / len(X) ** 2 * scatter for scatter in scatters_of_all_pairs(X, codes)]
        pairs = check_random_state(self.random_state).randint(len(X), size=(2, count))
        S, D = np.zeros((2, X.shape[1], X.shape[1]))
        for batch in gen_batches(count, max(_VALUES_AT_ONCE // X.shape[1], X.shape[1])):
            first, second = pairs[:, batch]
            differences, same_class = X[first] - X[second], codes[first] == codes[second]
            for scatter, part in ((S, differences[same_class]), (D, differences[~same_class])):
                scatter += part.T @ part
        return [S, D]


def scatters_of_all_pairs(X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """S and D. The pairs among n rows have n times the scatter of those rows about their mean."""
    weighted, centred = within_classes(X, codes) * np.sqrt(np.bincount(codes))[codes, None], X - X.mean(axis=0)
    S = weighted.T @ weighted
    return S, len(X) * (centred.T @ centred) - S


def geodesic(S: np.ndarray, D: np.ndarray) -> Geodesic:
    """The path from S⁻¹ to D. Cholesky factors avoid matrix roots and inverses."""
    if not all(np.linalg.cond(scatter, 1) <= _SINGULAR_CONDITION for scatter in (S, D)):  # NaN is singular
        S, D = (scatter + _RIDGE * np.eye(len(S)) for scatter in (S, D))
    try:
        root_S, root_D = cholesky(S, lower=True), cholesky(D, lower=True)
    except np.linalg.LinAlgError as error:
        raise ValueError("GMML's pair scatters are singular at this scale; standardise the features.") from error
    directions, scales, _ = svd(root_S.T @ root_D)
    return solve_triangular(root_S.T, directions), scales
