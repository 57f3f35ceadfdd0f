"""What metric-learn 0.7.0 needs of scikit-learn, and current versions no longer have."""

import functools
import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.utils import extmath


def before_import() -> None:
    """metric-learn imports `stable_cumsum`, which scikit-learn 1.10 dropped for NumPy's own."""
    vars(extmath).setdefault("stable_cumsum", functools.partial(np.cumsum, dtype=np.float64))


def after_import() -> None:
    """scikit-learn 1.8 dropped a keyword that metric-learn passes. Only metric-learn's own names are replaced."""
    utilities = import_module("metric_learn._util")
    for name in ("check_array", "check_X_y"):
        check = getattr(utilities, name)
        if "force_all_finite" not in inspect.signature(check).parameters:
            setattr(utilities, name, _accepting_old_keyword(check))


def _accepting_old_keyword(check: Callable[..., Any]) -> Callable[..., Any]:
    def adapted(*arguments: Any, force_all_finite: Any = True, **keywords: Any) -> Any:
        return check(*arguments, **{"ensure_all_finite": force_all_finite} | keywords)

    return adapted
