"""The types of the config's values. Each coerces first, since `--config` passes text, as YAML does with 1e-3."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import fields
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

import pydantic
from pydantic import AfterValidator, BeforeValidator, Field, GetPydanticSchema, Strict, WrapValidator
from pydantic_core import PydanticCustomError

from smilebench._errors import suggest
from smilebench.config.layers import Unquoted
from smilebench.config.spaces import RANGE_KINDS
from smilebench.config.values import LivePath, LiveValue, spelled
from smilebench.metrics import METRICS, RECALL

Item = TypeVar("Item")
Check = Callable[[Any], Any]

_STEPS = ("standardize", "center", "unit_norm", "unit_scale", "minmax", "pca_<n>")
_TYPES = {"int": "integer", "float": "number", "bool": "boolean", "string": "string", "list": "array", "dict": "object"}
_FAULTS = {
    "greater_than_equal": "is less than the minimum of {ge:g}",
    "greater_than": "is less than or equal to the minimum of {gt:g}",
    "less_than": "is greater than or equal to the maximum of {lt:g}",
    "too_short": "should be non-empty",
    "string_too_short": "should be non-empty",
    "string_pattern_mismatch": "does not match {pattern!r}",
    "repeated": "has non-unique elements",
    "dataclass_type": "is not of type 'object'",
    **{f"{kind}_type": f"is not of type '{name}'" for kind, name in _TYPES.items()},
}


def described(error: pydantic.ValidationError) -> str:
    """The first fault, in words."""
    fault = error.errors()[0]
    kind, given, details = fault["type"], fault["input"], fault.get("ctx", {})
    place = ".".join(map(str, fault["loc"])) or "the config"
    if kind == "unknown":
        return f"Unknown {details['what']} in {place}. {details['advice']}"
    if kind == "range":
        return f"Bad range in {place}: {details['fault']}."
    if kind == "string_type" and (given is None or isinstance(given, bool)):
        reading = "null" if given is None else str(given).lower()
        return f"Bad value in {place}: it reads as {reading}. If it is a name, put it in quotes."
    problem = f"{given!r} {_FAULTS[kind].format(**details)}" if kind in _FAULTS else fault["msg"]
    return f"Bad value in {place}: {problem}."


def _unknown(what: str, advice: str) -> PydanticCustomError:
    return PydanticCustomError("unknown", "unknown {what}", {"what": what, "advice": advice})


def _bad_range(fault: str) -> PydanticCustomError:
    return PydanticCustomError("range", "{fault}", {"fault": fault})


class Section:
    """A dataclass whose fields are the keys of a mapping in the config."""

    __pydantic_config__ = pydantic.ConfigDict(extra="forbid", validate_by_name=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls: Any, given: Any) -> Any:
        valid = {field.name: field.metadata.get("alias", field.name) for field in fields(cls)}
        for key in given.keys() - {*valid, *valid.values()} if isinstance(given, dict) else ():
            raise _unknown(f"key {key!r}", suggest(str(key), valid.values()))
        return _as_mapping(given)


def checked_as(kind: Any) -> GetPydanticSchema:
    """Check a value as `kind`, where its type in the file is not the one that our code meets."""
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(kind))


def given_keys(given: Any, check: Check) -> dict[str, Any]:
    """A Section as a mapping again, where it matters which keys were left out."""
    section = check(given)
    return {key: getattr(section, key) for key in given or {}}


def one_or_more(kind: Any) -> GetPydanticSchema:
    """A list, or a lone value that stays one."""

    def either(given: Any, check: Check) -> Any:
        return check(given) if isinstance(given, list | tuple) else pydantic.TypeAdapter(kind).validate_python(given)

    return checked_as(Annotated[Some[kind], WrapValidator(either, json_schema_input_type=kind | Some[kind])])


def distinct(values: Any) -> Any:
    """Refuse a list that holds a value twice. 1 and true are two values."""
    if any(
        value == other and isinstance(value, bool) == isinstance(other, bool)
        for place, value in enumerate(values)
        for other in values[:place]
    ):
        raise PydanticCustomError("repeated", "repeated")
    return values


def _plain(value: Any) -> Any:
    if isinstance(value, LivePath | LiveValue):
        return value
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    if isinstance(value, str):
        return value.value if isinstance(value, Unquoted) else spelled(value)
    return value


def _as_integer(value: Any) -> Any:
    value = _plain(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _as_number(given: Any, check: Check) -> Any:
    """1.0 becomes 1, so that both have one hash."""
    check(value := _as_integer(given))
    return value


def _as_text(given: Any, check: Check) -> Any:
    return given if isinstance(given, LivePath) else check(str(given) if type(given) in (int, float) else given)


def _as_list(given: Any) -> Any:
    if isinstance(given, list | tuple | dict):
        return given
    return [] if given is None else [given]


def _as_mapping(given: Any) -> Any:
    if isinstance(given, dict):
        return {str(key): item for key, item in given.items()}
    return {} if given is None else given


def as_null(given: Any) -> Any:
    """None for the text that spells it, and any other value as it is."""
    return None if isinstance(given, str) and given in ("null", "None") else given


def _one_of(valid: Collection[str], name: str) -> str:
    if name not in valid:
        raise _unknown(f"value {name!r}", suggest(name, valid))
    return name


def _known_steps(steps: list[str]) -> tuple[str, ...]:
    for step in steps:
        if re.sub(r"^pca_[1-9][0-9]*$", "pca_<n>", step) not in _STEPS or step == "pca_<n>":
            advice = "Give the number of components, as in pca_10." if "pca" in step else suggest(step, _STEPS)
            raise _unknown(f"value {step!r}", advice)
    return tuple(steps)


def _list_or_range(given: Any, check: Check) -> Any:
    if isinstance(given, dict):
        return _checked_range(_plain(given))
    return check(given)


def _checked_range(given: dict[str, Any]) -> dict[str, list[Any]]:
    if len(given) != 1 or not given.keys() <= set(RANGE_KINDS):
        raise _bad_range(f"{given} is none of {', '.join(f'{{{kind}: [low, high]}}' for kind in RANGE_KINDS)}")
    ((kind, ends),) = given.items()
    is_pair = isinstance(ends, list | tuple) and len(ends) == 2
    if not is_pair or not all(type(end) in (int, float) and math.isfinite(end) for end in ends):
        raise _bad_range(f"{kind} takes two finite numbers, [low, high], and not {ends!r}")
    low, high = ends
    if low >= high:
        raise _bad_range(f"its low end, {low}, must be below its high end, {high}")
    if kind == "log" and low <= 0:
        raise _bad_range(f"a log scale must begin above 0, and not at {low}")
    if kind == "integers" and (low % 1 or high % 1):
        raise _bad_range(f"integers takes whole numbers, and not {ends!r}")
    return {kind: [int(end) if kind == "integers" else float(end) for end in ends]}


def _not_a_range(value: Any) -> Any:
    """The estimator would get it as a mapping, and fail in every split."""
    if isinstance(value, dict) and len(value) == 1:
        ((kind, ends),) = value.items()
        if kind in RANGE_KINDS and isinstance(ends, list | tuple):
            raise _bad_range("a range belongs in `grid`, in place of the parameter's list")
    return value


def _neighbors(given: Any, check: Check) -> Any:
    """A word is taken apart from the numbers, so that a wrong one of either gets its own message."""
    if isinstance(_plain(given), str):
        return _one_of(["tuned"], str(given))
    return check(given)


def at_least(minimum: int) -> GetPydanticSchema:
    """A whole number from `minimum`."""
    return checked_as(Annotated[int, Field(strict=True, ge=minimum), BeforeValidator(_as_integer)])


def number(**bounds: Any) -> GetPydanticSchema:
    """A number within pydantic's `bounds`, such as gt=0."""
    return checked_as(Annotated[float, Field(strict=True, **bounds), WrapValidator(_as_number)])


