"""`smilebench report`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from smilebench._errors import SetupError, suggest
from smilebench._files import slug
from smilebench.api.run import Run, load
from smilebench.config.layers import Layer, merge, parse_override
from smilebench.config.methods import Method
from smilebench.config.model import make_config
from smilebench.config.sources import Source
from smilebench.store.folder import is_snapshot
from smilebench.store.run import named

Entry = TypeVar("Entry", Source, Method)

_PARTS = ("datasets", "methods", "controls")
_LOOKS = ("metrics", "averages", "latex", "notice")
_FOR_DISPLAY = (*_PARTS, *_LOOKS, "focus", "method_definitions", "dataset_definitions")


def main(options: Namespace) -> int:
    """Write the tables and the page of a stored run, and print Table 1."""
    flags = {key: value for key in ("focus", "methods") if (value := getattr(options, key))}
    run, layer = load(options.folder), merge([*map(parse_override, options.config), flags])
    output = options.output_dir or (Path("results/report") if is_snapshot(run.folder) else options.folder)
    _as_shown(run, layer, options.metric, output).report(output)
    print((output / "table1.md").read_text(encoding="utf-8"), f"The page is {output / 'report.html'}", sep="\n")
    return 0


def _as_shown(run: Run, layer: Layer, leading: str | None, output: Path) -> Run:
    for key in layer.keys() - set(_FOR_DISPLAY):
        raise SetupError(f"A report fits nothing, so it cannot change {key!r}. It takes {', '.join(_FOR_DISPLAY)}.")
    old = run.provenance
    stored: Layer = {
        "datasets": [source.name for source in old.datasets],
        "methods": [method.name for method in old.methods if method.role == "method"],
        "controls": [method.name for method in old.methods if method.role == "control"],
        "focus": old.focus,
        **{key: old.config[key] for key in _LOOKS if key in old.config},
    }
    if layer.keys() & set(_PARTS) and output.resolve() != run.folder.resolve():
        # So that two parts of one run can stand in one document.
        stored["latex"] = vars(old.latex) | {"label": f"{old.latex.label}-{slug(output.resolve().name)}"}
    config = make_config([stored, layer])
    if leading:
        config = make_config([stored, layer, {"metrics": list(dict.fromkeys([leading, *config.metrics]))}])
    for definitions, entries in ((config.method_definitions, old.methods), (config.dataset_definitions, old.datasets)):
        for name in definitions.keys() - {entry.name for entry in entries}:
            raise SetupError(f"This run has no {name!r}. {suggest(name, [*stored['methods'], *stored['datasets']])}")
    roles = {name: "method" if name in config.methods else "control" for name in config.columns}
    methods = [replace(named(name, old.methods, "method"), role=role) for name, role in roles.items()]
    if "focus" in layer:
        named(config.focus, methods, "method among those shown,")
    sources = (named(name, old.datasets, "dataset") for name in config.datasets)
    provenance = replace(
        old,
        focus=config.focus,
        config=old.config | {key: config.written[key] for key in _LOOKS},
        datasets=[_retitled(source, config.dataset_definitions) for source in sources],
        methods=[_retitled(method, config.method_definitions) for method in methods],
        cells=[cell for cell in old.cells if cell.dataset in config.datasets and cell.method in roles],
    )
    is_shown = run.scores["dataset"].isin(config.datasets) & run.scores["method"].isin(list(roles))
    return replace(run, scores=run.scores[is_shown], provenance=provenance)


def _retitled(entry: Entry, definitions: dict[str, dict[str, Any]]) -> Entry:
    definition: dict[str, Any] = definitions.get(entry.name, {})
    for key in definition.keys() - {"title", "latex_title", "notes", "extends"}:
        raise SetupError(
            f"A report fits nothing, so of {entry.name} it can change the titles and notes, but not {key!r}."
        )
    if isinstance(entry, Method):
        inherited = None if "title" in definition else entry.latex_title
        entry = replace(entry, latex_title=definition.get("latex_title", inherited))
    notes = [*entry.notes, *definition.get("notes", [])]
    return replace(entry, label=definition.get("title", entry.label), notes=notes)
