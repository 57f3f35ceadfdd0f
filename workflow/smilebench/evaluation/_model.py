"""A fitted estimator as a predictor: by itself, or followed by a k-NN vote."""

import io
import pickle
import warnings
from typing import Any

import numpy as np
from scipy import sparse

from smilebench.evaluation._scoring import checked_labels
from smilebench.learners._neighbors import nearest_rows, vote


class Model:
    def __init__(self, estimator: Any, X: np.ndarray, y: np.ndarray, votes: bool) -> None:
        self._estimator, self._labels = estimator, y
        self._references = self._embed(X) if votes and hasattr(estimator, "transform") else None

    def predict(self, X: np.ndarray, ks: list[int]) -> list[np.ndarray]:
        """The labels for each k, from one search; or a classifier's own labels, once, if there is no k."""
        if not ks:
            return [checked_labels(self._estimator.predict(X.copy()), len(X), np.unique(self._labels))]
        if self._references is None:
            nearest = self._estimator.kneighbors(X.copy(), n_neighbors=max(ks), return_distance=False)
        else:
            nearest = nearest_rows(self._embed(X), self._references, max(ks))
        return [vote(self._labels[nearest[:, :k]]) for k in ks]

    def size(self, keeps: list[str] | None) -> int | None:
        """The numbers in the `keeps` attributes, or else in every array; and k-NN's rows and labels."""
        if keeps is None:
            own = _numbers_in_arrays(self._estimator)
        elif missing := [name for name in keeps if not hasattr(self._estimator, name)]:
            warnings.warn(f"The model's size is unknown: `keeps` names {missing[0]}, which it lacks.", stacklevel=2)
            own = None
        else:
            own = sum(np.size(getattr(self._estimator, name)) for name in keeps)
        if own is None or self._references is None:
            return own
        return own + self._references.size + len(self._labels)

    def _embed(self, X: np.ndarray) -> np.ndarray:
        mapped = self._estimator.transform(X.copy())
        mapped = np.asarray(mapped.toarray() if sparse.issparse(mapped) else mapped)
        if np.iscomplexobj(mapped) and mapped.imag.any():
            raise ValueError(f"transform returned complex numbers.{_degeneracy(X)}")
        if mapped.ndim != 2 or len(mapped) != len(X) or not mapped.shape[1]:
            raise ValueError(f"transform returned the shape {mapped.shape} for {len(X)} rows.")
        mapped = mapped.real.astype(np.float64)
        if not np.isfinite(mapped).all():
            raise ValueError(f"transform returned NaN or infinite values.{_degeneracy(X)}")
        return mapped


def _degeneracy(X: np.ndarray) -> str:
    """The usual cause when a method that inverts a covariance breaks down."""
    rank = np.linalg.matrix_rank(X - X.mean(axis=0))
    cause = f" The rows span only {rank} of {X.shape[1]} dimensions: too few rows, or constant or dependent columns."
    return cause if rank < X.shape[1] else ""


def _numbers_in_arrays(estimator: Any) -> int | None:
    """Pickle's walk reaches arrays inside nested estimators and extension types, such as trees."""
    arrays: dict[int, np.ndarray] = {}

    class Collector(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            if isinstance(value, np.ndarray) and value.dtype.kind in "biufcV":
                arrays[id(value)] = value
                return id(value)
            return None

    try:
        Collector(io.BytesIO()).dump(estimator)
    except Exception:  # the size is then unknown, which is no fault of the result
        return None
    return sum(array.size * len(array.dtype.names or "1") for array in arrays.values())
