"""All splits of one dataset, as the rule `split` stores them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from smilebench._files import replacing
from smilebench.config.model import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.preprocess import Preprocessor
from smilebench.datasets.splits import Split, make_split

_PARTS = ("train", "test", "folds")
_ROWS_COMPARED = 2000


@dataclass(frozen=True)
class Splits:
    each: list[Split]
    warnings: list[str]

    def save(self, path: Path) -> None:
        arrays = {f"{part}_{split.number}": getattr(split, part) for split in self.each for part in _PARTS}
        with replacing(path) as temporary:
            np.savez(temporary, count=len(self.each), warnings=np.array(self.warnings, dtype=str), **arrays)

    @classmethod
    def load(cls, path: Path) -> "Splits":
        with np.load(path) as stored:
            each = [Split(n, *(stored[f"{part}_{n}"] for part in _PARTS)) for n in range(stored["count"])]
            return cls(each, stored["warnings"].tolist())


def split(dataset: Dataset, protocol: Protocol) -> Splits:
    each = [make_split(dataset, protocol, number) for number in range(protocol.n_splits)]
    return Splits(each, _lost_to_unit_norm(dataset, protocol, each[0]))


def _lost_to_unit_norm(dataset: Dataset, protocol: Protocol, first: Split) -> list[str]:
    steps = protocol.preprocessing
    if "unit_norm" not in steps:
        return []
    rows = dataset.features[first.train]
    before = Preprocessor(steps[: steps.index("unit_norm")], dataset.text_columns).fit_transform(rows)[:_ROWS_COMPARED]
    after = Preprocessor(["unit_norm"]).fit_transform(before)
    n_before, n_after = len(np.unique(before, axis=0)), len(np.unique(after.round(12), axis=0))
    advice = "It discards each row's length; `preprocessing: [standardize, unit_scale]` keeps it."
    if n_after < 0.9 * n_before:
        return [f"unit_norm merges {n_before:,} distinct training rows into {n_after:,}. {advice}"]
    if before.shape[1] == 2:
        return [f"unit_norm leaves only an angle of two features. {advice}"]
    return []
