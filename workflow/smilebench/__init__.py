"""A reproducible benchmark of SMILE and other metric-learning methods.

Public names: `evaluate`, `load`, `load_dataset`, `Run`, `SetupError`, `SMILE`, and what `smilebench.learners` and
`smilebench.theory` list in `__all__`.
"""

import time
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smilebench._errors import SetupError
    from smilebench.api.dataset import load_dataset
    from smilebench.api.evaluate import evaluate
    from smilebench.api.run import Run, load
    from smilebench.learners import SMILE

__all__ = ["SMILE", "Run", "SetupError", "evaluate", "load", "load_dataset"]
__version__ = "0.4.0"

_IMPORTED_AT = time.time()
_HOMES = {
    "SMILE": "learners",
    "Run": "api.run",
    "SetupError": "_errors",
    "evaluate": "api.evaluate",
    "load": "api.run",
    "load_dataset": "api.dataset",
}


def __getattr__(name: str) -> Any:
    # Lazy, so that importing the package costs nothing.
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
