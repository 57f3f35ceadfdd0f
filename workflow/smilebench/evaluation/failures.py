"""Tell a method's failure, which is recorded, from a fault of the set-up, which stops the run."""

import importlib.metadata
import traceback
from dataclasses import dataclass, field

from smilebench._errors import SetupError, is_setup_fault, one_line_reason
from smilebench.store.records import Status


@dataclass(frozen=True)
class Failure:
    """Why a method gave no answer."""

    status: Status
    reason: str
    traceback: str
    is_transient: bool = False  # the installation's doing, so the next run tries again
    loaded: dict[str, str] = field(default_factory=dict)  # see Fit


def classify(error: BaseException) -> SetupError | Failure:
    """What an exception from a method's code means for the run."""
    details = "".join(traceback.format_exception(error))
    if cause := _break_in_metric_learn(error):
        versions = f"metric-learn {_version('metric-learn')} does not work with scikit-learn {_version('scikit-learn')}"
        return Failure("failed", f"{versions}. {one_line_reason(cause)}"[:500], details, is_transient=True)
    if is_setup_fault(error):
        return SetupError(str(error) if isinstance(error, SetupError) else one_line_reason(error))
    return Failure("failed", one_line_reason(error)[:500], details, loaded=getattr(error, "loaded", {}))


def _break_in_metric_learn(error: BaseException) -> BaseException | None:
    """metric-learn is seldom released and scikit-learn moves on. That must cost only the methods that need it."""
    while error.__cause__:
        error = error.__cause__
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules.append(getattr(error, "name", None) or "")
    is_theirs = any(name.startswith(("metric_learn", "smilebench.learners._metric_learn")) for name in modules)
    is_old_call = isinstance(error, TypeError) and "argument" in str(error)
    return error if is_theirs and (is_old_call or isinstance(error, ImportError | AttributeError)) else None


def _version(distribution: str) -> str:
    try:
        return importlib.metadata.version(distribution)
    except importlib.metadata.PackageNotFoundError:
        return "(not installed)"
