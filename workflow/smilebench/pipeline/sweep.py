"""The sweep's part of a plan. A point is an ordinary cell, of a variant of its dataset or of its method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench._files import digest
from smilebench.config.methods import Method, resolve_method
from smilebench.config.model import Config, as_text
from smilebench.config.sources import Source
from smilebench.config.values import LivePath
from smilebench.pipeline.batches import Batch, deal
from smilebench.pipeline.cells import Cell, CellPlanner, contents
from smilebench.pipeline.inspection import inspect_methods, parameters_named
from smilebench.pipeline.reuse import reused_hashes
from smilebench.store.code import Code
from smilebench.store.folder import REPORTING_CODE, files_hash
from smilebench.store.keys import with_files


@dataclass(frozen=True)
class Point:
    """One method on one dataset at one value, or pair of values, of the sweep."""

    values: dict[str, str]  # by swept key, as text
    setting: str  # those of them that reach this method, such as "seed=1, svm.C=10"
    dataset: str  # as the config names it, like `method`
    method: str
    folder: str  # its cell's, which other points may share


@dataclass(frozen=True)
class SweepPlan:
    """All that the target `sweep` needs."""

    points: list[Point]
    cells: list[Cell]
    batches: list[Batch]
    shared_batches: list[Batch]  # those of `batches` that the table needs too
    datasets: list[Source]  # for display, like `methods`
    methods: list[Method]
    notes: list[str]
    stamp: str


@dataclass(frozen=True)
class SweepPlanner:
    """Adds the variants to the plan's `sources`, `methods` and `code`, under names such as "heart with seed=1"."""

    _config: Config
    _sources: dict[str, Source]
    _methods: dict[str, Method]
    _code: dict[str, Code]
    _pipeline: Code
    _search_path: Sequence[str]

    def plan(self, planner: CellPlanner, table: list[Cell], cores: int, run_id: str) -> SweepPlan:
        config = self._config
        if not config.sweep:
            raise SetupError("The target sweep needs the key sweep, as in --config 'sweep={label_noise: [0, 0.2]}'.")
        datasets, notes = self._datasets()
        varied = {key: self._varied_by(key) for key in config.sweep}
        for name in config.columns:
            self._add_variants(name, _by_parameter(config.sweep, varied, name))
        known = {(cell.dataset, cell.method): cell for cell in table}

        def cell_of(dataset: str, method: str) -> Cell:
            if (dataset, method) not in known:
                cell = planner.plan(self._sources[dataset], self._methods[method], self._code[method], in_table=False)
                known[dataset, method] = replace(cell, dataset=dataset, method=method)
            return known[dataset, method]

        points = []
        cells: dict[str, Cell] = {}
        for dataset, values, method in product(datasets, _grid(config.sweep), config.columns):
            source = self._source_variant(dataset, {key: values[key] for key in values if not varied[key]})
            cell = cell_of(source, _named(method, _by_parameter(values, varied, method)))
            setting = _in_words({key: values[key] for key in values if not varied[key] or method in varied[key]})
            points.append(Point({key: as_text(values[key]) for key in values}, setting, dataset, method, cell.folder))
            cells.setdefault(cell.folder, cell)

        # Dealt apart, so that either target fits only what it needs, and the two together fit nothing twice.
        in_table = {cell.folder for cell in table}
        shared = [cell for cell in cells.values() if cell.folder in in_table]
        own = [cell for cell in cells.values() if cell.folder not in in_table]
        shared_batches = deal(shared, self._sources, self._methods, cores, "table-and-sweep-")
        shown = [list(config.sweep.items()), config.metrics, config.focus, points]
        shown += [[self._sources[name] for name in datasets], [self._methods[name] for name in config.columns]]
        earlier = reused_hashes(config.reused_folders)
        made_from = [contents(cells.values(), run_id), earlier, files_hash(*REPORTING_CODE)]
        return SweepPlan(
            points=points,
            cells=list(cells.values()),
            batches=[*shared_batches, *deal(own, self._sources, self._methods, cores, "sweep-")],
            shared_batches=shared_batches,
            datasets=[self._sources[name] for name in datasets],
            methods=[self._as_shown(name) for name in self._config.columns],
            notes=[*notes, *planner.footnotes],
            stamp=digest([shown, *made_from]),
        )

    def _datasets(self) -> tuple[list[str], list[str]]:
        """Those that the sweep applies to, and a note on the others."""
        names = self._config.datasets
        given = [name for name in names if self._sources[name].has_given_split]
        if "train_fraction" not in self._config.sweep or not given:
            return names, []
        if given == names:
            raise SetupError(f"sweep cannot vary train_fraction, since the split of {', '.join(given)} is given.")
        note = f"The sweep leaves out {', '.join(given)}: train_fraction does not change a given split."
        return [name for name in names if name not in given], [note]

    def _varied_by(self, key: str) -> dict[str, str]:
        """By method, the parameter that the key sets; nothing, for a key of the protocol."""
        name, _, parameter = key.rpartition(".")
        columns = self._config.columns
        if key == "train_fraction" and self._config.splitting == "folds":
            raise SetupError("sweep cannot vary train_fraction, which plays no part with splitting: folds.")
        if key == "n_components":
            return self._reducing()
        if not name:
            return {}
        if name not in columns:
            raise SetupError(f"sweep names {name!r}, which is not in methods or controls. {suggest(name, columns)}")
        if self._methods[name].settings.rule:
            raise SetupError(f"sweep cannot vary {key}: {name} is a rule, whose program sets its own parameters.")
        if key.endswith(".n_components") and "n_components" in self._config.sweep:
            raise SetupError(f"sweep has both n_components and {key}. Remove one of them.")
        return {name: parameter}

    def _reducing(self) -> dict[str, str]:
        """By method, the parameter that sets the size of its map. A control without one is a line for reference."""
        settings = {name: self._methods[name].settings for name in self._config.columns}
        found = parameters_named("n_components", settings, self._search_path)
        if not any(found.values()):
            raise SetupError(f"sweep cannot vary n_components: none of {', '.join(settings)} has that parameter.")
        for name, parameters in found.items():
            if len(parameters or []) > 1:
                keys = " or ".join(f"{name}.{parameter}" for parameter in parameters)
                raise SetupError(f"sweep cannot tell which n_components of {name} is meant. Sweep {keys}.")
            if parameters == [] and name in self._config.methods:
                raise SetupError(
                    f"sweep cannot vary n_components of {name}, which has no such parameter. "
                    "To draw it at its full size as a line for reference, move it to `controls`."
                )
        return {name: parameters[0] for name, parameters in found.items() if parameters}

    def _source_variant(self, name: str, changes: dict[str, Any]) -> str:
        source = self._sources[name]
        protocol = replace(source.protocol, **changes)
        if protocol == source.protocol:
            return name
        variant = replace(source, protocol=protocol)
        self._sources[_named(name, changes)] = with_files(variant, self._pipeline, self._config.metrics)
        return _named(name, changes)

    def _add_variants(self, name: str, values: dict[str, list[Any]]) -> None:
        if not values:
            return
        variants = {_named(name, changes): _with_values(name, changes, self._config) for changes in _grid(values)}
        settings = {variant: method.settings for variant, method in variants.items()}
        code = inspect_methods(settings, self._search_path).code
        self._code.update(code)
        for variant, method in variants.items():
            self._methods[variant] = replace(method, version=code[variant].version)

    def _as_shown(self, name: str) -> Method:
        """A title or a legend must not name one k where the sweep varies it."""
        if not (ks := self._config.sweep.get(f"{name}.neighbors")):
            return self._methods[name]
        label = resolve_method(name, replace(self._config, neighbors=ks)).label
        return replace(self._methods[name], label=label, neighbors=[])


