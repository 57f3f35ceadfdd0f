"""Geometric mean metric learning."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular, svd
from sklearn.utils import check_random_state

from smilebench.learners._shared.base import Count, LinearMap, Seed, Share, leading_part

_SINGULAR_CONDITION = 1e9
_RIDGE = 1e-6


@dataclass(eq=False, repr=False)
class GMML(LinearMap):
    """A metric on the geodesic from S⁻¹ to D, the scatters of random same-class and other-class pairs.

    Zadeh, Hosseini and Sra, ICML 2016. The defaults are those of the authors' code.

    Parameters
    ----------
    t : float, default=0.5
        The position on the geodesic, from 0 (S⁻¹) to 1 (D).
    n_pairs : int, default=None
        Pairs drawn in all; None is 40 c (c - 1) for c classes.
    n_components : int, default=None
        Keep this many leading eigenvectors of the metric; None keeps the whole metric.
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
    n_pairs: Count | None = None
    n_components: Count | None = None
    random_state: Seed = None

    _late_parameters = ("t", "n_components")

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        count = self.n_pairs or 40 * len(self.classes_) * (len(self.classes_) - 1)
        first, second = check_random_state(self.random_state).randint(len(X), size=(2, count))
        return geodesic(X[first] - X[second], codes[first] == codes[second])

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: tuple[np.ndarray, np.ndarray]) -> None:
        basis, scales = prepared
        self.components_ = leading_part((basis * scales**self.t).T, self.n_components)


def geodesic(differences: np.ndarray, same_class: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """F and σ such that the metric at t is F diag(σ^2t) Fᵀ. Cholesky factors avoid matrix roots and inverses."""
    S, D = (part.T @ part for part in (differences[same_class], differences[~same_class]))
    if not all(np.linalg.cond(scatter, 1) <= _SINGULAR_CONDITION for scatter in (S, D)):  # NaN is singular
        S, D = (scatter + _RIDGE * np.eye(len(S)) for scatter in (S, D))
    try:
        root_S, root_D = cholesky(S, lower=True), cholesky(D, lower=True)
    except np.linalg.LinAlgError as error:
        raise ValueError("GMML's pair scatters are singular at this scale; standardise the features.") from error
    directions, scales, _ = svd(root_S.T @ root_D)
    return solve_triangular(root_S.T, directions), scales
