"""The plan: all that a run's jobs need to know, worked out once, before any of them starts."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError
from smilebench._files import PROJECT, digest
from smilebench.config.methods import Method, require_defined, resolve_method, with_votes
from smilebench.config.model import Config
from smilebench.config.sources import Source, resolve_source
from smilebench.datasets.read import with_known_values
from smilebench.pipeline.batches import Batch, deal
from smilebench.pipeline.cells import Cell, CellPlanner, contents
from smilebench.pipeline.inspection import inspect_methods
from smilebench.pipeline.reuse import in_one_line, reused_hashes
from smilebench.pipeline.sweep import SweepPlan, SweepPlanner
from smilebench.pipeline.theory import TheoryPlan, plan_theory, theory_datasets, with_the_theorys
from smilebench.store.code import Code, pipeline_code
from smilebench.store.folder import REPORTING_CODE, Folder, files_hash
from smilebench.store.keys import with_files
from smilebench.store.provenance import all_versions, started_by

_TABULATING = [*REPORTING_CODE, PROJECT / "data" / "table1_published.csv"]


@dataclass(frozen=True)
class Targets:
    """What a command asks for."""

    table: bool = True
    theory: bool = False
    sweep: bool = False
    data: bool = False


@dataclass(frozen=True)
class Supplied:
    """What a caller settles in the config's place: `evaluate` its arrays, and `verify` all that a stored run had."""

    sources: Sequence[Source] = ()
    methods: Sequence[Method] = ()
    search_path: Sequence[str] = ()  # where users' modules are found


@dataclass(frozen=True)
class Plan:
    """Which splits are stored, reused or due, which job fits which, and the code that the keys stand for."""

    id: str
    config: Config
    targets: Targets
    sources: dict[str, Source]  # the table's, the theory's and the sweep's, like `methods`
    methods: dict[str, Method]
    code: dict[str, Code]  # by method
    pipeline: Code
    cells: list[Cell]  # the table's, like `batches`
    batches: list[Batch]
    theory: TheoryPlan | None
    sweep: SweepPlan | None
    stamp: str  # a hash of all that the tables are made from
    footnotes: list[str]  # on results that are reused
    not_reused: list[str]  # a line for the terminal, or none
    reuse_hashes: list[str]
    damage: list[str]  # a line for each stored file that must be made again
    versions: dict[str, str]  # of the libraries
    started_by: dict[str, Any]  # the `command`, `commit` and `smilebench_commit` of a provenance.json

    @property
    def output(self) -> Path:
        return self.config.output

    @property
    def folder(self) -> Path:
        """For what lasts only as long as the run: the plan itself, and what its jobs tell each other."""
        return self.output / "plans" / self.id

    def batch(self, name: str) -> Batch:
        return next(batch for batch in self.all_batches() if batch.name == name)

    def all_batches(self) -> list[Batch]:
        return [*self.batches, *(batch for part in (self.theory, self.sweep) if part for batch in part.batches)]

    def all_cells(self) -> list[Cell]:
        """Those that the targets need, each once."""
        cells = [*(self.cells if self.targets.table else []), *(self.sweep.cells if self.sweep else [])]
        return list({cell.folder: cell for cell in cells}.values())

    def announcement(self) -> str:
        """Which protocol the run took."""
        is_theory_alone = self.targets.theory and not (self.targets.table or self.targets.sweep)
        return (self.config.for_theory() if is_theory_alone else self.config).announcement()

    def notes(self) -> list[str]:
        """What the user is told before any job starts."""
        return list(dict.fromkeys([*self.not_reused, *self.footnotes, *(self.sweep.notes if self.sweep else [])]))

    def needed_datasets(self) -> list[str]:
        """The table's. One whose cells are all reused need not be at hand."""
        return list(dict.fromkeys(cell.dataset for cell in self.cells if cell.due or cell.stored))

    def data_file(self, dataset: str) -> Path:
        return self.output / self.sources[dataset].file

    def splits_file(self, dataset: str) -> Path:
        return self.output / self.sources[dataset].splits_file


