"""A dataset as read, before any split: the one form that every reader returns."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._files import replacing, stored_arrays
from smilebench.config.sources import Summary
from smilebench.config.standard import standard
from smilebench.datasets.fingerprint import fingerprint
from smilebench.store import migrate

MOST_CLASSES = 1_000  # more can be judged only by retrieval

_ARRAYS = ("features", "labels", "groups", "is_test")
_DETAILS = ("classes", "text_columns", "notes", "decisions", "warnings", "label_values", "table_columns")


@dataclass(frozen=True)
class ColumnType:
    """All that reading decided about a column. The training rows and a model's new rows are coded by it."""

    name: str
    categories: tuple[str, ...] = ()  # what its codes stand for; none in a numeric column
    decimal: str = "."  # the mark of its numbers; empty if its categories are text
    unit: str = ""
    missing: tuple[str, ...] = ()  # the spellings of a missing value, besides the usual ones


@dataclass(frozen=True)
class Dataset:
    """The rows and labels of one dataset, and what reading decided about them."""

    features: np.ndarray  # (rows, columns) float64; NaN is a missing value; a text column holds integer codes
    labels: np.ndarray  # (rows,) indices into `classes`
    classes: tuple[str, ...]  # their names
    text_columns: tuple[int, ...] = ()  # one-hot coded per split, from the training rows
    notes: tuple[str, ...] = ()  # what the reader found
    decisions: tuple[str, ...] = ()  # what it chose, and the user may not expect; `evaluate` says these too
    warnings: tuple[str, ...] = ()  # what cannot be known, and so is shown beside the scores
    label_values: tuple[Any, ...] = ()  # the classes in the type that the user has them in, if that is known
    table_columns: tuple[str, ...] = ()  # the names in the user's table, with those that are no features
    types: tuple[ColumnType, ...] = ()  # one for each feature; none in a built-in dataset
    groups: np.ndarray | None = None  # (rows,) codes; one group's rows stay on one side of every split and fold
    is_test: np.ndarray | None = None  # (rows,) booleans, where the split is given

    @property
    def class_values(self) -> tuple[Any, ...]:
        """The user's own label for each code."""
        return self.label_values or self.classes

    @property
    def column_types(self) -> tuple[ColumnType, ...]:
        """Columns without names are numbered from 1."""
        return self.types or tuple(ColumnType(str(index + 1)) for index in range(self.features.shape[1]))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(kind.name for kind in self.column_types)

    @property
    def categories(self) -> tuple[tuple[str, ...], ...]:
        """For each of `text_columns`, what its codes stand for."""
        return tuple(kind.categories for kind in self.types if kind.categories)

    @property
    def coded_width(self) -> int:
        """The number of columns after one-hot coding."""
        return sum(len(kind.categories) or 1 for kind in self.column_types)

    @property
    def is_wide(self) -> bool:
        """Whether it has so many columns or classes that tuning gets the smaller budget."""
        wide = standard().wide
        return self.coded_width > wide.columns or len(self.classes) > wide.classes

    def coded_columns(self, train: np.ndarray) -> list[str]:
        """The names of the columns after one-hot coding from these training rows, such as `soil=clay`."""
        names = []
        for kind, values in zip(self.column_types, self.features.T, strict=True):
            present = set(values[train]) if kind.categories else set()
            seen = [category for code, category in enumerate(kind.categories) if code in present]
            names += [f"{kind.name}={category}" for category in seen] or [kind.name]
        return names

    def summary(self) -> Summary:
        counts = np.bincount(self.labels, minlength=len(self.classes)).tolist()
        sizes = dict(zip(map(str, self.classes), counts, strict=True))
        n_rows, n_columns = self.features.shape
        remarks = [*self.notes, *self.decisions], list(self.warnings)
        rows_hash = fingerprint(self.features, self.labels, self.text_columns)
        return Summary(n_rows, n_columns, sizes, *remarks, list(self.class_values), self.is_wide, rows_hash)

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in _ARRAYS if getattr(self, name) is not None}
        details = {name: getattr(self, name) for name in _DETAILS} | {"types": list(map(asdict, self.types))}
        with replacing(path) as temporary:
            np.savez(temporary, details=json.dumps(details), **arrays)

    @classmethod
    def load(cls, path: Path, missing: Sequence[str] = ()) -> "Dataset":
        """`missing` is the option that it was read with. Only a file without column types needs it."""
        with stored_arrays(path) as stored:
            arrays: dict[str, Any] = {name: stored[name] for name in _ARRAYS if name in stored}
            details = json.loads(stored["details"].item())
        details = migrate.dataset_details(details, arrays["features"].shape[1], missing)
        details["types"] = [ColumnType(**_with_tuples(kind)) for kind in details["types"]]
        return cls(**arrays, **_with_tuples(details))


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
