"""Resolve a method's name to its full definition: the user's entry, what it extends, or the catalogue's."""

import functools
import json
from dataclasses import dataclass, fields, replace
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench._files import PROJECT, read_yaml
from smilebench.config.model import Config
from smilebench.config.settings import RESULT_SETTINGS, Settings
from smilebench.metrics import of_maps


@dataclass(frozen=True)
class Method:
    name: str
    label: str  # for display
    role: str  # "method": a column of Table 1; "control": tabled apart
    published: str | None  # its column of the published table, if it runs with the catalogue's settings
    neighbors: list[int]
    notes: list[str]  # footnotes, due wherever its numbers appear
    inferred: list[str]  # settings that were inferred with the paper's table in view
    settings: Settings
    version: str = ""  # of its code, once that is known
    splits_per_job: int | None = None
    latex_title: str | None = None


@functools.cache
def catalogue() -> dict[str, Any]:
    return read_yaml(PROJECT / "data" / "methods.yaml")


def require_defined(name: str, config: Config) -> None:
    known = [*catalogue()["methods"], *config.method_definitions]
    if name not in known:
        raise SetupError(f"Unknown method {name!r}. {suggest(name, known)}")


def resolve_method(name: str, config: Config) -> Method:
    definition, built_in = _inherit(name, config, ()), catalogue()["methods"].get(name, {})
    settings = _settings(name, definition, config.neighbors)
    # An estimator's caveats hold under any name.
    relatives = (entry for entry in catalogue()["methods"].values() if entry["estimator"] == settings.estimator)
    notes = [*next((entry.get("notes", []) for entry in relatives), []), *definition.get("notes", [])]
    published = False
    if built_in.get("published"):
        published = _gives_the_same(settings, _settings(name, built_in, None))
        if not _gives_the_same(settings, _settings(name, built_in, config.neighbors)):
            notes.append(f"Not the paper's settings: {_described(settings)}.")
    ks = settings.neighbors if config.predicts else []
    settings = replace(settings, neighbors=ks, distance=config.distance, predicts=config.predicts)
    return Method(
        name=name,
        label=definition.get("title", "").replace("{k}", str(ks[0]) if len(ks) == 1 else "k") or name,
        role="method" if name in config.methods else "control",
        published=name if published else None,
        neighbors=ks,
        notes=list(dict.fromkeys(notes)),
        inferred=built_in.get("inferred", []) if published else [],
        settings=replace(
            settings,
            tuning_metric=config.tuning_metric if settings.is_tuned else settings.tuning_metric,
            map_metrics=[] if settings.rule else of_maps(config.metrics),
        ),
        splits_per_job=definition.get("splits_per_job"),
        latex_title=definition.get("latex_title"),
    )


def is_built_in(settings: Settings) -> bool:
    """Whether the catalogue has this estimator with these parameters, which then need no check."""
    return any(
        (entry["estimator"], entry.get("params", {}), entry.get("grid", {}), "neighbors" in entry)
        == (settings.estimator, settings.params, settings.grid, bool(settings.neighbors))
        for entry in catalogue()["methods"].values()
    )


def _gives_the_same(settings: Settings, original: Settings) -> bool:
    """A sample has a footnote of its own, where it is drawn."""
    estimator = catalogue()["same_results"].get(settings.estimator, settings.estimator)
    plain = replace(settings, estimator=estimator, sample=None)
    return all(getattr(plain, key) == getattr(original, key) for key in RESULT_SETTINGS)


def _inherit(name: str, config: Config, seen: tuple[str, ...]) -> dict[str, Any]:
    require_defined(name, config)
    own, built_in = config.method_definitions.get(name), catalogue()["methods"].get(name)
    if name in seen and (name != seen[-1] or built_in is None):
        raise SetupError(f"The methods extend each other in a circle: {' -> '.join([*seen, name])}.")
    if own is None or name in seen:  # an entry that extends its own name adjusts the built-in one
        return built_in
    fixed = own.get("params", {})
    tuned = {key for grid in _as_list(own.get("grid", {})) for key in grid}
    if both := tuned & fixed.keys():
        raise SetupError(f"Method {name!r} has {min(both)!r} in both params and grid.")
    if "extends" not in own:
        return own
    base = dict(_inherit(own["extends"], config, (*seen, name)))
    if own["extends"] != name:
        base.pop("title", None)
        base.pop("latex_title", None)
    if "estimator" in own or "rule" in own:
        for key in ("estimator", "rule", "notes", "keeps"):
            base.pop(key, None)
    params = {key: value for key, value in base.get("params", {}).items() if key not in tuned}
    grids = [{key: grid[key] for key in grid if key not in fixed} for grid in _as_list(base.get("grid", {}))]
    merged = {"params": params | fixed, "limits": base.get("limits", {}) | own.get("limits", {})}
    return base | {"grid": grids} | own | merged


def _settings(name: str, definition: dict[str, Any], override: int | list[int] | None) -> Settings:
    given = {entry.name: definition[entry.name] for entry in fields(Settings) if entry.name in definition}
    grids = _ordered([{key: _ordered(grid[key]) for key in sorted(grid)} for grid in _as_list(given.get("grid", {}))])
    ks = given.get("neighbors") and (override or given["neighbors"])
    estimator = given.get("estimator")
    given |= {
        "estimator": catalogue()["guarded"].get(estimator, estimator) if type(estimator) is str else estimator,
        "grid": grids if len(grids) > 1 else grids[0],
        "neighbors": _ordered(_as_list(ks or [])),
    }
    if bool(estimator) == bool(given.get("rule")):
        raise SetupError(f"Method {name!r} needs either an estimator or a rule.")
    unusable = [key for key in ("params", "grid", "neighbors", "keeps", "sample") if given.get(key)]
    if given.get("rule") and unusable:
        raise SetupError(f"Method {name!r} is a rule, whose program does its own tuning; remove {unusable[0]}.")
    if estimator in catalogue()["unsupported"]:
        raise SetupError(f"Method {name!r}: {estimator} is unsupported. {catalogue()['unsupported'][estimator]}")
    return Settings(**given)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _ordered(values: list[Any]) -> list[Any]:
    """Numbers ascending, then the rest: ties in tuning go to the smaller value however the list was written."""
    distinct = {json.dumps(value, sort_keys=True): value for value in values}
    numbers = sorted((value, text) for text, value in distinct.items() if isinstance(value, int | float))
    others = sorted(text for text, value in distinct.items() if not isinstance(value, int | float))
    return [value for value, _ in numbers] + [distinct[text] for text in others]


def _described(settings: Settings) -> str:
    parts = [f"{key} = {value}" for key, value in settings.params.items()]
    parts += [f"{key} tuned over {', '.join(map(str, grid[key]))}" for grid in settings.grids for key in grid]
    return "; ".join(parts) or f"{settings.estimator or settings.rule} with its defaults"
