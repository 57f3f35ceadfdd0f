"""The metrics by name. evaluation/scoring.py computes them."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    title: str  # as it reads inside a sentence
    meaning: str
    needs_map: bool = False  # else it follows from the predicted labels

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]


METRICS = {
    "accuracy": Metric("accuracy", "The share of test rows that are right"),
    "balanced_accuracy": Metric("balanced accuracy", "The mean recall of the classes among the test rows"),
    "macro_f1": Metric("macro-F1", "The mean F1 score of the classes, true or predicted"),
    "recall_at_1": Metric("recall@1", "The share of test rows whose nearest test row is of their class", True),
    "r_precision": Metric("R-precision", "That share among the R nearest, where R others are of the class", True),
    "map_at_r": Metric("MAP@R", "Mean average precision over the R nearest", True),
}
OF_MAPS = [name for name, metric in METRICS.items() if metric.needs_map]
ALWAYS_SCORED = ["accuracy", "balanced_accuracy"]


def scored(metrics: Iterable[str]) -> list[str]:
    """The metrics that a run stores when it asks for these. Those of a map come together."""
    wanted = {*ALWAYS_SCORED, *metrics}
    if wanted.intersection(OF_MAPS):
        wanted.update(OF_MAPS)
    return [name for name in METRICS if name in wanted]
