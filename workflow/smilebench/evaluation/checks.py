"""Check that a method can run, before any job does."""

import inspect
import pkgutil
import re
from collections.abc import Iterable
from typing import Any

from sklearn.base import BaseEstimator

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
            _try_parameters(path, estimator, candidate)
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
    signature = inspect.signature(factory).parameters
    if getattr(factory, "set_params", None) is BaseEstimator.set_params:  # first, as the name may be a required one's
        for name in (name for name in later if "__" not in name):
            raise _no_such_parameter(path, name, signature)
    estimator = construct(path, direct)
    _require_interface(path, estimator)
    _try_parameters(path, estimator, later, signature)


def _try_parameters(path: str, estimator: Any, params: dict[str, Any], other_names: Iterable[str] = ()) -> None:
    """As in GridSearchCV, `set_params` decides. CatBoost, LightGBM and skorch take more than `get_params` lists."""
    listed = {name: params[name] for name in params.keys() & estimator.get_params().keys()}
    estimator.set_params(**arguments(estimator, listed))  # an inner estimator among them brings its own
    for name in sorted(params.keys() - listed.keys()):
        valid, value = estimator.get_params(), arguments(estimator, {name: params[name]})
        try:
            estimator.set_params(**value)
        except Exception as error:
            if name in valid:
                raise
            raise _no_such_parameter(path, name, [*other_names, *valid]) from error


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


def _no_such_parameter(path: str, name: str, valid: Iterable[str]) -> SetupError:
    return SetupError(f"{path} has no parameter {name!r}. {suggest(name, valid)}")
