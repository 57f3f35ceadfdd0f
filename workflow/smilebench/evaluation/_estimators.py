"""Import and build the estimator that a method's definition names."""

import importlib
import sys
from collections.abc import Callable
from typing import Any

from smilebench._errors import SetupError, suggest


def import_factory(path: str) -> Callable[..., Any]:
    """The class, or function, at an import path."""
    module_name, _, attribute = path.rpartition(".")
    if not module_name:
        raise SetupError(f"The estimator {path!r} is not an import path such as my_module.MyClass.")
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        raise SetupError(f"Cannot import {module_name}: {type(error).__name__}: {error}") from error
    if not callable(getattr(module, attribute, None)):
        names = (name for name in dir(module) if not name.startswith("_"))
        found = f"{module_name} ({getattr(module, '__file__', None) or 'a folder'})"  # a library may shadow it
        raise SetupError(f"{found} has no estimator {attribute!r}. {suggest(attribute, names)}")
    if "metric_learn" in sys.modules:
        importlib.import_module("smilebench.learners._metric_learn")  # adapts it to current scikit-learn
    return getattr(module, attribute)


def build(settings: dict[str, Any], seed: int) -> Any:
    """An unfitted estimator. Each `random_state` that is unset, nested ones too, gets the seed."""
    estimator = import_factory(settings["estimator"])(**settings["params"])
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unseeded, seed))
