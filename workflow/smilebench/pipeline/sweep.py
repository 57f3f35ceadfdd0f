"""The sweep's part of a plan. A point is an ordinary cell, of a variant of its dataset or of its method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench._files import digest
from smilebench.config.methods import Method, resolve_method
from smilebench.config.model import Config, Sweep
from smilebench.config.sources import Source
from smilebench.pipeline.batches import Batch, deal
from smilebench.pipeline.cells import Cell, CellPlanner, contents, reused_hashes
from smilebench.pipeline.inspection import inspect_methods, parameter_values
from smilebench.store.fingerprint.code import Code, with_files
from smilebench.store.folder import REPORTING_CODE, files_hash


@dataclass(frozen=True)
class Point:
    value: str  # as text
    dataset: str  # as the config names it, like `method`
    method: str
    folder: str  # its cell's, which other points may share


@dataclass(frozen=True)
class SweepPlan:
    points: list[Point]
    cells: list[Cell]
    batches: list[Batch]
    shared_batches: list[Batch]  # those of `batches` that the table needs too
    datasets: list[Source]  # for display, like `methods`
    methods: list[Method]
    notes: list[str]
    stamp: str


class SweepPlanner:
    """It adds the variants to the plan's `sources`, `methods` and `code`, under names such as "heart with seed=1"."""

    def __init__(
        self,
        config: Config,
        sources: dict[str, Source],
        methods: dict[str, Method],
        code: dict[str, Code],
        search_path: Sequence[str],
    ) -> None:
        if not config.swept:
            raise SetupError(
                "The target sweep needs the key sweep, as in --config 'sweep={train_fraction: [0.2, 0.4, 0.6]}'."
            )
        self._config, self._sweep, self._search_path = config, config.swept, search_path
        self._sources, self._methods, self._code = sources, methods, code

    def plan(self, planner: CellPlanner, table: list[Cell], cores: int, run_id: str) -> SweepPlan:
        config, sweep = self._config, self._sweep
        datasets, notes = self._datasets()
        forms = self._method_variants() if sweep.method else {}
        known = {(cell.dataset, cell.method): cell for cell in table}

        def cell_of(dataset: str, method: str) -> Cell:
            if (dataset, method) not in known:
                cell = planner.plan(self._sources[dataset], self._methods[method], self._code[method], in_table=False)
                known[dataset, method] = replace(cell, dataset=dataset, method=method)
            return known[dataset, method]

        points, cells = [], {}
        for dataset in datasets:
            for text, value in zip(sweep.texts, sweep.values, strict=True):
                source = dataset if sweep.method else self._source_variant(dataset, value)
                for method in self._config.columns:
                    equals = [cell_of(source, name) for name in (forms[text] if method == sweep.method else [method])]
                    cell = min(equals, key=lambda cell: len(cell.due))
                    points.append(Point(text, dataset, method, cell.folder))
                    cells[cell.folder] = cell

        # Dealt apart, so that either target fits only what it needs, and the two together fit nothing twice.
        in_table = {cell.folder for cell in table}
        shared = [cell for cell in cells.values() if cell.folder in in_table]
        own = [cell for cell in cells.values() if cell.folder not in in_table]
        shared_batches = deal(shared, self._sources, self._methods, cores, "table-and-sweep-")
        shown = [sweep, config.metrics, config.focus, points]
        shown += [[self._sources[name] for name in datasets], [self._methods[name] for name in self._config.columns]]
        made_from = [
            contents(cells.values(), run_id),
            reused_hashes(config.reused_folders),
            files_hash(*REPORTING_CODE),
        ]
        return SweepPlan(
            points=points,
            cells=list(cells.values()),
            batches=[*shared_batches, *deal(own, self._sources, self._methods, cores, "sweep-")],
            shared_batches=shared_batches,
            datasets=[self._sources[name] for name in datasets],
            methods=[self._as_shown(name) for name in self._config.columns],
            notes=[*notes, *planner.origin_notes],
            stamp=digest([shown, *made_from]),
        )

    def _datasets(self) -> tuple[list[str], list[str]]:
        """Those that the sweep applies to, and a note on the others."""
        names = self._config.datasets
        given = [name for name in names if self._sources[name].has_given_split]
        if self._sweep.key != "train_fraction" or not given:
            return names, []
        if given == names:
            raise SetupError(f"sweep cannot vary train_fraction, since the split of {', '.join(given)} is given.")
        note = f"The sweep leaves out {', '.join(given)}: train_fraction does not change a given split."
        return [name for name in names if name not in given], [note]

    def _source_variant(self, name: str, value: Any) -> str:
        source = self._sources[name]
        protocol = replace(source.protocol, **{self._sweep.key: value})
        if protocol == source.protocol:
            return name
        variant = f"{name} with {self._sweep.key}={value}"
        self._sources[variant] = with_files(replace(source, protocol=protocol))
        return variant

    def _method_variants(self) -> dict[str, list[str]]:
        """For each value, the methods that have it. They give the same results, but under different keys."""
        sweep, name = self._sweep, self._sweep.method
        if name not in self._config.columns:
            raise SetupError(
                f"sweep names {name!r}, which is not in methods or controls. {suggest(name, self._config.columns)}"
            )
        if self._methods[name].settings.rule:
            raise SetupError(f"sweep cannot vary {sweep.key}: {name} is a rule, whose program sets its own parameters.")
        variants = {text: f"{name} with {sweep.parameter}={text}" for text in sweep.texts}
        values = zip(variants.values(), sweep.values, strict=True)
        methods = {variant: _with_value(sweep, value, self._config) for variant, value in values}
        settings = {variant: method.settings for variant, method in methods.items()}
        self._code |= inspect_methods(settings, self._search_path)
        self._methods |= methods
        equals = {} if sweep.parameter == "neighbors" else self._equals(list(methods))
        columns = {other: digest(self._methods[other].settings) for other in (name, *self._config.columns)}
        forms = {}
        for text, variant in variants.items():
            names = [variant, *equals.get(variant, [])]
            # The table's cells come first, also where it has these settings under another name.
            keys = [digest(self._methods[form].settings) for form in names]
            in_table = [other for other, key in columns.items() if key in keys]
            forms[text] = in_table[:1] or names
        return forms

    def _equals(self, variants: list[str]) -> dict[str, list[str]]:
        """For each variant, the methods that have its value anyway: the one in the table, or by a default."""
        name, parameter = self._sweep.method, self._sweep.parameter
        fixed = self._methods[variants[0]]
        others = {key: value for key, value in fixed.settings.params.items() if key != parameter}
        by_default = f"{name} with the default {parameter}"
        self._methods[by_default] = replace(fixed, settings=replace(fixed.settings, params=others))
        settings = {form: self._methods[form].settings for form in (name, by_default, *variants)}
        values = parameter_values(settings, parameter, self._search_path)
        equals = {
            variant: [form for form in (name, by_default) if values[form] == values[variant]]
            for variant in variants
            if values[variant] is not None
        }
        for variant in (variant for variant, forms in equals.items() if by_default in forms):
            self._code[by_default] = self._code[variant]
        return equals

    def _as_shown(self, name: str) -> Method:
        """A title or a legend must not name one k where the sweep varies it."""
        if (name, "neighbors") != (self._sweep.method, self._sweep.parameter):
            return self._methods[name]
        label = resolve_method(name, replace(self._config, neighbors=self._sweep.values)).label
        return replace(self._methods[name], label=label, neighbors=[])


def _with_value(sweep: Sweep, value: Any, config: Config) -> Method:
    """The method as `extends` would make it, so that a table which later fixes this value finds the cells."""
    original, adjusted = resolve_method(sweep.method, config), f"{sweep.key}={value}"
    if sweep.parameter == "neighbors":
        change, config = {"neighbors": value}, replace(config, neighbors=None)
    else:
        change = {"params": {sweep.parameter: value}}
    definitions = config.method_definitions | {adjusted: {"extends": sweep.method, **change}}
    variant = resolve_method(adjusted, replace(config, method_definitions=definitions))
    return replace(original, settings=variant.settings)
