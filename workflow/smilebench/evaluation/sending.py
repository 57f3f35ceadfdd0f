"""Send a call to a new interpreter, with the classes that a notebook defines and with scikit-learn's settings."""

import functools
import io
import sys
from collections.abc import Callable
from typing import Any

import cloudpickle

from smilebench._errors import about

_CANNOT_SEND = (
    "An estimator cannot be sent to the new process that `cores` or its time_limit needs. "
    "Define it in a file that you import, or do without those"
)
_CachedFunction = type(functools.cache(len))


def pack(call: Callable[[], Any]) -> bytes:
    """The bytes from which `unpack` makes the call again."""
    sklearn = sys.modules.get("sklearn")
    with about(_CANNOT_SEND, Exception), io.BytesIO() as buffer:
        _Pickler(buffer).dump((call, sklearn.get_config() if sklearn else None))
        return buffer.getvalue()


def unpack(packed: bytes) -> Callable[[], Any]:
    """The call. This process takes the sender's settings of scikit-learn, such as `transform_output`."""
    with about(_CANNOT_SEND, Exception):
        call, settings = cloudpickle.loads(packed)
    if settings:
        import sklearn

        sklearn.set_config(**settings)
    return call


class _Pickler(cloudpickle.Pickler):
    """Sends a notebook's cached function whole. cloudpickle would send a name that no other process has."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CachedFunction) and not _is_importable(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _is_importable(function: Any) -> bool:
    module = sys.modules.get(function.__module__)
    return function.__module__ != "__main__" and getattr(module, function.__qualname__, None) is function


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)
