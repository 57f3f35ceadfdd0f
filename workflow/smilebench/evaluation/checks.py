"""Check that a method can run, before any job does."""

import inspect
import pkgutil
import re
from collections.abc import Collection, Iterable
from typing import Any

from smilebench._errors import SetupError, suggest
from smilebench.config.settings import Settings
from smilebench.config.values import LivePath
from smilebench.evaluation.estimators import arguments, build, construct, import_factory, takes

_CANDIDATES_CHECKED = 200


def check_estimator(settings: Settings) -> None:
    """Raise a SetupError unless the estimator can be built with its parameters, and can play its role."""
    path = str(settings.estimator)
    try:
        if not isinstance(settings.estimator, LivePath):
            _check_params(path, settings.params)
        for candidate in settings.candidates(is_wide=False)[:_CANDIDATES_CHECKED]:
            estimator = build(settings, 0)
            _require_parameters(path, candidate, _parameters_with(estimator, candidate))
            _check_role(path, estimator, settings)
    except SetupError:
        raise
    except Exception as error:
        raise SetupError(f"{path} cannot be built: {type(error).__name__}: {error}") from error


def needs_vote(settings: Settings) -> bool:
    """Whether it is a transformer that must give labels, but has neither a predict nor a k."""
    return settings.predicts and not settings.neighbors and not hasattr(build(settings, 0), "predict")


def _require_interface(path: str, estimator: Any) -> None:
    if not all(hasattr(estimator, name) for name in ("fit", "get_params", "set_params")):
        raise SetupError(f"{path} needs fit, get_params and set_params; sklearn.base.BaseEstimator gives the last two.")


def _check_params(path: str, params: dict[str, Any]) -> None:
    factory = _import_with_advice(path)
    direct = {name: value for name, value in params.items() if takes(factory, name)}
    later = {name: value for name, value in params.items() if name not in direct}
    if inspect.isclass(factory):
        _require_parameters(path, (name for name in later if "__" not in name), inspect.signature(factory).parameters)
    estimator = construct(path, direct)
    _require_interface(path, estimator)
    _require_parameters(path, later, [*inspect.signature(factory).parameters, *_parameters_with(estimator, later)])


def _parameters_with(estimator: Any, params: dict[str, Any]) -> Collection[str]:
    """The estimator's parameters once the inner estimators among `params`, which bring their own, are set on it."""
    known = estimator.get_params()
    estimator.set_params(**arguments(estimator, {name: value for name, value in params.items() if name in known}))
    return estimator.get_params()


def _check_role(path: str, estimator: Any, settings: Settings) -> None:
    searchable = hasattr(estimator, "transform") or hasattr(estimator, "kneighbors")
    if settings.neighbors and not searchable:
        raise SetupError(f"{path} has no transform for k-NN to follow; remove `neighbors`.")
    if settings.predicts and not searchable and not hasattr(estimator, "predict"):
        raise SetupError(f"{path} has neither predict nor transform.")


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


def _require_parameters(path: str, given: Iterable[str], valid: Collection[str]) -> None:
    for name in given:
        if name not in valid:
            raise SetupError(f"{path} has no parameter {name!r}. {suggest(name, valid)}")
