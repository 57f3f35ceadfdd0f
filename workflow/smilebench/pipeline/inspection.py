"""Import and check users' methods, each in a process of its own, and see what code they load.

So one method's `utils.py` never meets another's, and nothing that a module does on import reaches the run.
"""

import json
import os
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from smilebench._errors import SetupError
from smilebench._paths import JOB_SCRIPT
from smilebench.config.methods import Settings, is_built_in
from smilebench.config.values import holds_live_values
from smilebench.store.fingerprint.code import Code, method_code, versions_of
from smilebench.store.fingerprint.loaded import Watch


def inspect_methods(methods: dict[str, Settings], in_callers_process: bool) -> dict[str, Code]:
    """With `in_callers_process`, as for `evaluate`, modules are found wherever the caller finds them."""
    code, to_import = {}, {}
    for name, settings in methods.items():
        with _about(name):
            if holds_live_values([settings.estimator, settings.params, settings.grid]):
                code[name] = _inspect_live(settings)
            elif settings.rule or is_built_in(settings):
                code[name] = method_code(settings)
            else:
                to_import[name] = settings
    if to_import:
        answer = _ask_new_process(to_import, {"PYTHONPATH": os.pathsep.join(sys.path)} if in_callers_process else {})
        code |= TypeAdapter(dict[str, Code]).validate_python(answer)
    return code


def parameter_values(methods: dict[str, Settings], parameter: str) -> dict[str, str | None]:
    """What `value_of` says of each method."""
    return _ask_new_process(methods, {}, parameter)


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        raise SetupError(f"Method {name!r}: {error}") from error


def _inspect_live(settings: Settings) -> Code:
    """An object in memory has no files that could vouch for it, so it never matches a stored result."""
    from smilebench.evaluation.checks import check_estimator

    check_estimator(settings)
    return Code(uuid.uuid4().hex[:12], versions_of([str(settings.estimator).partition(".")[0]]))


def _ask_new_process(methods: dict[str, Settings], variables: dict[str, str], *question: str) -> dict[str, Any]:
    finished = subprocess.run(
        [sys.executable, str(JOB_SCRIPT), "inspect", *question],
        input=json.dumps(methods, default=vars),
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=False,
    )
    if finished.returncode:
        raise SetupError(f"The methods could not be checked:\n{finished.stderr.strip()}")
    answer = json.loads(finished.stdout.splitlines()[-1])
    if isinstance(answer, str):
        raise SetupError(answer)
    return answer


def answer_request(parameter: str = "") -> None:
    """The new process: it reads the methods' settings, and prints their code, a parameter's values or a refusal."""
    from smilebench.evaluation.checks import value_of  # once, for all the forks
    from smilebench.evaluation.failures import Failure
    from smilebench.evaluation.worker import Worker

    ask = partial(value_of, parameter) if parameter else _inspect
    answers: dict[str, Any] = {}
    try:
        for name, settings in TypeAdapter(dict[str, Settings]).validate_python(json.load(sys.stdin)).items():
            with _about(name), Worker(lambda: ask, Path(os.devnull)) as worker:
                outcome = worker.call(settings, None)
                if isinstance(outcome, Failure) and not outcome.is_passing:
                    raise SetupError(f"Cannot import {settings.estimator}. {outcome.reason}")
                if isinstance(outcome, Failure):  # after a break in metric-learn the fits fail, and say why
                    outcome = None if parameter else method_code(settings)
                answers[name] = outcome
        print(json.dumps(answers, default=vars))
    except SetupError as error:
        print(json.dumps(str(error)))


def _inspect(settings: Settings) -> Code:
    from smilebench.evaluation.checks import check_estimator
    from smilebench.evaluation.estimators import import_factory

    watch = Watch()
    check_estimator(settings)
    if not settings.is_users:
        return method_code(settings)
    path = str(settings.estimator)
    defining = getattr(import_factory(path), "__module__", None) or ""
    return method_code(settings, defining, watch.files([path, defining]), watch.packages())
