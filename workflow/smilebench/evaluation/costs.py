"""What a fit costs: processor time, and the numbers that its model keeps."""

import io
import os
import pickle
import time
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import psutil

from smilebench.evaluation.model import Model

# Past these, bytes, text or loose floats are a model in a form of its own, and not just its settings.
_LONGEST_SETTING = 200
_MOST_LOOSE_FLOATS = 200


class Stopwatch:
    """Processor time of this process and all below it. Unlike wall time, it hardly depends on what else runs."""

    def __init__(self) -> None:
        self._below, self._own = _seconds_below(), time.process_time()

    def lap(self) -> float:
        """The seconds since the last lap, or the start."""
        own, below = time.process_time() - self._own, _seconds_below()
        seconds = own + max(0, below - self._below)
        self._below, self._own = below, time.process_time()  # so that listing the processes is not charged
        return round(seconds, 6)


def _seconds_below() -> float:
    """A pool's workers live on after a fit, so the system has not yet added their time to ours."""
    ended = os.times()
    seconds = ended.children_user + ended.children_system
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def model_size(model: Model, keeps: list[str] | None) -> int | None:
    """The numbers in the `keeps` attributes, or else in every array; and k-NN's rows and labels."""
    if keeps is None:
        own = _numbers_in_arrays(model.estimator)
    elif missing := [name for name in keeps if not hasattr(model.estimator, name)]:
        warnings.warn(f"The model's size is unknown: `keeps` names {missing[0]}, which it lacks.", stacklevel=2)
        own = None
    else:
        own = sum(np.size(getattr(model.estimator, name)) for name in keeps)
    if own is None:
        return None
    return int(own + model.n_kept_for_vote) or None


def _numbers_in_arrays(estimator: Any) -> int | None:
    """Pickle's walk reaches arrays inside nested estimators and extension types, such as trees."""
    arrays: dict[int, np.ndarray] = {}
    floats: set[float] = set()

    class Collector(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            if isinstance(value, np.ndarray):
                if value.dtype.kind in "biufcV":
                    arrays[id(value)] = value
                    return id(value)
            elif isinstance(value, type):
                return id(value)  # a class from a notebook cannot be pickled, and holds no result
            elif isinstance(value, float):
                floats.add(value)
            elif _is_opaque(value):
                raise pickle.PicklingError
            return None

    try:
        Collector(io.BytesIO()).dump(estimator)
    except Exception:  # the size is then unknown, which is no fault of the result
        return None
    total = sum(array.size * len(array.dtype.names or "1") for array in arrays.values())
    return None if len(floats) > max(_MOST_LOOSE_FLOATS, total) else total


def _is_opaque(value: Any) -> bool:
    """A model that its library has serialised, or a tensor."""
    if isinstance(value, bytes | bytearray | str):
        return len(value) > _LONGEST_SETTING
    return hasattr(type(value), "__dlpack__") and not isinstance(value, np.generic)
