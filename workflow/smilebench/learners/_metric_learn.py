"""metric-learn's estimators, guarded against faults that real data brings out."""

import functools
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from smilebench.learners._itml import ITML as CompiledITML
from smilebench.learners._shared import metric_learn_shims
from smilebench.learners._shared.base import leading_part

metric_learn_shims.before_import()

import metric_learn  # noqa: E402

metric_learn_shims.after_import()


class StockITML(metric_learn.ITML_Supervised):
    """metric-learn's ITML, less the pairs of identical rows, on which it divides by zero."""

    def fit(self, X: np.ndarray, y: np.ndarray, bounds: Any = None) -> Self:
        X, y = self._prepare_inputs(X, y, ensure_min_samples=2)
        classes, codes = np.unique(y, return_inverse=True)  # metric-learn takes negative labels for "unlabelled"
        if len(classes) < 2:
            raise ValueError("ITML needs at least two classes, but y has only one class.")
        count = self.n_constraints or 20 * len(classes) ** 2
        drawn = metric_learn.Constraints(codes).positive_negative_pairs(count, random_state=self.random_state)
        pairs, similar = metric_learn.constraints.wrap_pairs(X, drawn)
        distinct = (pairs[:, 0] != pairs[:, 1]).any(axis=1)
        return self._fit(pairs[distinct], similar[distinct], bounds=bounds)


class ITML(StockITML):
    """metric-learn's ITML, tuned on the compiled engine, which gives the same metric to rounding."""

    def __init__(self, gamma: float = 1.0, *, n_components: int | None = None, **params: Any) -> None:
        super().__init__(gamma, **params)
        self.n_components = n_components

    @classmethod
    @functools.cache
    def _get_param_names(cls) -> list[str]:
        """scikit-learn does not see metric-learn's behind `**params`."""
        return [*StockITML._get_param_names(), "n_components"]

    def fit(self, X: np.ndarray, y: np.ndarray, bounds: Any = None) -> Self:
        whole = super().fit(X, y, bounds).components_
        self.components_: np.ndarray = leading_part(whole, self._prepare_inputs(X), self.n_components)
        return self

    def fit_grid(self, X: np.ndarray, y: np.ndarray, candidates: Sequence[Mapping[str, Any]]) -> Iterator[Any]:
        """Yield a fitted model for each mapping of parameters. It is compiled, unless the engines would differ."""
        engine, own = CompiledITML(), self.get_params()
        names = engine.get_params().keys() & own.keys()
        grid = [{name: candidate.get(name, own[name]) for name in names} for candidate in candidates]
        # Only metric-learn has a random prior, and it learns nothing at an infinite gamma other than `np.inf` itself.
        if any(str(params["prior"]) == "random" or params["gamma"] == np.inf for params in grid):
            return (clone(self).set_params(**candidate).fit(X, y) for candidate in candidates)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # metric-learn gives none
            models = list(engine.fit_grid(X, y, grid))
        return iter(models)


class StockLMNN(metric_learn.LMNN):
    """metric-learn's LMNN, which wants `n_neighbors` other rows in every class."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        return super().fit(*_with_rare_rows_repeated(X, y, self.n_neighbors + 1))


class SCML(metric_learn.SCML_Supervised):
    """metric-learn's SCML, which wants another row in every class."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        return super().fit(*_with_rare_rows_repeated(X, y, 2))


def _with_rare_rows_repeated(X: np.ndarray, y: np.ndarray, least: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows and class codes, with at least so many rows in each class."""
    _, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    copies = np.ceil(least / sizes).astype(int)[codes]
    if copies.max() > 1:
        warnings.warn("The rows of a rare class are repeated, so that each has its targets.", stacklevel=3)
    return np.repeat(X, copies, axis=0), np.repeat(codes, copies)
