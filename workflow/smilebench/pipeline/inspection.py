"""Import and check methods before any is fitted, and see what code they load.

A user's is imported in a process of its own. So one method's `utils.py` never meets another's, and nothing that a
module does on import reaches the run.
"""

import os
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from smilebench._errors import SetupError, about
from smilebench.config.methods import is_built_in
from smilebench.config.settings import Settings
from smilebench.pipeline.processes import in_new_processes
from smilebench.store.code import Code, library_versions, method_code
from smilebench.store.fingerprint.imports import Watch


@dataclass(frozen=True)
class Inspection:
    """What importing the methods showed."""

    code: dict[str, Code]  # by method
    needing_a_vote: list[str]  # the transformers that have neither a predict nor a k


def inspect_methods(methods: dict[str, Settings], search_path: Sequence[str] = ()) -> Inspection:
    """Look at each method. One that cannot be imported or built stops the run."""
    unknown = {name: settings for name, settings in methods.items() if not (settings.rule or is_built_in(settings))}
    answers, found = _ask(_inspect, unknown, search_path), Inspection({}, [])
    for name, settings in methods.items():
        code, needs_vote = answers.get(name) or (None, False)
        with about(f"Method {name!r}"):
            found.code[name] = code or method_code(settings)
        if needs_vote:
            found.needing_a_vote.append(name)
    return found


def parameters_named(name: str, methods: dict[str, Settings], search_path: Sequence[str]) -> dict[str, list[str]]:
    """For each method, its parameter of that name; or else those of the estimators inside it, as `step__name`."""
    return _ask(partial(_parameters_named, name), methods, search_path)


def _ask(
    question: Callable[[Settings], Any], methods: dict[str, Settings], search_path: Sequence[str]
) -> dict[str, Any]:
    apart = {name: settings for name, settings in methods.items() if settings.is_imported}
    answers = in_new_processes([partial(_ask_each, question, apart)], search_path)[0] if apart else {}
    return answers | _ask_each(question, {name: methods[name] for name in methods if name not in apart})


def _ask_each(question: Callable[[Settings], Any], methods: dict[str, Settings]) -> dict[str, Any]:
    """The answer is None after a break in metric-learn: the fits then fail, and say why."""

    def prepare() -> Callable[[Settings], Any]:
        return question

    answers = {}
    for name, settings in methods.items():
        from smilebench.evaluation import checks, failures, worker  # noqa: F401 - once, for all the forks

        runner = worker.Worker(prepare, Path(os.devnull)) if settings.is_imported else worker.InProcess(prepare)
        with about(f"Method {name!r}"), runner:
            outcome = runner.call(settings, None)
            if isinstance(outcome, failures.Failure) and not outcome.is_transient:
                raise SetupError(f"Cannot import {settings.estimator}. {outcome.reason}")
        answers[name] = None if isinstance(outcome, failures.Failure) else outcome
    return answers


def _parameters_named(name: str, settings: Settings) -> list[str]:
    from smilebench.evaluation.estimators import build

    known = set() if settings.rule else {*settings.params, *build(settings, 0).get_params()}
    return [name] if name in known else sorted(each for each in known if each.endswith(f"__{name}"))


def _inspect(settings: Settings) -> tuple[Code | None, bool]:
    from smilebench.evaluation import checks

    watch = Watch() if settings.is_imported else None
    checks.check_estimator(settings)
    return _loaded_code(settings, watch), checks.needs_vote(settings)


def _loaded_code(settings: Settings, watch: Watch | None) -> Code | None:
    from smilebench.evaluation import estimators

    path = str(settings.estimator)
    if settings.is_live:  # no file could vouch for an object in memory, so it never matches a stored result
        return Code(uuid.uuid4().hex[:12], library_versions([path.partition(".")[0]]))
    if not watch:
        return None
    defining = getattr(estimators.import_factory(path), "__module__", None) or ""
    return method_code(settings, defining, watch.files([path, defining]), watch.packages())
