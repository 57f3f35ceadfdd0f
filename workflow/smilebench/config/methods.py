"""Resolve a method's name to its full definition: the user's entry, what it extends, or the catalogue's."""

import functools
import json
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench._files import PROJECT, read_yaml
from smilebench.config.defaults import PROTOCOLS
from smilebench.config.model import Config, shown
from smilebench.config.settings import RESULT_SETTINGS, SPACE_KEYS, Settings
from smilebench.config.spaces import Grid, values_in_words
from smilebench.config.standard import standard
from smilebench.metrics import scored_at_fit

Definition = dict[str, Any]  # an entry of `method_definitions` or of the catalogue, as it is written


@dataclass(frozen=True)
class Method:
    """A column of the tables: its Settings, and how it is shown."""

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
    """data/methods.yaml, whose definitions are those of the paper's protocol."""
    return read_yaml(PROJECT / "data" / "methods.yaml")


def require_defined(name: str, config: Config) -> None:
    """Refuse a name that is neither built in nor defined."""
    known = [*catalogue()["methods"], *config.method_definitions]
    if name not in known:
        raise SetupError(f"Unknown method {name!r}. {suggest(name, known)}")


@functools.cache
def built_in_methods(protocol: str) -> dict[str, Definition]:
    """The catalogue's definitions, as the protocol of this name has them."""
    definitions = dict(catalogue()["methods"])
    if protocol == "standard":
        for name, entry in definitions.items():
            tuned = {"neighbors": "tuned"} if "neighbors" in entry else {}
            definitions[name] = _adjusted(entry, tuned | standard().methods.get(name, {}))
    return definitions


def resolve_method(name: str, config: Config) -> Method:
    """The Method that a name stands for in this config."""
    definition = _inherit(name, config, ())
    built_in = built_in_methods(config.protocol_name).get(name, {})
    settings = _settings(name, definition, config.neighbors, config.budget)
    # An estimator's caveats hold under any name.
    relatives = (entry for entry in catalogue()["methods"].values() if entry["estimator"] == settings.estimator)
    notes = [*next((entry.get("notes", []) for entry in relatives), []), *definition.get("notes", [])]
    published = False
    if built_in.get("published"):
        is_papers = config.protocol_name == "paper"
        published = is_papers and _gives_the_same(settings, _settings(name, built_in))
        if not _gives_the_same(settings, _settings(name, built_in, config.neighbors, config.budget)):
            whose = "the paper's" if is_papers else "the standard protocol's"
            notes.append(f"Not {whose} settings: {_described(settings)}.")
    if settings.preprocessing is not None:
        steps = (
            f"Its preprocessing is {shown(settings.preprocessing)}"
            if settings.preprocessing
            else "It has no preprocessing"
        )
        notes.append(f"{steps}, in place of the run's.")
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
            metrics_at_fit=[] if settings.rule else scored_at_fit(config.metrics),
        ),
        splits_per_job=definition.get("splits_per_job"),
        latex_title=definition.get("latex_title"),
    )


def with_votes(config: Config, transformers: list[str]) -> Config:
    """The config, with k-NN after these methods: transformers that cannot predict, and whose definitions set no k."""
    if transformers and config.protocol_name == "paper":
        raise SetupError(
            f"Method {transformers[0]!r} has no predict. If it is a transformer, add `neighbors: 1` or another k."
        )
    voting = {name: config.method_definitions[name] | {"neighbors": "tuned"} for name in transformers}
    return replace(config, method_definitions=config.method_definitions | voting)


def is_built_in(settings: Settings) -> bool:
    """Whether a protocol has this estimator with these parameters, which then need no check."""
    entries = [entry for protocol in PROTOCOLS for entry in built_in_methods(protocol).values()]
    relatives = (_settings("", entry) for entry in entries if entry["estimator"] == settings.estimator)
    return any(
        (other.params, other.grid, bool(other.neighbors)) == (settings.params, settings.grid, bool(settings.neighbors))
        for other in relatives
    )


def _gives_the_same(settings: Settings, original: Settings) -> bool:
    """A sample has a footnote of its own, where it is drawn."""
    engines = {catalogue()["same_results"].get(each.estimator, each.estimator) for each in (settings, original)}
    keys = set(RESULT_SETTINGS) - {"estimator", "sample"}
    return len(engines) == 1 and all(getattr(settings, key) == getattr(original, key) for key in keys)


