"""Import and check methods before any is fitted, and see what code they load.

A user's is imported in a process of its own. So one method's `utils.py` never meets another's, and nothing that a
module does on import reaches the run.
"""

import os
import uuid
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError, about
from smilebench.config.methods import is_built_in
from smilebench.config.settings import Settings
from smilebench.pipeline.processes import in_new_processes
from smilebench.store.fingerprint.code import Code, method_code, versions_of
from smilebench.store.fingerprint.imports import Watch


def inspect_methods(methods: dict[str, Settings], search_path: Sequence[str] = ()) -> dict[str, Code]:
    unknown = {name: settings for name, settings in methods.items() if not (settings.rule or is_built_in(settings))}
    code = _ask(_inspect, unknown, search_path)
    for name, settings in methods.items():
        with about(f"Method {name!r}"):
            code[name] = code.get(name) or method_code(settings)
    return code


def parameter_values(methods: dict[str, Settings], parameter: str, search_path: Sequence[str]) -> dict[str, str | None]:
    """What `value_of` says of each method."""
    return _ask(partial(_value_of, parameter), methods, search_path)


def methods_with(parameter: str, methods: dict[str, Settings], search_path: Sequence[str]) -> list[str]:
    """Those whose estimator has the parameter."""
    return [name for name, has in _ask(partial(_has, parameter), methods, search_path).items() if has]


def _ask(
    question: Callable[[Settings], Any], methods: dict[str, Settings], search_path: Sequence[str]
) -> dict[str, Any]:
    apart = {name: settings for name, settings in methods.items() if settings.is_imported}
    answers = in_new_processes([partial(_ask_each, question, apart)], search_path)[0] if apart else {}
    return answers | _ask_each(question, {name: methods[name] for name in methods if name not in apart})


def _ask_each(question: Callable[[Settings], Any], methods: dict[str, Settings]) -> dict[str, Any]:
    """The answer is None after a break in metric-learn: the fits then fail, and say why."""
    answers = {}
    for name, settings in methods.items():
        from smilebench.evaluation import checks, failures, worker  # noqa: F401 - once, for all the forks

        prepare = partial(partial, question)
        runner = worker.Worker(prepare, Path(os.devnull)) if settings.is_imported else worker.InProcess(prepare)
        with about(f"Method {name!r}"), runner:
            outcome = runner.call(settings, None)
            if isinstance(outcome, failures.Failure) and not outcome.is_transient:
                raise SetupError(f"Cannot import {settings.estimator}. {outcome.reason}")
        answers[name] = None if isinstance(outcome, failures.Failure) else outcome
    return answers


def _has(parameter: str, settings: Settings) -> bool:
    from smilebench.evaluation.estimators import build

    return not settings.rule and parameter in {*settings.params, *build(settings, 0).get_params()}


def _value_of(parameter: str, settings: Settings) -> str | None:
    from smilebench.evaluation.checks import value_of

    return None if settings.is_live else value_of(parameter, settings)


def _inspect(settings: Settings) -> Code | None:
    from smilebench.evaluation import checks, estimators

    path, watch = str(settings.estimator), Watch() if settings.is_imported else None
    checks.check_estimator(settings)
    if settings.is_live:  # no file could vouch for an object in memory, so it never matches a stored result
        return Code(uuid.uuid4().hex[:12], versions_of([path.partition(".")[0]]))
    if not watch:
        return None
    defining = getattr(estimators.import_factory(path), "__module__", None) or ""
    return method_code(settings, defining, watch.files([path, defining]), watch.packages())
