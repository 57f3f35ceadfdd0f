"""A dataset as read, before any split: the one form that every reader returns."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from smilebench._files import replacing


@dataclass(frozen=True)
class Dataset:
    features: np.ndarray  # (rows, columns) float64; NaN is a gap; a text column holds integer codes
    labels: np.ndarray  # (rows,) indices into `classes`
    classes: tuple[str, ...]
    text_columns: tuple[int, ...] = ()  # one-hot coded per split, from the training rows
    notes: tuple[str, ...] = ()  # what the reader found and did
    warnings: tuple[str, ...] = ()

    def summary(self) -> dict[str, Any]:
        counts = np.bincount(self.labels, minlength=len(self.classes))
        return {
            "rows": self.features.shape[0],
            "columns": self.features.shape[1],
            "classes": dict(zip(self.classes, counts.tolist(), strict=True)),
            "notes": list(self.notes),
            "warnings": list(self.warnings),
        }

    def save(self, path: Path) -> None:
        details = json.dumps([self.classes, self.text_columns, self.notes, self.warnings])
        with replacing(path) as temporary:
            np.savez(temporary, features=self.features, labels=self.labels, details=details)

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        with np.load(path) as stored:
            details = json.loads(stored["details"].item())
            return cls(stored["features"], stored["labels"], *map(tuple, details))
