"""Run a method in the caller's own process, where a fork could lose its device or hang its threads."""

import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from threadpoolctl import threadpool_limits

from smilebench._errors import SetupError
from smilebench.evaluation.failures import Failure, classify
from smilebench.evaluation.worker import Prepare


@contextmanager
def as_in_a_job() -> Iterator[None]:
    """One thread, as sums then round alike; and the caller's random generators are left as they were."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with threadpool_limits(1):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class InProcess:
    """Stands in for a Worker, but cannot stop a method or outlive its crash."""

    def __init__(self, prepare: Prepare) -> None:
        self._prepare = prepare
        self._function: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def start(self) -> Failure | None:
        self._function = self._function or _guarded(self._prepare)
        return self._function if isinstance(self._function, Failure) else None

    def call(self, argument: Any, time_limit: float | None) -> Any:
        return self.start() or _guarded(self._function, argument)


def _guarded(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        with as_in_a_job(), warnings.catch_warnings(record=True):  # those of every fold would flood a notebook
            warnings.simplefilter("default")
            return function(*arguments)
    except Exception as error:
        outcome = classify(error)
        if isinstance(outcome, SetupError):
            raise outcome from error
        return outcome
