"""A reproducible benchmark of SMILE and other metric-learning methods.

Public names: `evaluate`, `load`, `Run`, `SetupError`, `SMILE`, and what `smilebench.learners` and
`smilebench.theory` list in `__all__`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smilebench._errors import SetupError
    from smilebench.api.evaluate import evaluate
    from smilebench.learners import SMILE
    from smilebench.store.run import Run, load

__all__ = ["SMILE", "Run", "SetupError", "evaluate", "load"]
__version__ = "0.2.0"

_HOMES = {
    "SMILE": "learners",
    "Run": "store.run",
    "SetupError": "_errors",
    "evaluate": "api.evaluate",
    "load": "store.run",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that importing the package costs nothing.
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
