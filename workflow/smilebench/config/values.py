"""Values that plain JSON does not hold: numbers spelled as text, and objects that `evaluate` was handed."""

import re
from collections.abc import Iterator
from typing import Any

_WORDS = {"true": True, "True": True, "false": False, "False": False, "null": None, "None": None}


class LiveValue(dict[str, Any]):
    """An object from Python among a method's parameters. It is stored as this mapping, which describes it."""

    value: Any


class LivePath(str):
    """An estimator from Python. It is stored as this text, the import path of its class."""

    value: Any


def spelled(text: str) -> Any:
    """The number, truth value or null that `text` spells; otherwise the text."""
    if re.fullmatch(r"[-+]?[0-9]+", text):
        return int(text)
    if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
        return float(text)
    return _WORDS.get(text, text)


def names_an_estimator(value: Any) -> bool:
    """Whether a parameter's value is `{estimator: import.path, params: {...}}`."""
    if not isinstance(value, dict) or not value.keys() <= {"estimator", "params"}:
        return False
    return isinstance(value.get("estimator"), str) and "." in value["estimator"]


def estimators_in(value: Any) -> list[str]:
    """The import paths of the estimators among parameters, at any depth."""
    return [item["estimator"] for item in _with_parts(value) if names_an_estimator(item)]


def holds_live_values(value: Any) -> bool:
    """Whether an object from Python is among parameters, at any depth."""
    return any(isinstance(item, LivePath | LiveValue) for item in _with_parts(value))


def _with_parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _with_parts(item)
