"""Resolve a method's name to its full definition: the user's entry, what it extends, or the catalogue's."""

import functools
import json
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench._files import read_yaml
from smilebench._paths import PROJECT

_DEFAULTS: dict[str, Any] = {
    "estimator": None,
    "rule": None,
    "params": {},
    "grid": {},
    "neighbors": None,
    "time_limit": None,
    "limits": {},
    "keeps": None,
    "sources": [],
}
RESULT_SETTINGS = ("estimator", "rule", "params", "grid", "neighbors", "keeps")  # what a finished split depends on


@functools.cache
def catalogue() -> dict[str, Any]:
    return read_yaml(PROJECT / "data" / "methods.yaml")


def require_defined(name: str, config: dict[str, Any]) -> None:
    known = [*catalogue()["methods"], *config["method_definitions"]]
    if name not in known:
        raise SetupError(f"Unknown method {name!r}. {suggest(name, known)}")


def resolve_method(name: str, config: dict[str, Any]) -> dict[str, Any]:
    """A MethodInfo, less its role and source, and how its splits are dealt to jobs."""
    definition, built_in = _inherit(name, config, ()), catalogue()["methods"].get(name)
    settings = _settings(name, definition, config["neighbors"])
    published = bool(built_in and built_in.get("published"))
    if published:
        original = _settings(name, built_in, None)
        published = all(settings[key] == original[key] for key in RESULT_SETTINGS)
    # An estimator's caveats hold under any name.
    relatives = (entry for entry in catalogue()["methods"].values() if entry["estimator"] == settings["estimator"])
    caveats: list[str] = next((entry.get("notes", []) for entry in relatives), [])
    ks = settings["neighbors"]
    notes = [*caveats, *definition.get("notes", [])]
    if built_in and built_in.get("published") and not published and name in config["method_definitions"]:
        notes.append(f"Not the paper's settings: {_described(settings)}.")
    return {
        "name": name,
        "label": definition.get("title", "").replace("{k}", str(ks[0]) if len(ks) == 1 else "k") or name,
        "published": name if published else None,
        "neighbors": ks,
        "notes": list(dict.fromkeys(notes)),
        "inferred": built_in.get("inferred", []) if published else [],
        "settings": settings,
        "splits_per_job": definition.get("splits_per_job"),
    }


def _inherit(name: str, config: dict[str, Any], seen: tuple[str, ...]) -> dict[str, Any]:
    require_defined(name, config)
    own, built_in = config["method_definitions"].get(name), catalogue()["methods"].get(name)
    if name in seen and (name != seen[-1] or built_in is None):
        raise SetupError(f"The methods extend each other in a circle: {' -> '.join([*seen, name])}.")
    if own is None or name in seen:  # an entry that extends its own name adjusts the built-in one
        return built_in
    if both := own.get("params", {}).keys() & own.get("grid", {}).keys():
        raise SetupError(f"Method {name!r} has {min(both)!r} in both params and grid.")
    if "extends" not in own:
        return own
    base = dict(_inherit(own["extends"], config, (*seen, name)))
    if own["extends"] != name:
        base.pop("title", None)
    if "estimator" in own or "rule" in own:
        for key in ("estimator", "rule", "notes", "keeps"):
            base.pop(key, None)
    params = {key: value for key, value in base.get("params", {}).items() if key not in own.get("grid", {})}
    grid = {key: values for key, values in base.get("grid", {}).items() if key not in own.get("params", {})}
    merged = {"params": params | own.get("params", {}), "limits": base.get("limits", {}) | own.get("limits", {})}
    return base | {"grid": grid} | own | merged


def _settings(name: str, definition: dict[str, Any], override: int | list[int] | None) -> dict[str, Any]:
    settings = {key: definition.get(key, default) for key, default in _DEFAULTS.items()}
    estimator = settings["estimator"]
    if bool(estimator) == bool(settings["rule"]):
        raise SetupError(f"Method {name!r} needs either an estimator or a rule.")
    if settings["rule"] and (unusable := [key for key in ("params", "grid", "neighbors", "keeps") if settings[key]]):
        raise SetupError(f"Method {name!r} is a rule, whose program does its own tuning; remove {unusable[0]}.")
    if estimator in catalogue()["unsupported"]:
        raise SetupError(f"Method {name!r}: {estimator} is unsupported. {catalogue()['unsupported'][estimator]}")
    settings["estimator"] = catalogue()["guarded"].get(estimator, estimator)
    ks = settings["neighbors"] and (override or settings["neighbors"])
    settings["neighbors"] = _ordered([ks] if isinstance(ks, int) else ks or [])
    settings["grid"] = {key: _ordered(values) for key, values in sorted(settings["grid"].items())}
    return settings


def _ordered(values: list[Any]) -> list[Any]:
    """Numbers ascending, then the rest: ties in tuning go to the smaller value however the list was written."""
    distinct = {json.dumps(value, sort_keys=True): value for value in values}
    numbers = sorted((value, text) for text, value in distinct.items() if isinstance(value, int | float))
    others = sorted(text for text, value in distinct.items() if not isinstance(value, int | float))
    return [value for value, _ in numbers] + [distinct[text] for text in others]


def _described(settings: dict[str, Any]) -> str:
    parts = [f"{key} = {value}" for key, value in settings["params"].items()]
    parts += [f"{key} tuned over {', '.join(map(str, values))}" for key, values in settings["grid"].items()]
    return "; ".join(parts) or f"{settings['estimator'] or settings['rule']} with its defaults"
