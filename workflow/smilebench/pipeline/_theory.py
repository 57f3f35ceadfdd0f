"""The theory experiments' part of a plan."""

from dataclasses import dataclass
from pathlib import Path

from smilebench._files import digest, slug
from smilebench._paths import PACKAGE
from smilebench.config._config import Config
from smilebench.config._methods import Method, Settings
from smilebench.config._sources import Source
from smilebench.pipeline._batches import Batch
from smilebench.pipeline._inspection import inspect_methods
from smilebench.pipeline._seals import files_hash
from smilebench.store._code import Code, evaluation_code, package_hash
from smilebench.store._keys import cell_key, data_key
from smilebench.store._records import Damaged, read_fields


@dataclass(frozen=True)
class Part:
    """An experiment on SMILE, or one method's diagnostics."""

    name: str  # the experiment's or the method's
    dataset: str
    file: str  # relative to the run's folder
    is_due: bool


@dataclass(frozen=True)
class TheoryPlan:
    experiments: list[Part]
    diagnostics: list[Part]  # a method's own rule runs these, as `batches`
    batches: list[Batch]
    versions: dict[str, str]
    stamp: str


def theory_datasets(config: Config) -> list[str]:
    theory = config.theory
    return [theory.concentration.dataset, theory.regularization.dataset, theory.diagnostics.dataset]


def plan_theory(
    config: Config, sources: dict[str, Source], methods: dict[str, Method], code: dict[str, Code]
) -> TheoryPlan:
    theory, diagnostics = config.theory, config.theory.diagnostics
    smile = Settings("smilebench.learners.SMILE", params=theory.smile)
    (smile_code,) = inspect_methods({"theory.smile": smile}, False).values()
    shared = [theory.smile, theory.record_every, smile_code.source, smile_code.versions, evaluation_code(smile)]
    shared.append(package_hash("theory/_experiments.py", "theory/_measures.py"))
    experiments = []
    for name, dataset, own in (
        ("concentration", theory.concentration.dataset, theory.concentration),
        ("regularization", theory.regularization.dataset, theory.regularization),
        ("smile_diagnostics", diagnostics.dataset, [diagnostics.radii, diagnostics.long_run]),
        *(("early_stopping", dataset, None) for dataset in config.datasets),
    ):
        key = digest([data_key(sources[dataset]), sources[dataset].protocol, own, shared])
        file = f"theory/parts/{name}-{slug(dataset)}-{key}.json"
        experiments.append(Part(name, dataset, file, not _is_stored(config.output / file)))

    source, by_method = sources[diagnostics.dataset], []
    for name in dict.fromkeys(diagnostics.methods):
        settings = methods[name].settings
        own = [diagnostics.sizes, diagnostics.repeats, settings.limits, settings.time_limit]
        key = digest([cell_key(source, settings, code[name]), own, package_hash("theory/_method_diagnostics.py")])
        file = f"cells/diagnostics/{slug(name)}-{key}/diagnostics.json"
        by_method.append(Part(name, source.name, file, name in config.refit or not _is_stored(config.output / file)))
    batches = [
        Batch(f"diagnostics-{slug(part.name)}-{number}", part.dataset, {part.name: [0]}, diagnostics=True)
        for number, part in enumerate(by_method)
        if part.is_due
    ]
    files = [part.file for part in (*experiments, *by_method)]
    shown = [sources, [methods[name] for name in diagnostics.methods], config.departures(), theory]
    stamp = digest([files, shown, files_hash(PACKAGE / "theory", PACKAGE / "reporting")])
    return TheoryPlan(experiments, by_method, batches, smile_code.versions, stamp)


def _is_stored(path: Path) -> bool:
    try:
        return bool(read_fields(path)[1])
    except (FileNotFoundError, Damaged):
        return False
