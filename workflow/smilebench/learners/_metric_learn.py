"""What it takes to run metric-learn 0.7.0 on current scikit-learn and on real data."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, Self

import metric_learn
import numpy as np
from metric_learn import _util
from metric_learn.constraints import wrap_pairs
from metric_learn.itml import _BaseITML

from smilebench.learners._base import require_targets


def _accepting_old_keyword(check: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(check)
    def adapted(*arguments: Any, **keywords: Any) -> Any:
        if "force_all_finite" in keywords:
            keywords["ensure_all_finite"] = keywords.pop("force_all_finite")
        return check(*arguments, **keywords)

    return adapted


# scikit-learn 1.8 dropped a keyword that metric-learn 0.7.0 passes. Only metric-learn's own names are replaced.
if "force_all_finite" in inspect.getsource(_util):
    for _name in ("check_array", "check_X_y"):
        if "force_all_finite" not in inspect.signature(getattr(_util, _name)).parameters:
            setattr(_util, _name, _accepting_old_keyword(getattr(_util, _name)))


class ITML(metric_learn.ITML_Supervised):
    """metric-learn's ITML, less the pairs of identical rows, on which it divides by zero."""

    def fit(self, X: np.ndarray, y: np.ndarray, bounds: Any = None) -> Self:
        X, y = self._prepare_inputs(X, y, ensure_min_samples=2)
        classes, codes = np.unique(y, return_inverse=True)  # metric-learn takes negative labels for "unlabelled"
        if len(classes) < 2:
            raise ValueError("ITML needs at least two classes, but y has only one class.")
        count = self.n_constraints or 20 * len(classes) ** 2
        drawn = metric_learn.Constraints(codes).positive_negative_pairs(count, random_state=self.random_state)
        pairs, similar = wrap_pairs(X, drawn)
        distinct = (pairs[:, 0] != pairs[:, 1]).any(axis=1)
        return _BaseITML._fit(self, pairs[distinct], similar[distinct], bounds=bounds)


class StockLMNN(metric_learn.LMNN):
    """metric-learn's LMNN, refusing a class so small that a row would become its own target."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        require_targets(np.shape(X), *np.unique(y, return_counts=True), self.n_neighbors)
        return super().fit(X, y)