def one_of(valid: Collection[str], pattern: str = "") -> GetPydanticSchema:
    """One of the `valid` names. `pattern` tells editors of those that it contains without listing them."""
    listed = Field(
        json_schema_extra={"pattern": f"^({'|'.join([*valid, pattern])})$"} if pattern else {"enum": [*valid]}
    )
    return checked_as(Annotated[Text, listed, AfterValidator(partial(_one_of, valid))])


Maybe = Annotated[Item | None, BeforeValidator(as_null)]
List = Annotated[list[Item], BeforeValidator(_as_list)]
Some = Annotated[list[Item], Field(min_length=1), BeforeValidator(_as_list)]
ByName = Annotated[dict[str, Item], BeforeValidator(_as_mapping)]

Value = Annotated[Any, BeforeValidator(_plain)]
Flag = Annotated[bool, Strict(), BeforeValidator(_plain)]
AnyText = Annotated[str, Strict(), WrapValidator(_as_text)]
Text = Annotated[str, Field(strict=True, min_length=1), WrapValidator(_as_text)]
Natural = Annotated[int, at_least(0)]
Count = Annotated[int, at_least(1)]
Several = Annotated[int, at_least(2)]
Fraction = Annotated[float, number(gt=0, lt=1)]
Share = Annotated[float, number(ge=0, lt=1)]
Positive = Annotated[float, number(gt=0)]
Weight = Annotated[float, number(ge=0)]
MetricName = Annotated[str, one_of(METRICS, RECALL)]
Steps = Annotated[tuple[str, ...], checked_as(List[Text]), AfterValidator(distinct), AfterValidator(_known_steps)]
_Ks = Annotated[int | list[int], one_or_more(Count)]
_KsOrTuned = WrapValidator(_neighbors, json_schema_input_type=_Ks | Literal["tuned"])
Neighbors = Maybe[Annotated[int | list[int] | str, checked_as(Annotated[_Ks, _KsOrTuned])]]
Parameter = Annotated[Value, AfterValidator(_not_a_range)]
_Range = dict[Literal["log", "uniform", "integers"], tuple[float, float]]
Tuned = Annotated[Some[Parameter], WrapValidator(_list_or_range, json_schema_input_type=Some[Parameter] | _Range)]
