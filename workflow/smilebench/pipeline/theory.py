"""The theory experiments' part of a plan."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from smilebench._errors import Damaged, SetupError
from smilebench._files import PACKAGE, digest, slug
from smilebench.config.methods import Method
from smilebench.config.model import Config
from smilebench.config.settings import Settings
from smilebench.config.sources import Source
from smilebench.pipeline.batches import Batch
from smilebench.pipeline.cells import Cell
from smilebench.pipeline.inspection import inspect_methods
from smilebench.store.code import Code, theory_code
from smilebench.store.folder import files_hash
from smilebench.store.keys import cell_key, data_key
from smilebench.store.records import read_fields

Entry = TypeVar("Entry", Source, Method)

_OWN = " for the theory"


@dataclass(frozen=True)
class Part:
    """An experiment on SMILE, or one method's diagnostics."""

    name: str  # the experiment's or the method's
    dataset: str  # a key of the plan's `sources`, as a method's name is of its `methods`
    key: str  # a hash of all that decides it but the libraries' versions
    file: str  # relative to the run's folder
    is_due: bool


@dataclass(frozen=True)
class TheoryPlan:
    """All that the target `theory` needs."""

    experiments: list[Part]
    diagnostics: list[Part]  # a method's own rule runs these, as `batches`
    batches: list[Batch]
    versions: dict[str, str]
    stamp: str

    def due(self) -> list[Part]:
        return [part for part in (*self.experiments, *self.diagnostics) if part.is_due]

    def experiment(self, stem: str) -> Part:
        """By the name of its file."""
        return next(part for part in self.experiments if Path(part.file).stem == stem)

    def named_keys(self) -> dict[str, str]:
        """As provenance.json has them."""
        keys = {f"{part.name} on {part.dataset}": part.key for part in self.experiments}
        keys |= {f"diagnostics of {part.name} on {part.dataset}": part.key for part in self.diagnostics}
        return {name.replace(_OWN, ""): key for name, key in keys.items()}


def theory_datasets(config: Config) -> list[str]:
    """The datasets that the experiments run on."""
    return [dataset for _, dataset, _ in _experiments(config)]


def with_the_theorys(of_table: dict[str, Entry], of_theory: dict[str, Entry]) -> dict[str, Entry]:
    """A plan's sources, or its methods. Where the table's protocol makes another of a name, the plan has both."""
    entries = dict(of_table)
    for name, entry in of_theory.items():
        entries[name if of_table.get(name, entry) == entry else name + _OWN] = entry
    return entries


def _key(name: str, entries: Collection[str]) -> str:
    return name + _OWN if name + _OWN in entries else name


def _experiments(config: Config) -> list[tuple[str, str, Any]]:
    """Each one's file in theory/experiments, its dataset, and the settings that it reads besides SMILE's."""
    theory, overfitting = config.theory, config.theory.overfitting
    concentration, diagnostics = theory.concentration, theory.diagnostics
    descent = [overfitting.learning_rate, overfitting.max_iter]
    stochastic = replace(theory.optimizers, size=0, passes=0)
    return [
        ("concentration", concentration.dataset, [concentration, theory.record_every]),
        ("regularization", theory.regularization.dataset, theory.regularization),
        ("smile_diagnostics", diagnostics.dataset, [diagnostics.radii, diagnostics.long_run, theory.record_every]),
        *(("early_stopping", dataset, theory.record_every) for dataset in config.datasets),
        *(("overfitting", dataset, replace(overfitting, datasets=[])) for dataset in overfitting.datasets),
        ("smoothness", concentration.dataset, [theory.smoothness, overfitting.regularization, descent]),
        ("optimizers", concentration.dataset, replace(theory.optimizers, steps=0, repeats=0)),
        ("optimizers_concentration", concentration.dataset, [stochastic, concentration.sizes]),
        ("capacity", theory.capacity.dataset, [theory.capacity, overfitting.learning_rate]),
    ]


def plan_theory(
    config: Config, sources: dict[str, Source], methods: dict[str, Method], code: dict[str, Code], pipeline: Code
) -> TheoryPlan:
    """Which experiments and diagnostics are stored, and which are due."""
    if unfit := config.extensions_in_use():
        raise SetupError(
            f"The theory experiments need random splits, Euclidean distance and no noise. Remove {' and '.join(unfit)}."
        )
    theory, diagnostics = config.theory, config.theory.diagnostics
    smile = Settings("smilebench.learners.SMILE", params=theory.smile)
    (smile_code,) = inspect_methods({"theory.smile": smile}).code.values()
    theory_version = theory_code().version
    shared = [theory.smile, smile_code.version, pipeline.version, theory_version]
    experiments = []
    for name, dataset, own in _experiments(config):
        source = sources[_key(dataset, sources)]
        key = digest([data_key(source), source.protocol, name, own, shared])
        file = f"theory/parts/{name}-{slug(dataset)}-{digest([key, smile_code.libraries])}.json"
        experiments.append(Part(name, _key(dataset, sources), key, file, not _is_stored(config.output / file)))

    dataset, names = _key(diagnostics.dataset, sources), [_key(name, methods) for name in diagnostics.methods]
    source, by_method, batches = sources[dataset], [], []
    for number, name in enumerate(dict.fromkeys(names)):
        settings = methods[name].settings
        own = [diagnostics.sizes, diagnostics.repeats, settings.limits, settings.time_limit]
        of_method = cell_key(source, settings, replace(code[name], libraries={}), pipeline)
        key = digest([of_method, own, theory_version])
        folder = f"cells/diagnostics/{slug(methods[name].name)}-{digest([key, code[name].libraries])}"
        file = f"{folder}/diagnostics.json"
        is_due = methods[name].name in config.refit or not _is_stored(config.output / file)
        by_method.append(Part(name, dataset, key, file, is_due))
        if is_due:
            batches.append(Batch(f"diagnostics-{slug(name)}-{number}", [Cell(dataset, name, folder)], True))
    files = [part.file for part in (*experiments, *by_method)]
    shown = [sources, [methods[name] for name in names], config.departures(), config.notice, theory]
    drawing = files_hash(PACKAGE / "theory", PACKAGE / "reporting")
    stamp = digest([files, shown, drawing])
    return TheoryPlan(experiments, by_method, batches, smile_code.libraries, stamp)


def _is_stored(path: Path) -> bool:
    try:
        return bool(read_fields(path)[1])
    except (FileNotFoundError, Damaged):
        return False
