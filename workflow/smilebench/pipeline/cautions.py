"""What must stand with a cell's scores: that its tuning chose nothing."""

from collections.abc import Iterator

from smilebench.config.settings import Settings
from smilebench.metrics import METRICS
from smilebench.store.records import Fit


def cautions(settings: Settings, fits: list[Fit]) -> Iterator[str]:
    """The warnings on one cell."""
    if cause := _why_no_choice(settings, [fit for fit in fits if fit.trials]):
        yield f"Tuning by {settings.tuning_metric} cannot choose, since {cause}, so it took the first candidate."


def _why_no_choice(settings: Settings, fits: list[Fit]) -> str:
    """A map scores alike at every k, and accuracy then chooses. Among perfect candidates there is nothing to gain."""
    scores = [[trial.score for trial in fit.trials if trial.score is not None] for fit in fits]
    if [] in scores:
        return "a split has no fold with two classes to learn from"
    n_alike = len(settings.ks) if METRICS[settings.tuning_metric].needs_map else 1
    contested = [set(each) for each in scores if len(each) > n_alike and set(each) != {1}]
    if {0} in contested:
        return "every candidate scores 0"
    return "no split tells the candidates apart" if contested and max(map(len, contested)) == 1 else ""
