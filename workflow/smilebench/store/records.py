"""The record of one split of one method on one dataset, and how any stored value becomes a file and back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from pydantic import ValidationError

from smilebench._errors import Damaged, SetupError
from smilebench._files import read_json, write_json
from smilebench.config.model import adapter
from smilebench.config.settings import Settings
from smilebench.metrics import METRICS, label_scores
from smilebench.store import migrate

FORMAT_VERSION = 4

NEEDS_MAP = "Unseen classes are judged by a map of the rows, and this method has none."
NEEDS_ANGLES = "Its map has one column, or puts all rows on one line, so there are no angles for the cosine to compare."

Status = Literal["ok", "failed", "timeout", "skipped"]
Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Origin:
    """What made a result. It stays with the result however often that is reused."""

    code: str = ""  # the method's version
    pipeline: str = ""  # the pipeline's; empty before format 4
    versions: dict[str, str] = field(default_factory=dict)  # of the libraries
    hardware: dict[str, str] = field(default_factory=dict)
    commit: str | None = None


@dataclass(frozen=True)
class Sizes:
    """How large a split is, in the terms of a method's `limits`."""

    rows: int  # for training
    features: int  # after preprocessing
    classes: int

    def beyond(self, limits: dict[str, int]) -> str | None:
        for name, size in vars(self).items():
            if size > limits.get(name, size):
                what = "training rows" if name == "rows" else name
                return (
                    f"{size:,} {what} are over this method's limit of {limits[name]:,}; see `limits` in its definition."
                )
        return None


@dataclass(frozen=True)
class Predictions:
    """What a method said of a split's test rows."""

    rows: list[int]  # the test rows' numbers in the dataset
    labels: list[int]  # class codes, like `predicted`
    predicted: list[int]

    def __post_init__(self) -> None:
        if not len(self.rows) == len(self.labels) == len(self.predicted) > 0:
            raise ValueError("rows, labels and predicted must be equally long")


@dataclass(frozen=True)
class Choice:
    """What cross-validation chose."""

    params: dict[str, Any] = field(default_factory=dict)  # with `neighbors`, if that was tuned
    neighbors: int | None = None  # the k that predicted
    candidate: int = 0  # its place in the grid


@dataclass(frozen=True)
class Trial:
    """One candidate of tuning, and how it fared."""

    params: dict[str, Any]
    score: float | None  # the tuning metric on the held-out rows; None if it could not be fitted


@dataclass(frozen=True)
class Costs:
    """The time and the model size of one split."""

    tune_seconds: float | None = None  # processor time
    fit_seconds: float | None = None
    predict_seconds: float | None = None
    model_size: int | None = None


@dataclass(frozen=True)
class Fit:
    """How one split of one method on one dataset ended."""

    split: int
    status: Status
    reason: str = ""  # why the status is not ok
    predictions: Predictions | None = None
    scores: dict[str, float] = field(default_factory=dict)  # those that the predictions do not give
    unscored: dict[str, str] = field(default_factory=dict)  # those that were asked for and have no value, and why
    choice: Choice = field(default_factory=Choice)
    trials: list[Trial] = field(default_factory=list)
    costs: Costs = field(default_factory=Costs)
    warnings: str = ""
    sizes: Sizes | None = None
    wall_seconds: float = 0.0
    time_limit: float | None = None  # that it ran under
    is_transient: bool = False  # a failure of the installation, which every run tries again
    loaded: dict[str, str] = field(default_factory=dict)  # hashes of the user's files that only fitting loaded or read
    origin: Origin = field(default_factory=Origin)
    plan: str = ""  # the run that fitted it

    def __post_init__(self) -> None:
        if self.status == "ok" and not (self.predictions or self.scores):
            raise ValueError("a result needs predictions or scores")

    def score(self, metric: str) -> float:
        """As if its cell had no other split."""
        return cell_scores([self], metric)[0]

    def under(self, settings: Settings) -> "Fit":
        """As it would have ended under these limits. The record stays, for when they are raised again."""
        if self.sizes and (reason := self.sizes.beyond(settings.limits)):
            return Fit(self.split, "skipped", reason, origin=self.origin)
        limit = settings.time_limit
        if limit and limit != self.time_limit and self.status == "ok" and self.wall_seconds > limit:
            return Fit(self.split, "timeout", f"Passed the time limit of {limit:g} s.", origin=self.origin)
        return self


def cell_scores(fits: list[Fit], metric: str) -> list[float]:
    """The fourth stage: each split's score, or NaN. A result without predictions has only those that came with it."""
    scores = {fit.split: fit.scores.get(metric, np.nan) for fit in fits}
    said = {fit.split: fit.predictions for fit in fits if fit.predictions}
    if said and METRICS[metric].of_labels:
        sides = [(np.array(each.labels), np.array(each.predicted)) for each in said.values()]
        scores.update(zip(said, label_scores(metric, sides), strict=True))
    return list(scores.values())


def fit_path(cell_folder: Path, split: int, reused: bool = False) -> Path:
    """The file of a split's record."""
    return cell_folder / f"{'reused' if reused else 'split'}-{split}.json"


def write_record(path: Path, value: Any, indent: int | None = None) -> None:
    """`value` is a dataclass or a mapping."""
    fields = value if isinstance(value, dict) else vars(value)
    write_json(path, {"format_version": FORMAT_VERSION, **fields}, indent)


def read_fields(path: Path) -> tuple[int, dict[str, Any]]:
    """A record's format version, and the rest of it."""
    try:
        fields = read_json(path)
    except ValueError as error:
        raise Damaged(f"{path} is damaged: {error}.") from error
    version = fields.pop("format_version", None) if isinstance(fields, dict) else None
    if not isinstance(version, int) or version < 1:
        raise Damaged(f"{path} is damaged: it has no format_version.")
    if version > FORMAT_VERSION:
        raise SetupError(
            f"{path} has format version {version}; this smilebench reads up to {FORMAT_VERSION}. Upgrade smilebench."
        )
    return version, fields


def typed(kind: type[Stored], fields: dict[str, Any], path: Path) -> Stored:
    """The fields of the file at `path` as a dataclass."""
    try:
        return adapter(kind).validate_python(fields)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "it is wrong"
        raise Damaged(f"{path} is damaged: {place}: {first['msg']}.") from error


def read_record(kind: type[Stored], path: Path) -> Stored:
    """A dataclass that this same version of smilebench wrote."""
    return typed(kind, read_fields(path)[1], path)


def read_fit(path: Path) -> Fit:
    """A split's record. Every field must be there, or a default would stand in for what was lost."""
    version, fields = read_fields(path)
    fields = migrate.fit(fields, version)
    if missing := [name for name in Fit.__dataclass_fields__ if name not in fields]:
        raise Damaged(f"{path} is damaged: it lacks {missing[0]}.")
    return typed(Fit, fields, path)
