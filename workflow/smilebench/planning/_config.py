"""Coerce and validate the merged config."""

import json
import re
from typing import Any

import jsonschema

from smilebench._errors import SetupError, suggest
from smilebench._files import read_yaml
from smilebench._paths import PROJECT

PROTOCOL_KEYS = ("n_splits", "train_fraction", "cv_folds", "seed", "stratify", "preprocessing")

_WORDS = {"true": True, "True": True, "false": False, "False": False, "null": None, "None": None}


def validated(config: dict[str, Any]) -> dict[str, Any]:
    schema = read_yaml(PROJECT / "workflow" / "schemas" / "config.schema.yaml")
    config = _coerce(config, schema, schema["$defs"])
    error = jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(config))
    if error:
        raise SetupError(_describe(error))
    if missing := [key for key in schema["properties"] if key not in config]:
        raise SetupError(f"The config lacks {', '.join(missing)}.")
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
    if isinstance(value, dict):
        other = schema.get("additionalProperties") or {}
        properties = schema.get("properties", {})
        return {str(key): _coerce(item, properties.get(key, other), definitions) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_coerce(item, schema.get("items", {}), definitions) for item in value]
    if value is None:
        return [] if types == ["array"] else {} if types == ["object"] else None
    if types == ["array"]:
        return _coerce([value], schema, definitions)
    if "string" in types:
        if "null" in types and value in ("null", "None"):
            return None
        return str(value) if type(value) in (int, float) else value
    value = _scalar(value) if isinstance(value, str) else value
    return int(value) if "integer" in types and isinstance(value, float) and value.is_integer() else value


def _scalar(text: str) -> Any:
    if re.fullmatch(r"[-+]?[0-9]+", text):
        return int(text)
    if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
        return float(text)
    return _WORDS.get(text, text)


def _describe(error: Any) -> str:
    place = ".".join(map(str, error.absolute_path)) or "the config"
    if error.validator == "additionalProperties":
        valid = error.schema["properties"]
        key = next(key for key in error.instance if key not in valid)
        return f"Unknown key {key!r} in {place}. {suggest(key, valid)}"
    if error.validator == "enum":
        return f"Unknown value {error.instance!r} in {place}. {suggest(str(error.instance), error.validator_value)}"
    if error.validator == "required":  # most often because the key is misspelt
        valid = error.schema["properties"]
        for key in error.instance.keys() - valid.keys():
            return f"Unknown key {key!r} in {place}. {suggest(key, valid)}"
    return f"Bad value in {place}: {error.message}."


def departures(config: dict[str, Any]) -> list[str]:
    """A footnote for each setting that leaves the paper's protocol."""
    paper = {
        "n_splits": (10, "10 splits"),
        "train_fraction": (0.6, "60% of the rows for training"),
        "cv_folds": (10, "10 folds"),
        "stratify": (False, "unstratified splits"),
        "preprocessing": (["standardize", "unit_norm"], "standardised features and rows of unit length"),
        "neighbors": (None, "one fixed k per method"),
    }
    notes = [
        f"{key} is {json.dumps(config[key]).replace(chr(34), '')}; the paper has {described}."
        for key, (value, described) in paper.items()
        if config[key] != value
    ]
    if config["seed"] != 0:
        notes.append(f"seed is {config['seed']}; the benchmark's splits are those of seed 0.")
    return notes
