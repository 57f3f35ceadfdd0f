"""The settings of a run: the one model that types and checks them. docs/configuration.md gives their meaning."""

import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, WrapValidator
from pydantic.json_schema import SkipJsonSchema

from smilebench._errors import SetupError
from smilebench._files import DEFAULTS, PUBLISHED
from smilebench.config import fields as kinds
from smilebench.config.defaults import PROTOCOLS, default_protocol, defaults_of
from smilebench.config.fields import (
    ByName,
    Count,
    Flag,
    List,
    Maybe,
    Section,
    Several,
    Some,
    Text,
    Value,
    at_least,
    checked_as,
)
from smilebench.config.layers import Layer, merge, read_layer
from smilebench.config.protocol import Protocol
from smilebench.config.standard import standard

# A sweep varies these, and <method>.<parameter>.
_SWEPT = ("train_fraction", "train_rows", "seed", "label_noise", "noise_features", "n_components")
_RUN_CONTROL = ("mirror", "refit", "retry_failed", "stop_on_failure", "sweep")  # these change no result
_PAPER_HAS = {
    "n_splits": "the paper has 10 splits",
    "train_fraction": "the paper has 60% of the rows for training",
    "cv_folds": "the paper has 10 folds",
    "stratify": "the paper has unstratified splits",
    "preprocessing": "the paper has standardised features and rows of unit length",
    "splitting": "the paper has random splits",
    "distance": "the paper has Euclidean distance",
    "label_noise": "the paper changes no labels",
    "noise_features": "the paper adds no features",
    "group_copies": "the paper lets copies of a row fall on both sides",
    "train_rows": "the paper trains on all rows of the training side",
    "neighbors": "the paper has one fixed k per method",
    "tuning_metric": "the paper tunes by accuracy",
    "seed": "the benchmark's splits are those of seed 0",
}

adapter: Any = functools.cache(TypeAdapter)

_Once = AfterValidator(lambda names: list(dict.fromkeys(names)))
_Ascending = AfterValidator(lambda values: sorted(set(values)))
_Size = Annotated[int, at_least(4)]
_Sizes = Annotated[Some[_Size], _Ascending]
_Weights = Annotated[Some[kinds.Weight], _Ascending]
_Repeats = Annotated[int, checked_as(Maybe[Several])]  # null takes the diagnostics'
_Grids = Annotated[Any, kinds.one_or_more(ByName[kinds.Tuned])]


@dataclass(frozen=True)
class Latex(Section):
    """The looks of table1.tex."""

    caption: Maybe[kinds.AnyText] = None
    label: Annotated[kinds.AnyText, Field(pattern="^[A-Za-z0-9:_./+-]+$")] = "tab:table1"
    footnotes: Flag = True
    marks: Flag = False


@dataclass(frozen=True)
class Limits(Section):
    """The sizes past which a method is skipped."""

    rows: Count = 1
    features: Count = 1
    classes: Count = 1


@dataclass(frozen=True)
class MethodDefinition(Section):
    """An entry of `method_definitions`. Only the keys that are given count, so the defaults are never read."""

    estimator: Text = ""
    rule: Text = ""
    extends: Text = ""
    params: ByName[kinds.Parameter] = field(default_factory=dict)
    grid: _Grids = None
    sample: Maybe[Annotated[int, at_least(10)]] = None
    neighbors: kinds.Neighbors = None
    preprocessing: Maybe[kinds.Steps] = None
    time_limit: Maybe[kinds.Positive] = None
    splits_per_job: Count = 1
    limits: Annotated[Any, checked_as(Limits), WrapValidator(kinds.given_keys)] = None
    keeps: List[Text] = field(default_factory=list)
    sources: List[Text] = field(default_factory=list)
    title: Text = ""
    latex_title: Text = ""
    notes: List[Text] = field(default_factory=list)


@dataclass(frozen=True)
class DatasetDefinition(Section):
    """An entry of `dataset_definitions`. Only the keys that are given count, so the defaults are never read."""

    path: Text = ""
    openml: Count = 1
    extends: Text = ""
    label: Text = ""
    header: Flag = True
    features: Text = ""
    group: Text = ""
    examples_in: Text = ""
    test: Text = ""
    test_label: Text = ""
    test_features: Text = ""
    split_column: Text = ""
    preprocessing: kinds.Steps = ()
    drop: List[Text] = field(default_factory=list)
    keep: List[Text] = field(default_factory=list)
    categorical: List[Text] = field(default_factory=list)
    missing: List[Text] = field(default_factory=list)
    sheet: Text = ""
    format: Text = ""
    separator: Text = ""
    decimal: Text = ""
    encoding: Text = ""
    title: Text = ""
    notes: List[Text] = field(default_factory=list)


@dataclass(frozen=True)
class Concentration(Section):
    """Settings of the experiment on how the learned parameters vary from sample to sample."""

    dataset: Text
    sizes: _Sizes
    repeats: Several


