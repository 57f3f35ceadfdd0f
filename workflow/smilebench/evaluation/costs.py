"""What a fit costs: processor time, and the numbers that its model keeps."""

import io
import os
import pickle
import sys
import time
import warnings
from contextlib import suppress
from operator import attrgetter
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
    for process in _processes_below():
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def _processes_below() -> list[psutil.Process]:
    """Listing them reads every process of the machine, which takes longer than a small fit. So ask first for any."""
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return []
    return psutil.Process().children(recursive=True)


def model_size(model: Model, keeps: list[str] | None) -> int | None:
    """The numbers in the `keeps` attributes, or else in every array and tensor; and k-NN's rows and labels."""
    if keeps is None:
        own = _numbers_in_arrays(model.estimator)
    elif missing := [name for name in keeps if not hasattr(model.estimator, name)]:
        warnings.warn(f"The model's size is unknown: `keeps` names {missing[0]}, which it lacks.", stacklevel=2)
        own = None
    else:
        own = sum(_numbers_in(getattr(model.estimator, name)) for name in keeps)
    if own is None:
        return None
    return int(own + model.n_kept_for_vote) or None


def _numbers_in(kept: Any) -> int:
    is_pytorchs = _is_torch(kept, "Tensor") or _is_torch(kept, "nn.Module")
    return (_numbers_in_arrays(kept) or 0) if is_pytorchs else np.size(kept)


def _numbers_in_arrays(estimator: Any) -> int | None:
    collector = _Collector()
    try:
        collector.dump(estimator)
    except Exception:  # the size is then unknown, which is no fault of the result
        return None
    total = sum(collector.sizes.values())
    return None if len(collector.floats) > max(_MOST_LOOSE_FLOATS, total) else total


class _Collector(pickle.Pickler):
    """Finds arrays and tensors by pickle's walk, which enters nested estimators and extension types such as trees."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.sizes: dict[Any, int] = {}
        self.floats: set[float] = set()
        self._counted: list[Any] = []  # kept alive, so that no other takes one's address

    def persistent_id(self, value: Any) -> int | None:
        """None for a value that the walk is to enter."""
        if isinstance(value, np.ndarray):
            if value.dtype.kind in "biufcV":
                return self._count(value, id(value), value.size * len(value.dtype.names or "1"))
        elif _is_torch(value, "Tensor"):
            return self._count(value, (value.data_ptr(), value.numel()), value.numel())  # `detach` shares its memory
        elif isinstance(value, type) or _is_torch(value, "optim.Optimizer"):
            return id(value)  # a class from a notebook cannot be pickled, and prediction needs neither
        elif isinstance(value, float):
            self.floats.add(value)
        elif _is_opaque(value):
            raise pickle.PicklingError
        return None

    def reducer_override(self, value: Any) -> Any:
        """skorch would pickle its network as bytes, beside the history of its training."""
        network = getattr(value, "__dict__", {}).get("module_")
        return (list, ([network],)) if _is_torch(network, "nn.Module") else NotImplemented

    def _count(self, array: Any, key: Any, size: int) -> int:
        self._counted.append(array)
        self.sizes[key] = size
        return id(array)


def _is_torch(value: Any, class_name: str) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, attrgetter(class_name)(torch))


def _is_opaque(value: Any) -> bool:
    """A model that its library has serialised, or an array of a library that we do not know."""
    if isinstance(value, bytes | bytearray | str):
        return len(value) > _LONGEST_SETTING
    return hasattr(type(value), "__dlpack__") and not isinstance(value, np.generic)