def make_plan(
    config: Config,
    targets: Targets = Targets(),
    cores: int = 1,
    command: str = "",
    supplied: Supplied = Supplied(),
    will_run: bool = False,
) -> Plan:
    """Work out a run. Nothing is written, downloaded or parsed, but a new OpenML dataset if it `will_run`."""
    output = Folder(config.output)
    output.check()
    if any(output.is_at(Path(folder)) for folder in config.reuse):
        raise SetupError("reuse names the output_dir itself, whose finished cells are kept anyway; remove one of them.")
    pipeline, run_id, columns = pipeline_code(), uuid.uuid4().hex[:12], config.columns
    sources = _sources(config, targets, supplied)
    if will_run:
        sources = {name: with_known_values(source) for name, source in sources.items()}
    sources = {name: with_files(source, pipeline, config.metrics) for name, source in sources.items()}
    methods = _methods(config, targets, supplied)
    inspection = inspect_methods({name: method.settings for name, method in methods.items()}, supplied.search_path)
    config = with_votes(config, [methods[name].name for name in inspection.needing_a_vote])
    methods, code = _methods(config, targets, supplied), inspection.code
    inputs = [source.options[key] for source in sources.values() for key in source.options.keys() & {"path", "test"}]
    output.check(inputs=map(Path, [*inputs, *(file for each in code.values() for file in each.files)]))
    methods = {name: replace(method, version=code[name].version) for name, method in methods.items()}

    planner = CellPlanner(config, pipeline)
    cells = [planner.plan(sources[data], methods[name], code[name]) for data in config.datasets for name in columns]
    versions = all_versions({library: version for name in columns for library, version in code[name].libraries.items()})
    reuse_hashes = reused_hashes(config.reused_folders)
    shown = [config.written, [sources[name] for name in config.datasets], [methods[name] for name in columns]]
    theory = plan_theory(config.for_theory(), sources, methods, code, pipeline) if targets.theory else None
    # The table is settled before the sweep is planned, so that it is the same with and without one.
    footnotes = list(dict.fromkeys(planner.footnotes))
    stamp = digest([shown, contents(cells, run_id), footnotes, reuse_hashes, versions, files_hash(*_TABULATING)])
    sweep = None
    if targets.sweep:
        sweep_planner = SweepPlanner(config, sources, methods, code, pipeline, supplied.search_path)
        sweep = sweep_planner.plan(planner, cells, cores, run_id)
    swept = {cell.folder for cell in sweep.cells} if sweep else set()
    batches = deal([cell for cell in cells if cell.folder not in swept], sources, methods, cores)
    return Plan(
        id=run_id,
        config=config,
        targets=targets,
        sources=sources,
        methods=methods,
        code=code,
        pipeline=pipeline,
        cells=cells,
        batches=[*batches, *(sweep.shared_batches if sweep else [])],
        theory=theory,
        sweep=sweep,
        stamp=stamp,
        footnotes=footnotes,
        not_reused=in_one_line(planner.refusals),
        reuse_hashes=reuse_hashes,
        damage=planner.damage,
        versions=versions,
        started_by=started_by(command),
    )


def _sources(config: Config, targets: Targets, supplied: Supplied) -> dict[str, Source]:
    given = {source.name: source for source in supplied.sources}
    sources = {name: given.get(name) or resolve_source(name, config) for name in config.datasets}
    averaged = {name for names in config.averages.values() for name in names}
    for name in sorted(averaged - sources.keys() - config.dataset_definitions.keys()):
        resolve_source(name, config)  # the run may leave it out, but a misspelt name is refused
    names = theory_datasets(config) if targets.theory else []
    return with_the_theorys(sources, {name: resolve_source(name, config.for_theory()) for name in names})


def _methods(config: Config, targets: Targets, supplied: Supplied) -> dict[str, Method]:
    given = {method.name: method for method in supplied.methods}
    for name in (config.focus, *config.refit):
        if name not in given:
            require_defined(name, config)
    methods = {name: given.get(name) or resolve_method(name, config) for name in config.columns}
    names = config.theory.diagnostics.methods if targets.theory else []
    return with_the_theorys(methods, {name: resolve_method(name, config.for_theory()) for name in names})
