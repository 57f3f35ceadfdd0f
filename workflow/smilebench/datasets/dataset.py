"""A dataset as read, before any split: the one form that every reader returns."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._files import replacing, stored_arrays
from smilebench.config.sources import Summary

_ARRAYS = ("features", "labels", "groups", "is_test")
_DETAILS = ("classes", "text_columns", "notes", "warnings", "columns", "categories")


@dataclass(frozen=True)
class Dataset:
    features: np.ndarray  # (rows, columns) float64; NaN is a missing value; a text column holds integer codes
    labels: np.ndarray  # (rows,) indices into `classes`
    classes: tuple[Any, ...]  # text from a file; from Python, the caller's own values
    text_columns: tuple[int, ...] = ()  # one-hot coded per split, from the training rows
    notes: tuple[str, ...] = ()  # what the reader found and did
    warnings: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # the features' names, where they have any
    categories: tuple[tuple[str, ...], ...] = ()  # for each of `text_columns`, what its codes stand for
    groups: np.ndarray | None = None  # (rows,) codes; one group's rows stay on one side of every split and fold
    is_test: np.ndarray | None = None  # (rows,) booleans, where the split is given

    def summary(self) -> Summary:
        counts = np.bincount(self.labels, minlength=len(self.classes)).tolist()
        sizes = dict(zip(map(str, self.classes), counts, strict=True))
        n_rows, n_columns = self.features.shape
        return Summary(n_rows, n_columns, sizes, list(self.notes), list(self.warnings), list(self.classes))

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS if getattr(self, name) is not None}
        details = json.dumps({name: getattr(self, name) for name in _DETAILS})
        with replacing(path) as temporary:
            np.savez(temporary, details=details, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        with stored_arrays(path) as stored:
            fields: dict[str, Any] = {name: stored[name] for name in _ARRAYS if name in stored}
            details = json.loads(stored["details"].item())
        details["categories"] = map(tuple, details["categories"])
        fields |= {name: tuple(value) for name, value in details.items()}
        return cls(**fields)
