"""Check that a method can run, before any job does, and identify its code."""

import inspect
import pkgutil
import re
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench.evaluation._estimators import import_factory
from smilebench.planning._code import Code, code_of, files_named_in
from smilebench.planning._definitions import resolve_method


def plan_method(name: str, config: dict[str, Any]) -> dict[str, Any]:
    """A MethodInfo, less its role, with the `versions` of the libraries that it needs."""
    method = resolve_method(name, config)
    try:
        if method["settings"]["estimator"]:
            _check_estimator(method["settings"])
        code = method_code(method["settings"])
    except SetupError as error:
        raise SetupError(f"Method {name!r}: {error}") from error
    return method | {"source": code.source, "versions": code.versions}


def method_code(settings: dict[str, Any]) -> Code:
    files = [Path(source) for source in settings["sources"]]
    if settings["rule"]:
        if not Path(settings["rule"]).is_file():
            raise SetupError(f"The rule file {settings['rule']} does not exist.")
        return code_of(["smilebench.evaluation._program"], [*files, *files_named_in(Path(settings["rule"]))])
    named = settings["estimator"].rpartition(".")[0]
    defining = getattr(import_factory(settings["estimator"]), "__module__", None) or named
    return code_of([defining] if named.partition(".")[0] == "smilebench" else [defining, named], files)


def _check_estimator(settings: dict[str, Any]) -> None:
    path, factory = settings["estimator"], _import_with_advice(settings["estimator"])
    accepted = inspect.signature(factory).parameters
    if all(parameter.kind != parameter.VAR_KEYWORD for parameter in accepted.values()):
        _require_parameters(path, settings["params"], accepted)
    try:
        estimator = factory(**settings["params"])
        parameters = estimator.get_params() if hasattr(estimator, "get_params") else None
    except Exception as error:
        raise SetupError(f"{path} cannot be built: {type(error).__name__}: {error}") from error
    if parameters is None or not hasattr(estimator, "fit"):
        raise SetupError(f"{path} needs fit, get_params and set_params; sklearn.base.BaseEstimator gives the last two.")
    _require_parameters(path, settings["grid"], parameters)
    searchable = hasattr(estimator, "transform") or hasattr(estimator, "kneighbors")
    if settings["neighbors"] and not searchable:
        raise SetupError(f"{path} has no transform for k-NN to follow; remove `neighbors`.")
    if not settings["neighbors"] and not hasattr(estimator, "predict"):
        raise SetupError(f"{path} has no predict. If it is a transformer, add `neighbors: 1` or another k.")


def _import_with_advice(path: str) -> Any:
    try:
        return import_factory(path)
    except SetupError as error:
        missing = error.__cause__.name if isinstance(error.__cause__, ModuleNotFoundError) else None
        if not missing or not re.match(rf"{re.escape(missing)}\.", path):
            raise
        parent, _, last = missing.rpartition(".")
        folders = getattr(pkgutil.resolve_name(parent), "__path__", []) if parent else None
        advice = suggest(last, (module.name for module in pkgutil.iter_modules(folders)))
        if not advice.startswith("Did you mean"):
            advice = "Install it, or put it in the working folder."
        raise SetupError(f"{error}. {advice}") from error


def _require_parameters(path: str, given: dict[str, Any], valid: Any) -> None:
    for name in given:
        if name not in valid:
            raise SetupError(f"{path} has no parameter {name!r}. {suggest(name, valid)}")
