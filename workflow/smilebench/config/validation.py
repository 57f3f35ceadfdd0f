"""Give the merged config's values their types, and check them against the schema."""

import json
import re
from typing import Any

import jsonschema

from smilebench._errors import SetupError, suggest
from smilebench._files import read_yaml
from smilebench._paths import PROJECT
from smilebench.config.layers import Layer, Unquoted
from smilebench.config.values import LivePath, LiveValue, spelled

_STEPS = ("standardize", "unit_norm", "unit_scale", "minmax", "pca_<n>")


def validated(merged: Layer) -> Layer:
    schema = read_yaml(PROJECT / "workflow" / "schemas" / "config.schema.yaml")
    config = _coerce(merged, schema, schema["$defs"])
    error = jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(config))
    if error:
        raise SetupError(_describe(error))
    if missing := [key for key in schema["properties"] if key not in config]:
        raise SetupError(f"The config lacks {', '.join(missing)}.")
    for owner in (config, *config["dataset_definitions"].values()):
        _check_steps(owner.get("preprocessing", []))
    try:
        json.dumps(config)
    except TypeError as problem:
        raise SetupError(f"The config holds a value that is not text, a number or a list: {problem}") from problem
    return config


def _coerce(value: Any, schema: dict[str, Any], definitions: dict[str, Any]) -> Any:
    """Give values the types that the schema wants. `--config` passes them as text, and YAML does so with 1e-3."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    declared = schema.get("type", [])
    types = [declared] if isinstance(declared, str) else declared
    if isinstance(value, LivePath | LiveValue):
        return value
    if isinstance(value, dict):
        other = schema.get("additionalProperties") or {}
        properties = schema.get("properties", {})
        return {str(key): _coerce(item, properties.get(key, other), definitions) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_coerce(item, schema.get("items", {}), definitions) for item in value]
        return tuple(items) if isinstance(value, tuple) and not types else items
    if value is None:
        return [] if types == ["array"] else {} if "object" in types else None
    if types == ["array"]:
        return _coerce([value], schema, definitions)
    if "string" in types:
        if "null" in types and value in ("null", "None"):
            return None
        return str(value) if type(value) in (int, float, Unquoted) else value
    if isinstance(value, str):
        value = value.value if isinstance(value, Unquoted) else spelled(value)
    return int(value) if "integer" in types and isinstance(value, float) and value.is_integer() else value


def _describe(error: Any) -> str:
    place = ".".join(map(str, error.absolute_path)) or "the config"
    if error.validator == "additionalProperties":
        valid = error.schema["properties"]
        for key in error.instance.keys() - valid.keys():
            return f"Unknown key {key!r} in {place}. {suggest(key, valid)}"
    if error.validator == "enum":
        return f"Unknown value {error.instance!r} in {place}. {suggest(str(error.instance), error.validator_value)}"
    if error.validator_value == "string" and (error.instance is None or isinstance(error.instance, bool)):
        return f"Bad value in {place}: it reads as {json.dumps(error.instance)}. If it is a name, put it in quotes."
    return f"Bad value in {place}: {error.message}."


def _check_steps(steps: list[str]) -> None:
    for step in steps:
        if re.sub(r"^pca_[1-9][0-9]*$", "pca_<n>", step) not in _STEPS or step == "pca_<n>":
            advice = "Give the number of components, as in pca_10." if "pca" in step else suggest(step, _STEPS)
            raise SetupError(f"Unknown value {step!r} in preprocessing. {advice}")