@dataclass(frozen=True)
class Regularization(Section):
    """Settings of the experiment that varies SMILE's regularisation."""

    dataset: Text
    grid: _Weights


@dataclass(frozen=True)
class Diagnostics(Section):
    """Settings of the estimates of the bound's terms, and of the diagnostics of any method."""

    dataset: Text
    methods: Some[Text]
    sizes: _Sizes
    repeats: Several
    radii: _Weights
    long_run: Several


@dataclass(frozen=True)
class Overfitting(Section):
    """Settings of the experiment that lets SMILE overfit small samples."""

    datasets: Annotated[List[Text], _Once]
    sizes: _Sizes
    repeats: _Repeats
    regularization: kinds.Weight
    learning_rate: kinds.Positive
    max_iter: Maybe[Count]  # None is SMILE's


@dataclass(frozen=True)
class Smoothness(Section):
    """Settings of the experiment on the smoothness of the loss."""

    points: Several


@dataclass(frozen=True)
class Optimizers(Section):
    """Settings of the experiments that compare optimisers."""

    size: _Size
    regularization: kinds.Positive
    learning_rate: kinds.Positive
    batch_size: Count
    passes: Count
    steps: Count  # of the fits that compare the concentration, like `repeats`
    repeats: _Repeats


@dataclass(frozen=True)
class Capacity(Section):
    """Settings of the experiment that varies the number of prototypes."""

    dataset: Annotated[str, checked_as(Maybe[Text])]  # null takes the diagnostics'
    size: _Size
    repeats: _Repeats
    max_iter: Count
    prototypes: Annotated[Some[Count], _Ascending]
    grid: _Weights


@dataclass(frozen=True)
class Theory(Section):
    """The key `theory`: the settings of the experiments on the bound."""

    smile: ByName[Value]
    record_every: Count
    concentration: Concentration
    regularization: Regularization
    diagnostics: Diagnostics
    overfitting: Overfitting
    smoothness: Smoothness
    optimizers: Optimizers
    capacity: Capacity

    def completed(self, datasets: list[str]) -> "Theory":
        """What is left open follows the other experiments, to need no more data and be as small as they are."""
        overfitting, optimizers, capacity = self.overfitting, self.optimizers, self.capacity
        dataset, repeats = self.diagnostics.dataset, self.diagnostics.repeats
        in_use = [self.concentration.dataset, self.regularization.dataset, dataset, *datasets]
        overfitted = overfitting.datasets or list(dict.fromkeys(in_use))[:3]
        return replace(
            self,
            overfitting=replace(overfitting, datasets=overfitted, repeats=overfitting.repeats or repeats),
            optimizers=replace(optimizers, repeats=optimizers.repeats or repeats),
            capacity=replace(capacity, dataset=capacity.dataset or dataset, repeats=capacity.repeats or repeats),
        )


