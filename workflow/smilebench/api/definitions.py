"""Write what `evaluate` was handed as a config would have it, keeping the objects themselves alongside."""

import inspect
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.stats.distributions import rv_frozen
from sklearn.base import clone

from smilebench._errors import SetupError
from smilebench.config.values import LivePath, LiveValue

_RANGES = {"loguniform": "log", "reciprocal": "log", "uniform": "uniform", "randint": "integers"}


def method_definition(method: Any) -> dict[str, Any]:
    """A name, an estimator or a definition, as an entry of `method_definitions`."""
    definition = dict(method) if isinstance(method, Mapping) else {"estimator": method}
    estimator = definition.pop("estimator", None)
    grid = definition.get("grid") or {}
    grids = [grid] if isinstance(grid, Mapping) else list(grid)
    if grid:
        definition["grid"] = [{name: _list_or_range(name, values) for name, values in part.items()} for part in grids]
    if estimator is None:
        return written(definition)
    if isinstance(estimator, str):
        return written(definition) | {"estimator" if "." in estimator else "extends": estimator}
    params = definition.get("params") or {}
    live = _live_estimator(estimator, params)
    tuned = {name for part in grids for name in part}
    own = {name: value for name, value in _changed_parameters(live.value).items() if name not in tuned}
    return written(definition | {"params": own | params}) | {"estimator": live}


def written(value: Any) -> Any:
    """A value in the types of JSON. Any other object is described, and kept alongside."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping) and all(isinstance(key, str | int | np.integer) for key in value):
        return {str(key): written(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return (tuple if isinstance(value, tuple) else list)(map(written, value))
    if hasattr(value, "get_params") and not inspect.isclass(value):
        live = LiveValue(estimator=_path_of(value), params=written(_changed_parameters(value)))
    else:
        live = LiveValue(python_object=repr(value.tolist() if isinstance(value, np.ndarray) else value))
    live.value = value
    return live


def listed(values: Any) -> Any:
    """An array or a tuple as a list; anything else as it is."""
    return list(values) if isinstance(values, np.ndarray | tuple) else values


def _list_or_range(parameter: str, values: Any) -> Any:
    """A distribution of scipy.stats becomes the range that it is spread over."""
    if not isinstance(values, rv_frozen):
        return listed(values)
    kind, (low, high) = _RANGES.get(values.dist.name), values.support()
    is_shifted = kind == "log" and low > 0 and not np.isclose(np.log(values.median()), np.log([low, high]).mean())
    if not kind or is_shifted:
        raise SetupError(
            f"Bad range for {parameter!r} in a grid: of scipy.stats' distributions, it takes uniform, randint, "
            "and loguniform without `loc`."
        )
    return {kind: [low, high]}


def _live_estimator(estimator: Any, params: dict[str, Any]) -> LivePath:
    """A copy with its parameters set, so that the caller's own object is never fitted or changed."""
    is_factory = inspect.isclass(estimator) or inspect.isfunction(estimator)
    try:
        instance = estimator(**params) if is_factory else clone(estimator)
        if not is_factory:
            instance.set_params(**params)
        instance.get_params()
    except (TypeError, ValueError, AttributeError, RuntimeError) as error:
        raise SetupError(f"{estimator!r} cannot be built as a scikit-learn estimator: {error}") from error
    live = LivePath(_path_of(instance))
    live.value = instance
    return live


def _path_of(estimator: Any) -> str:
    return f"{type(estimator).__module__}.{type(estimator).__qualname__}"


def _changed_parameters(estimator: Any) -> dict[str, Any]:
    signature, values = inspect.signature(type(estimator)), estimator.get_params(deep=False)
    defaults = {name: repr(parameter.default) for name, parameter in signature.parameters.items()}
    return {name: value for name, value in values.items() if repr(value) != defaults.get(name, "None")}
