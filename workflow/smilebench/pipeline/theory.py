"""The theory experiments' part of a plan."""

import functools
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from smilebench._files import digest, slug
from smilebench._paths import PACKAGE
from smilebench.config.methods import Method, Settings
from smilebench.config.model import Config
from smilebench.config.sources import Source
from smilebench.pipeline.batches import Batch
from smilebench.pipeline.inspection import inspect_methods
from smilebench.pipeline.seals import files_hash
from smilebench.store.fingerprint.code import Code, evaluation_code
from smilebench.store.fingerprint.code_text import bare_python, read_code
from smilebench.store.fingerprint.imports import follow_imports
from smilebench.store.fingerprint.keys import cell_key, data_key
from smilebench.store.records import Damaged, read_fields


@dataclass(frozen=True)
class Part:
    """An experiment on SMILE, or one method's diagnostics."""

    name: str  # the experiment's or the method's
    dataset: str
    key: str  # a hash of all that decides it but the libraries' versions
    file: str  # relative to the run's folder
    is_due: bool


@dataclass(frozen=True)
class TheoryPlan:
    experiments: list[Part]
    diagnostics: list[Part]  # a method's own rule runs these, as `batches`
    batches: list[Batch]
    versions: dict[str, str]
    stamp: str

    def named_keys(self) -> dict[str, str]:
        """As provenance.json has them."""
        keys = {f"{part.name} on {part.dataset}": part.key for part in self.experiments}
        return keys | {f"diagnostics of {part.name} on {part.dataset}": part.key for part in self.diagnostics}


def theory_datasets(config: Config) -> list[str]:
    return [dataset for _, dataset, _ in _experiments(config)]


def _experiments(config: Config) -> list[tuple[str, str, Any]]:
    """Each one's file in theory/experiments, its dataset, and the settings that it reads besides SMILE's."""
    theory, overfitting = config.theory, config.theory.overfitting
    concentration, diagnostics = theory.concentration, theory.diagnostics
    descent = [overfitting.learning_rate, overfitting.max_iter]
    return [
        ("concentration", concentration.dataset, [concentration, theory.record_every]),
        ("regularization", theory.regularization.dataset, theory.regularization),
        ("smile_diagnostics", diagnostics.dataset, [diagnostics.radii, diagnostics.long_run, theory.record_every]),
        *(("early_stopping", dataset, theory.record_every) for dataset in config.datasets),
        *(("overfitting", dataset, replace(overfitting, datasets=[])) for dataset in overfitting.datasets),
        ("smoothness", concentration.dataset, [theory.smoothness, overfitting.regularization, descent]),
        ("optimizers", concentration.dataset, replace(theory.optimizers, steps=0, repeats=0)),
        (
            "optimizers_concentration",
            concentration.dataset,
            [replace(theory.optimizers, size=0, passes=0), concentration.sizes],
        ),
        ("capacity", theory.capacity.dataset, [theory.capacity, overfitting.learning_rate]),
    ]


def plan_theory(
    config: Config, sources: dict[str, Source], methods: dict[str, Method], code: dict[str, Code]
) -> TheoryPlan:
    theory, diagnostics = config.theory, config.theory.diagnostics
    smile = Settings("smilebench.learners.SMILE", params=theory.smile)
    (smile_code,) = inspect_methods({"theory.smile": smile}, False).values()
    shared = [theory.smile, smile_code.source, evaluation_code(smile)]
    experiments = []
    for name, dataset, own in _experiments(config):
        source = sources[dataset]
        key = digest([data_key(source), source.protocol, own, shared, _theory_code(f"experiments.{name}")])
        file = f"theory/parts/{name}-{slug(dataset)}-{digest([key, smile_code.versions])}.json"
        experiments.append(Part(name, dataset, key, file, not _is_stored(config.output / file)))

    source, by_method = sources[diagnostics.dataset], []
    for name in dict.fromkeys(diagnostics.methods):
        settings = methods[name].settings
        own = [diagnostics.sizes, diagnostics.repeats, settings.limits, settings.time_limit]
        of_method = cell_key(source, settings, replace(code[name], versions={}))
        key = digest([of_method, own, _theory_code("experiments.method_diagnostics")])
        file = f"cells/diagnostics/{slug(name)}-{digest([key, code[name].versions])}/diagnostics.json"
        is_due = name in config.refit or not _is_stored(config.output / file)
        by_method.append(Part(name, source.name, key, file, is_due))
    batches = [
        Batch(f"diagnostics-{slug(part.name)}-{number}", part.dataset, {part.name: [0]}, diagnostics=True)
        for number, part in enumerate(by_method)
        if part.is_due
    ]
    files = [part.file for part in (*experiments, *by_method)]
    shown = [sources, [methods[name] for name in diagnostics.methods], config.departures(), theory]
    stamp = digest([files, shown, files_hash(PACKAGE / "theory", PACKAGE / "reporting")])
    return TheoryPlan(experiments, by_method, batches, smile_code.versions, stamp)


@functools.cache
def _theory_code(module: str) -> str:
    """A hash of the part of an experiment that measures, and of the theory's modules that this part may use."""
    hashes = {}
    for name, path in follow_imports([f"smilebench.theory.{module}"]).files.items():
        if name.startswith("smilebench.theory.") and path.stem not in ("_axes", "_verdicts"):
            hashes[name] = digest(bare_python(read_code(path).partition(b"\ndef tables(")[0]).decode())
    return digest(hashes)


def _is_stored(path: Path) -> bool:
    try:
        return bool(read_fields(path)[1])
    except (FileNotFoundError, Damaged):
        return False