def as_text(value: Any) -> str:
    """A swept value, as the sweep's table has it."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


_SWEPT_TYPES = Protocol.__annotations__ | {"n_components": Count | None}


def _checked_sweep(given: dict[str, list[Any]]) -> dict[str, list[Any]]:
    if len(given) > 2:
        raise SetupError(f"sweep varies one or two keys at a time, but has {', '.join(given)}.")
    for key in given:
        if key not in _SWEPT and not all(key.rpartition(".")):
            raise SetupError(f"sweep cannot vary {key!r}. It takes {', '.join(_SWEPT)} or <method>.<parameter>.")
        kind: Any = Count if key.endswith(".neighbors") else _SWEPT_TYPES.get(key, Any)
        given |= TypeAdapter(dict[str, list[kind]]).validate_python({key: given[key]})
    return given


@dataclass(frozen=True, kw_only=True)
class Config(Protocol):
    """All keys of a run, checked, and with the protocol's values where they were left at null."""

    protocol_name: Annotated[str, kinds.one_of(PROTOCOLS)] = field(metadata={"alias": "protocol"})
    datasets: Annotated[Some[Text], _Once]
    methods: Annotated[Some[Text], _Once]
    controls: Annotated[List[Text], _Once]
    neighbors: kinds.Neighbors
    budget: Maybe[Count]
    tuning_metric: Annotated[str, checked_as(Maybe[kinds.MetricName])]  # null follows `splitting`
    metrics: Annotated[Some[kinds.MetricName], _Once]
    focus: Text
    averages: ByName[Annotated[Some[Text], _Once]]
    latex: Latex
    notice: Maybe[kinds.AnyText]
    reuse: Annotated[list[str], checked_as(Maybe[List[Text]]), AfterValidator(lambda folders: folders or [])]
    output_dir: Text
    mirror: Maybe[kinds.AnyText]
    refit: List[Text]
    retry_failed: Flag
    stop_on_failure: Flag
    # As written. `resolve_method` and `resolve_source` make a Method and a Source of them.
    method_definitions: ByName[Annotated[dict[str, Any], checked_as(MethodDefinition), WrapValidator(kinds.given_keys)]]
    dataset_definitions: ByName[
        Annotated[dict[str, Any], checked_as(DatasetDefinition), WrapValidator(kinds.given_keys)]
    ]
    sweep: Annotated[ByName[Annotated[Some[Value], AfterValidator(kinds.distinct)]], AfterValidator(_checked_sweep)]
    theory: Theory
    left_to_protocol: SkipJsonSchema[list[str]] = field(default_factory=list)  # the keys that were null

    @property
    def protocol(self) -> Protocol:
        """Folds have no use for `train_fraction`. It stays at its default, so that no key or footnote follows it."""
        protocol = Protocol(**{key.name: getattr(self, key.name) for key in fields(Protocol)})
        return replace(protocol, train_fraction=Protocol.train_fraction) if self.splitting == "folds" else protocol

    @property
    def written(self) -> Layer:
        """All that decides a result, as a config file has it."""
        return {key: value for key, value in as_json(self).items() if key not in _RUN_CONTROL}

    @property
    def output(self) -> Path:
        return Path(self.output_dir).expanduser()

    @property
    def reused_folders(self) -> list[str]:
        """`published` stands for the runs that come with the package, unless a folder has that name."""
        packaged = {} if Path("published").exists() else {"published": list(map(str, PUBLISHED))}
        return [folder for name in self.reuse for folder in packaged.get(name, [name])]

    @property
    def columns(self) -> list[str]:
        """The methods and then the controls, each once."""
        return list(dict.fromkeys([*self.methods, *self.controls]))

    def for_theory(self) -> "Config":
        """The experiments are the paper's, so they keep its protocol whichever the table takes."""
        papers = defaults_of("paper", self)
        return replace(self, protocol_name="paper", **{key: papers[key] for key in self.left_to_protocol})

    def announcement(self) -> str:
        """The line with which a run says which protocol it took."""
        steps = shown(self.preprocessing)
        return f"Protocol: {self.protocol_name}. {self.protocol.in_words()}; {self.cv_folds} folds to tune; {steps}."

    def departures(self) -> list[str]:
        """A footnote for each setting that leaves the run's protocol, as "<key> is <value>; <what that has>."."""
        unset: Layer = {"neighbors": None, "budget": None, "tuning_metric": "accuracy"}
        theirs = vars(Protocol()) | unset | defaults_of(self.protocol_name, self)
        ours = vars(self) | vars(self.protocol)
        contrasts = _PAPER_HAS
        if self.protocol_name == "standard":
            contrasts = {key: f"the standard protocol has {shown(theirs[key])}" for key in _PAPER_HAS}
            contrasts["neighbors"] = "the standard protocol tunes k from its list, unless a method sets its own"
            contrasts["train_rows"] = "the standard protocol trains on all rows of the training side"
            usual, wide = standard().budget, standard().wide.budget
            contrasts["budget"] = f"the standard protocol has {usual}, or {wide} on wide data"
        return [f"{key} is {shown(ours[key])}; {text}." for key, text in contrasts.items() if ours[key] != theirs[key]]


def shown(value: Any) -> str:
    """A value as a config file would have it."""
    return json.dumps(value, ensure_ascii=False).replace('"', "")


def as_json(config: Config) -> Layer:
    """All keys, as a config file has them."""
    values = json.loads(json.dumps(config, default=vars))
    del values["left_to_protocol"]
    return {"protocol": values.pop("protocol_name"), **values}


def make_config(layers: Iterable[Layer]) -> Config:
    """The packaged defaults, and these layers over them. Keys that are left at null get the protocol's values."""
    merged = merge([read_layer(DEFAULTS), *layers])
    unset = [key for key in standard().settings if kinds.as_null(merged.get(key)) is None]

    def under(name: str, run: Protocol) -> Config:
        defaults = defaults_of(name, run)
        return _checked(merged | {key: defaults[key] for key in unset} | {"protocol": name, "left_to_protocol": unset})

    # The protocol and its values depend on other keys, so a draft checks those first.
    named = kinds.as_null(merged.get("protocol"))
    draft = under("paper" if named is None else named, Protocol())
    config = under(draft.protocol_name if named else default_protocol(draft.datasets, draft.dataset_definitions), draft)
    if config.splitting == "folds" and config.n_splits < 2:
        raise SetupError("With splitting: folds, n_splits is the number of folds and must be 2 or more.")
    tuning_metric = config.tuning_metric or ("accuracy" if config.predicts else config.metrics[0])
    for name in (*config.metrics, tuning_metric):
        config.require_scorable(name)
    return replace(config, tuning_metric=tuning_metric, theory=config.theory.completed(config.datasets))


def _checked(values: Layer) -> Config:
    try:
        config = adapter(Config).validate_python(values)
        json.dumps([config.method_definitions, config.sweep, config.theory.smile])
    except ValidationError as error:
        raise SetupError(kinds.described(error)) from error
    except TypeError as error:
        raise SetupError(f"The config holds a value that is not text, a number or a list: {error}") from error
    return config
