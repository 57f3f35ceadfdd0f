"""The small tables that the golden cases run on. `RandomState` gives the same numbers in every version of NumPy."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Data:
    """A case's `data`. The default of a new option must leave every table as it is."""

    sizes: list[int]  # of the classes
    times: int = 1  # as many classes again, of these sizes
    columns: int = 5
    spread: float = 1.0  # within a class; the centres have 1
    decimals: int = 5  # 0 gives equal rows and equal distances
    messy: bool = False  # a text column, a constant one, and missing values
    copies: int = 0  # so many rows come twice
    groups: int = 0
    given_split: bool = False

    def table(self):
        """Overlapping classes in no order. Every other column is wide noise, so that a metric has much to learn."""
        random, sizes = np.random.RandomState(0), self.sizes * self.times
        labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
        is_noise = np.arange(self.columns) % 2 == 1
        centres = random.normal(size=(len(sizes), self.columns)) * ~is_noise
        rows = centres[labels] + self.spread * random.normal(size=(len(labels), self.columns))
        rows = rows * np.where(is_noise, 3, 1) + 1
        table = pd.DataFrame(rows.round(self.decimals) + 0.0).add_prefix("x")  # adding 0 turns -0.0 into 0.0
        if self.messy:
            table["soil"] = np.array(["clay", "loam", "sand"])[(labels + random.binomial(1, 0.5, len(labels))) % 3]
            table["constant"] = 0.1
            for column in ("x0", "soil"):
                table[column] = table[column].mask(random.uniform(size=len(labels)) < 0.1)
        table["label"] = labels + 1
        if self.groups:
            table["group"] = np.argsort(np.argsort(labels, kind="stable")) * self.groups // len(labels)
        if self.given_split:
            table["side"] = np.where(random.uniform(size=len(labels)) < 0.6, "train", "test")
        return pd.concat([table, table[: self.copies]])

    def text(self):
        return self.table().to_csv(index=False, lineterminator="\n")

    def definition(self, path):
        """Its entry of `dataset_definitions`."""
        definition = {"path": path, "label": "label"}
        if self.groups:
            definition["group"] = "group"
        if self.given_split:
            definition["split_column"] = "side"
        return definition
