"""The plan: all that a run's jobs need to know, worked out once, before any of them starts."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from smilebench._errors import SetupError
from smilebench._files import digest
from smilebench._paths import PROJECT, SNAPSHOT
from smilebench.config.methods import Method, require_defined, resolve_method
from smilebench.config.model import Config
from smilebench.config.sources import Source, resolve_source
from smilebench.pipeline.batches import Batch, deal
from smilebench.pipeline.cells import Cell, CellPlanner, contents, reused_hashes
from smilebench.pipeline.inspection import inspect_methods
from smilebench.pipeline.seals import REPORTING_CODE, files_hash
from smilebench.pipeline.sweep import SweepPlan, SweepPlanner
from smilebench.pipeline.theory import TheoryPlan, plan_theory, theory_datasets
from smilebench.store.environment import all_versions, commit_of, own_commit
from smilebench.store.fingerprint.code import Code, evaluation_code
from smilebench.store.fingerprint.keys import with_files

_TABULATING = [*REPORTING_CODE, PROJECT / "data" / "table1_published.csv"]


@dataclass(frozen=True)
class Plan:
    id: str
    config: Config
    sources: dict[str, Source]  # the table's, the theory's and the sweep's, like `methods`
    methods: dict[str, Method]
    code: dict[str, Code]  # by method
    cells: list[Cell]  # the table's, like `batches`
    batches: list[Batch]
    theory: TheoryPlan | None
    sweep: SweepPlan | None
    stamp: str  # a hash of all that the tables are made from
    reuse_notes: list[str]
    reuse_hashes: list[str]
    reuses_other_code: bool
    damage: list[str]  # a line for each stored file that must be made again
    evaluation_code: str
    versions: dict[str, str]
    command: str
    commit: str | None
    smilebench_commit: str | None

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

    def all_cells(self, with_table: bool = True) -> list[Cell]:
        """The table's and the sweep's, each once."""
        cells = [*(self.cells if with_table else []), *(self.sweep.cells if self.sweep else [])]
        return list({cell.folder: cell for cell in cells}.values())

    def notes(self) -> list[str]:
        """What the user is told before any job starts."""
        return list(dict.fromkeys([*self.reuse_notes, *(self.sweep.notes if self.sweep else [])]))

    def needed_sources(self) -> list[Source]:
        """A dataset whose cells are all reused need not be at hand."""
        return [
            self.sources[name] for name in dict.fromkeys(cell.dataset for cell in self.cells if cell.due or cell.stored)
        ]


def make_plan(
    config: Config,
    cores: int = 1,
    command: str = "",
    with_theory: bool = False,
    arrays: Sequence[Source] | None = None,
    with_sweep: bool = False,
) -> Plan:
    """Nothing is written. `arrays` are the datasets that `evaluate` holds in memory; the workflow has None."""
    _check_output(config)
    for name in (config.focus, *config.refit):
        require_defined(name, config)
    in_memory = {source.name: source for source in arrays or ()}
    dataset_names = [*config.datasets, *(theory_datasets(config) if with_theory else [])]
    sources = {name: with_files(in_memory.get(name) or resolve_source(name, config)) for name in dataset_names}
    columns = config.columns
    method_names = [*columns, *(config.theory.diagnostics.methods if with_theory else [])]
    methods = {name: resolve_method(name, config) for name in method_names}
    code = inspect_methods({name: method.settings for name, method in methods.items()}, arrays is not None)
    methods = {name: replace(method, source=code[name].source) for name, method in methods.items()}

    planner, run_id = CellPlanner(config), uuid.uuid4().hex[:12]
    cells = [planner.plan(sources[data], methods[name], code[name]) for data in config.datasets for name in columns]
    versions = all_versions({library: version for name in columns for library, version in code[name].versions.items()})
    reuse_hashes = reused_hashes(config.reuse)
    shown = [config.written, [sources[name] for name in config.datasets], [methods[name] for name in columns]]
    theory = plan_theory(config, sources, methods, code) if with_theory else None
    # The table is settled before the sweep is planned, so that it is the same with and without one.
    reuse_notes = list(planner.reuse_notes)
    stamp = digest([shown, contents(cells, run_id), reuse_notes, reuse_hashes, versions, files_hash(*_TABULATING)])
    sweep = SweepPlanner(config, sources, methods, code).plan(planner, cells, cores, run_id) if with_sweep else None
    swept = {cell.folder for cell in sweep.cells} if sweep else set()
    batches = deal([cell for cell in cells if cell.folder not in swept], sources, methods, cores)
    return Plan(
        id=run_id,
        config=config,
        sources=sources,
        methods=methods,
        code=code,
        cells=cells,
        batches=[*batches, *(sweep.shared_batches if sweep else [])],
        theory=theory,
        sweep=sweep,
        stamp=stamp,
        reuse_notes=reuse_notes,
        reuse_hashes=reuse_hashes,
        reuses_other_code=planner.reuses_other_code,
        damage=planner.damage,
        evaluation_code=evaluation_code(),
        versions=versions,
        command=command,
        commit=commit_of(Path()),
        smilebench_commit=own_commit(),
    )


def _check_output(config: Config) -> None:
    output = config.output
    if re.search(r"[{}\n]|^\s|\s$", str(output)):
        raise SetupError(
            f"output_dir {str(output)!r} has a brace, a line break or an outer space, which Snakemake misreads."
        )
    if output.resolve().is_relative_to(SNAPSHOT.resolve()):
        raise SetupError(f"{SNAPSHOT} is a snapshot that no rule writes; choose another output_dir.")
    if output.resolve() in (Path(folder).expanduser().resolve() for folder in config.reuse):
        raise SetupError("reuse names the output_dir itself, whose finished cells are kept anyway; remove one of them.")
