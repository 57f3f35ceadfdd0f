"""Import and build the estimator that a method's definition names."""

import importlib
import inspect
import sys
from collections.abc import Callable
from typing import Any

from sklearn.base import clone

from smilebench._errors import SetupError, suggest
from smilebench.config.settings import Settings
from smilebench.config.values import LivePath, LiveValue, names_an_estimator, spelled
from smilebench.learners._shared import metric_learn_shims as _metric_learn_shims


def import_factory(path: str) -> Callable[..., Any]:
    """The class, or function, at an import path."""
    module_name, _, attribute = path.rpartition(".")
    if not module_name:
        raise SetupError(f"The estimator {path!r} is not an import path such as my_module.MyClass.")
    _metric_learn_shims.before_import()  # any module may import metric-learn
    try:
        module = importlib.import_module(module_name)
        factory = getattr(module, attribute, None)
    except (Exception, SystemExit) as error:
        raise SetupError(f"Cannot import {module_name}: {type(error).__name__}: {error}") from error
    if not callable(factory):
        names = (name for name in dir(module) if not name.startswith("_"))
        found = f"{module_name} ({getattr(module, '__file__', None) or 'a folder'})"  # a library may shadow it
        raise SetupError(f"{found} has no estimator {attribute!r}. {suggest(attribute, names)}")
    return factory


def build(settings: Settings, seed: int) -> Any:
    """An unfitted estimator. Each `random_state` that is unset, nested ones too, gets the seed."""
    if isinstance(settings.estimator, LivePath):
        estimator = clone(settings.estimator.value, safe=False)
    else:
        estimator = construct(str(settings.estimator), settings.params)
    if "metric_learn" in sys.modules:
        _metric_learn_shims.after_import()
    return _seeded(estimator, seed)


def construct(path: str, params: dict[str, Any]) -> Any:
    """The estimator at an import path. What its factory does not take, such as `step__param`, is set afterwards."""
    factory = import_factory(path)
    direct = {name: value for name, value in params.items() if takes(factory, name)}
    accepted = inspect.signature(factory).parameters if direct else {}  # it takes longer than building
    defaults = {name: parameter.default for name, parameter in accepted.items()}
    estimator = factory(**{name: _argument(value, defaults.get(name)) for name, value in direct.items()})
    if later := {name: value for name, value in params.items() if name not in direct}:
        estimator.set_params(**arguments(estimator, later))
    return estimator


def takes(factory: Callable[..., Any], name: str) -> bool:
    """Whether the class or function accepts this keyword."""
    accepted = inspect.signature(factory).parameters
    takes_any = any(parameter.kind == parameter.VAR_KEYWORD for parameter in accepted.values())
    return name in accepted or (takes_any and not (inspect.isclass(factory) and "__" in name))


def arguments(estimator: Any, params: dict[str, Any], seed: int | None = None) -> dict[str, Any]:
    """Parameters as a config has them, made ready for this estimator's `set_params`."""
    current, values = estimator.get_params(), {}
    for name in sorted(params):  # a step before its own parameters
        value = values[name] = _argument(params[name], current.get(name))
        _seed_inner_estimators(value, seed)
        if _is_estimator(value):
            current |= {f"{name}__{inner}": default for inner, default in value.get_params().items()}
    return values


def _argument(value: Any, default: Any = None) -> Any:
    """JSON has text for keys, and neither tuples nor objects."""
    if isinstance(value, LiveValue):
        return clone(value.value, safe=False)
    if names_an_estimator(value):
        return construct(value["estimator"], value.get("params") or {})
    if isinstance(value, dict) and value.keys() == {"tuple"}:
        return tuple(map(_argument, value["tuple"]))
    if isinstance(value, dict) and value.keys() == {"python_object"}:
        raise SetupError(f"{value['python_object']} was handed to `evaluate` as an object, which no run stores.")
    if isinstance(value, dict):
        return {spelled(key): _argument(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        kind = tuple if isinstance(default, tuple) else type(value)
        return kind(map(_argument, value))
    return value


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not inspect.isclass(value)


def _seed_inner_estimators(value: Any, seed: int | None) -> None:
    if _is_estimator(value):
        _seeded(value, seed)
    elif isinstance(value, list | tuple):
        for item in value:
            _seed_inner_estimators(item, seed)


def _seeded(estimator: Any, seed: int | None) -> Any:
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    estimator.set_params(**dict.fromkeys(unseeded, seed))  # a FrozenEstimator's returns None
    return estimator
