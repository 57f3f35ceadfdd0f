"""A reproducible benchmark of SMILE and other metric-learning methods.

Public names: `SMILE`, and what `smilebench.learners` and `smilebench.theory` list in `__all__`.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from smilebench.learners import SMILE

__all__ = ["SMILE"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Lazy, so that a job which fits nothing does not pay for scikit-learn and Numba.
    if name == "SMILE":
        from smilebench.learners import SMILE

        return SMILE
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