def _grid(values: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(values, combination, strict=True)) for combination in product(*values.values())]


def _by_parameter(values: dict[str, Any], varied: dict[str, dict[str, str]], method: str) -> dict[str, Any]:
    """Those of the values that reach this method, under the names of its parameters."""
    return {varied[key][method]: value for key, value in values.items() if method in varied[key]}


def _in_words(changes: dict[str, Any]) -> str:
    return ", ".join(f"{key}={as_text(value)}" for key, value in changes.items())


def _named(name: str, changes: dict[str, Any]) -> str:
    return f"{name} with {_in_words(changes)}" if changes else name


def _with_values(name: str, changes: dict[str, Any], config: Config) -> Method:
    """The method as `extends` would make it, so that a table which later fixes these values finds the cells."""
    original, adjusted = resolve_method(name, config), _named(name, changes)
    params = {key: value for key, value in changes.items() if key != "neighbors"}
    definition = {"extends": name, "params": params}
    if "neighbors" in changes:
        definition["neighbors"], config = changes["neighbors"], replace(config, neighbors=None)
    definitions = config.method_definitions | {adjusted: definition}
    settings = resolve_method(adjusted, replace(config, method_definitions=definitions)).settings
    is_object = isinstance(settings.estimator, LivePath)  # which `extends` cannot change
    return replace(original, settings=settings.with_fixed(params) if is_object else settings)
