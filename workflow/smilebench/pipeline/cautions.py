"""What the user should hear of a cell: that its tuning chose nothing, or that its estimator may mean other things."""

from collections.abc import Iterator
from typing import Any

from smilebench.config.settings import Settings
from smilebench.config.sources import Source
from smilebench.config.values import estimators_in, spelled
from smilebench.metrics import METRICS
from smilebench.store.records import Fit

_CODED_ARRAY = (
    "An estimator gets a coded array and no frame: its columns have no names, and one-hot coding and pca move them. "
    "Choose columns with the dataset's `drop`, or code them yourself first."
)
_NO_GROUPS = "An estimator is not handed the groups. Put its candidates in `grid`, whose folds keep groups whole."


def cautions(settings: Settings, source: Source, fits: list[Fit]) -> Iterator[str]:
    """The warnings on one cell."""
    summary, steps = source.summary, settings.protocol_on(source.protocol).preprocessing
    assert summary
    reasons = " ".join(fit.reason for fit in fits)
    picks_columns = any(path.endswith(".ColumnTransformer") for path in estimators_in([settings.params, settings.grid]))
    have_moved = summary.has_text or any(step.startswith("pca") for step in steps)
    if (picks_columns and (have_moved or reasons.strip())) or "only supported for dataframes" in reasons.lower():
        yield _CODED_ARRAY
    if "'groups' parameter should not be None" in reasons:
        yield _NO_GROUPS
    if _misreads_classes(list(_class_keys([settings.params, settings.grid])), list(summary.classes)):
        codes = ", ".join(f"{code} is {name!r}" for code, name in enumerate(list(summary.classes)[:10]))
        yield f"The keys of class_weight are class codes, and not labels: {codes}."
    if fault := _tuning_fault(settings, [fit for fit in fits if fit.trials]):
        yield f"Tuning by {settings.tuning_metric} cannot choose, since {fault}. Consider another tuning_metric."


def _class_keys(value: Any, name: str = "") -> Iterator[Any]:
    if isinstance(value, dict) and name.endswith("class_weight"):
        yield from map(spelled, value)
    elif isinstance(value, dict):
        yield from (key for inner, item in value.items() for key in _class_keys(item, inner))
    elif isinstance(value, list | tuple):
        yield from (key for item in value for key in _class_keys(item, name))


def _misreads_classes(keys: list[Any], classes: list[str]) -> bool:
    """Keys that are no codes, or codes where the labels are other integers."""
    labels = list(map(spelled, classes))
    are_other_integers = all(isinstance(label, int | float) for label in labels) and labels != list(range(len(labels)))
    return any(are_other_integers or key not in range(len(classes)) for key in keys)


def _tuning_fault(settings: Settings, fits: list[Fit]) -> str:
    """A map scores alike at every k, and accuracy then chooses."""
    scores = [[trial.score for trial in fit.trials if trial.score is not None] for fit in fits]
    n_alike = len(settings.ks) if METRICS[settings.tuning_metric].needs_map else 1
    contested = [set(each) for each in scores if len(each) > n_alike]
    if {0} in contested:
        return "every candidate scores 0"
    return "no split tells the candidates apart" if contested and max(map(len, contested)) == 1 else ""
