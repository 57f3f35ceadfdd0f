"""The settings of a run, typed. docs/configuration.md gives their meaning."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from smilebench._paths import DEFAULTS
from smilebench.config.layers import Layer, merge, read_layer
from smilebench.config.sweep import Sweep

_RUN_CONTROL = ("mirror", "refit", "retry_failed", "stop_on_failure", "sweep")  # these change no result


@dataclass(frozen=True)
class Protocol:
    """The defaults are the paper's."""

    n_splits: int = 10
    train_fraction: float = 0.6
    cv_folds: int = 10
    seed: int = 0
    stratify: bool = False
    preprocessing: tuple[str, ...] = ("standardize", "unit_norm")


@dataclass(frozen=True)
class Latex:
    caption: str | None = None
    label: str = "tab:table1"
    footnotes: bool = True
    marks: bool = False


@dataclass(frozen=True)
class Concentration:
    dataset: str
    sizes: list[int]
    repeats: int


@dataclass(frozen=True)
class Regularization:
    dataset: str
    grid: list[int | float]


@dataclass(frozen=True)
class Diagnostics:
    dataset: str
    methods: list[str]
    sizes: list[int]
    repeats: int
    radii: list[int | float]
    long_run: int


@dataclass(frozen=True)
class Overfitting:
    datasets: list[str]
    sizes: list[int]
    repeats: int
    regularization: int | float
    learning_rate: int | float
    max_iter: int | None  # None is SMILE's


@dataclass(frozen=True)
class Smoothness:
    points: int


@dataclass(frozen=True)
class Optimizers:
    size: int
    regularization: int | float
    learning_rate: int | float
    batch_size: int
    passes: int
    steps: int  # of the fits that compare the concentration, like `repeats`
    repeats: int


@dataclass(frozen=True)
class Capacity:
    dataset: str
    size: int
    repeats: int
    max_iter: int
    prototypes: list[int]
    grid: list[int | float]


@dataclass(frozen=True)
class Theory:
    smile: dict[str, Any]
    record_every: int
    concentration: Concentration
    regularization: Regularization
    diagnostics: Diagnostics
    overfitting: Overfitting
    smoothness: Smoothness
    optimizers: Optimizers
    capacity: Capacity


@dataclass(frozen=True)
class Config:
    datasets: list[str]
    methods: list[str]
    controls: list[str]
    protocol: Protocol
    neighbors: int | list[int] | None
    metrics: list[str]
    tuning_metric: str
    focus: str
    latex: Latex
    notice: str | None
    reuse: list[str]
    output_dir: str
    mirror: str | None
    refit: list[str]
    retry_failed: bool
    stop_on_failure: bool
    method_definitions: dict[str, dict[str, Any]]  # as written; `resolve_method` makes a Method of one
    dataset_definitions: dict[str, dict[str, Any]]  # likewise for `resolve_source`
    sweep: Sweep | None
    theory: Theory
    written: dict[str, Any]  # all that decides a result, as a config file has it

    @property
    def output(self) -> Path:
        return Path(self.output_dir).expanduser()

    @property
    def columns(self) -> list[str]:
        """The methods and then the controls, each once."""
        return list(dict.fromkeys([*self.methods, *self.controls]))

    def departures(self) -> list[str]:
        """A footnote for each setting that leaves the paper's protocol."""
        in_the_paper = {
            "n_splits": "10 splits",
            "train_fraction": "60% of the rows for training",
            "cv_folds": "10 folds",
            "stratify": "unstratified splits",
            "preprocessing": "standardised features and rows of unit length",
        }
        notes = [
            f"{key} is {shown(getattr(self.protocol, key))}; the paper has {described}."
            for key, described in in_the_paper.items()
            if getattr(self.protocol, key) != getattr(Protocol(), key)
        ]
        if self.neighbors is not None:
            notes.append(f"neighbors is {shown(self.neighbors)}; the paper has one fixed k per method.")
        if self.tuning_metric != "accuracy":
            notes.append(f"tuning_metric is {self.tuning_metric}; the paper tunes by accuracy.")
        if self.protocol.seed != 0:
            notes.append(f"seed is {self.protocol.seed}; the benchmark's splits are those of seed 0.")
        return notes


def shown(value: Any) -> str:
    """As a config file would have it."""
    return json.dumps(value, ensure_ascii=False).replace('"', "")


def make_config(layers: Iterable[Layer]) -> Config:
    """The packaged defaults, and these layers over them."""
    from smilebench.config.validation import validated  # jsonschema is slow to import, and jobs do without

    values = validated(merge([read_layer(DEFAULTS), *layers]))
    written = {key: value for key, value in values.items() if key not in _RUN_CONTROL}
    protocol = {field.name: values.pop(field.name) for field in fields(Protocol)}
    reuse = values["reuse"] or []
    values |= {key: list(dict.fromkeys(values[key])) for key in ("datasets", "methods", "controls", "metrics")}
    values["sweep"] = Sweep.of(values["sweep"])
    values |= {"reuse": [reuse] if isinstance(reuse, str) else reuse}
    values["theory"] = _with_inherited(_sorted_grids(values["theory"]), values["datasets"])
    return TypeAdapter(Config).validate_python(values | {"protocol": protocol, "written": written})


def _sorted_grids(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _sorted_grids(item, name) for name, item in value.items()}
    return sorted(set(value)) if key in ("sizes", "grid", "radii", "prototypes") else value


def _with_inherited(theory: dict[str, Any], datasets: list[str]) -> dict[str, Any]:
    """What is left open follows the other experiments, so that it needs no further data and is as small as they are."""
    in_use = [*(theory[name]["dataset"] for name in ("concentration", "regularization", "diagnostics")), *datasets]
    sections = {name: dict(theory[name]) for name in ("overfitting", "optimizers", "capacity")}
    for section in sections.values():
        section["repeats"] = section["repeats"] or theory["diagnostics"]["repeats"]
    overfitting, capacity = sections["overfitting"], sections["capacity"]
    overfitting["datasets"] = list(dict.fromkeys(overfitting["datasets"])) or list(dict.fromkeys(in_use))[:3]
    capacity["dataset"] = capacity["dataset"] or theory["diagnostics"]["dataset"]
    return theory | sections