def _inherit(name: str, config: Config, seen: tuple[str, ...]) -> Definition:
    require_defined(name, config)
    own, built_in = config.method_definitions.get(name), built_in_methods(config.protocol_name).get(name, {})
    if name in seen and (name != seen[-1] or not built_in):
        raise SetupError(f"The methods extend each other in a circle: {' -> '.join([*seen, name])}.")
    if own is None or name in seen:  # an entry that extends its own name adjusts the built-in one
        return built_in
    if both := _tuned_parameters(own) & own.get("params", {}).keys():
        raise SetupError(f"Method {name!r} has {min(both)!r} in both params and grid.")
    if built_in and not own.keys() & {"estimator", "rule", "extends"}:
        return _adjusted(built_in, own)
    if "extends" not in own:
        return own
    base = _inherit(own["extends"], config, (*seen, name))
    if own["extends"] != name:
        base = _without(base, ("title", "latex_title"))
    if "estimator" in own or "rule" in own:
        base = _without(base, ("estimator", "rule", "notes", "keeps"))
    return _adjusted(base, own)


def _adjusted(base: Definition, changes: Definition) -> Definition:
    """A parameter that the changes fix leaves the space, and one that they tune leaves `params`."""
    fixed = changes.get("params", {})
    if "grid" in changes:
        base = _without(base, SPACE_KEYS)
    space = {key: [_without(part, fixed) for part in _as_list(base[key])] for key in SPACE_KEYS if key in base}
    if not any(part for parts in space.values() for part in parts):  # all is fixed, as if there had been no space
        base, space = _without(base, SPACE_KEYS), {}
    params = _without(base.get("params", {}), _tuned_parameters(changes)) | fixed
    limits = base.get("limits", {}) | changes.get("limits", {})
    return base | space | changes | {"params": params, "limits": limits}


def _without(mapping: dict[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}


def _tuned_parameters(definition: Definition) -> set[str]:
    return {parameter for grid in _as_list(definition.get("grid", {})) for parameter in grid}


def _settings(name: str, definition: Definition, neighbors: Any = None, budget: int | None = None) -> Settings:
    """`neighbors` and `budget` are the config's."""
    given = {entry.name: definition[entry.name] for entry in fields(Settings) if entry.name in definition}
    given |= {key: _ordered_grids(given[key]) for key in ("grid", "wide_grid") if key in given}
    ks = given.get("neighbors") and (neighbors or given["neighbors"])
    given["neighbors"] = standard().neighbors if ks == "tuned" else _ordered(_as_list(ks or []))
    if given.get("preprocessing") is not None:
        given["preprocessing"] = list(given["preprocessing"])
    estimator = given.get("estimator")
    if type(estimator) is str:  # and not an object from Python
        given["estimator"] = catalogue()["guarded"].get(estimator, estimator)
    if bool(estimator) == bool(given.get("rule")):
        raise SetupError(f"Method {name!r} needs either an estimator or a rule.")
    unusable = [key for key in ("params", "grid", "neighbors", "keeps", "sample") if given.get(key)]
    if given.get("rule") and unusable:
        raise SetupError(f"Method {name!r} is a rule, whose program does its own tuning; remove {unusable[0]}.")
    if estimator in catalogue()["unsupported"]:
        raise SetupError(f"Method {name!r}: {estimator} is unsupported. {catalogue()['unsupported'][estimator]}")
    settings = Settings(**given, budget=budget or standard().budget, wide_budget=budget or standard().wide.budget)
    # A budget that cannot matter must not change the result's key.
    narrow, wide = settings.space(is_wide=False), settings.space(is_wide=True)
    return replace(settings, budget=narrow.useful_budget(), wide_budget=wide.useful_budget())


def _ordered_grids(written: Grid | list[Grid]) -> Grid | list[Grid]:
    grids = [
        {name: _ordered(values) if isinstance(values, list) else values for name, values in sorted(grid.items())}
        for grid in _as_list(written)
    ]
    distinct = _ordered(grids)
    return distinct if len(distinct) > 1 else distinct[0]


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
    parts += [f"{key} tuned over {values_in_words(grid[key])}" for grid in settings.grids for key in grid]
    return "; ".join(parts) or f"{settings.estimator or settings.rule} with its defaults"
