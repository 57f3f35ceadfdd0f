"""`Protocol`: how a dataset becomes splits, folds and preprocessed rows, alike for every method."""

from dataclasses import dataclass
from typing import Annotated

from smilebench._errors import SetupError
from smilebench.config import fields as kinds
from smilebench.config.fields import Count, Flag, Natural, Section, Several
from smilebench.metrics import METRICS

EXTENSIONS = ("splitting", "distance", "label_noise", "noise_features", "train_rows")  # of the paper's protocol


@dataclass(frozen=True)
class Protocol(Section):
    """How a dataset becomes splits, folds and preprocessed rows. The defaults are the paper's."""

    n_splits: Count = 10
    train_fraction: kinds.Fraction = 0.6
    cv_folds: Several = 10
    seed: Natural = 0
    stratify: Flag = False
    preprocessing: kinds.Steps = ("standardize", "unit_norm")
    splitting: Annotated[str, kinds.one_of(("random", "folds", "classes"))] = "random"
    distance: Annotated[str, kinds.one_of(("euclidean", "cosine"))] = "euclidean"
    label_noise: kinds.Share = 0
    noise_features: Natural = 0
    group_copies: Flag = False
    train_rows: kinds.Maybe[Several] = None

    @property
    def training_share(self) -> float:
        return 1 - 1 / self.n_splits if self.splitting == "folds" else self.train_fraction

    @property
    def predicts(self) -> bool:
        """No label of an unseen class can be predicted."""
        return self.splitting != "classes"

    def require_scorable(self, metric: str) -> None:
        if not (self.predicts or METRICS[metric].needs_map):
            raise SetupError(
                f"With splitting: classes no label can be predicted, so there is no {metric}. "
                "Only the map can be judged, by a metric such as map_at_r."
            )

    def extensions_in_use(self) -> list[str]:
        return [key for key in EXTENSIONS if getattr(self, key) != getattr(Protocol, key)]

    def in_words(self) -> str:
        """Such as "10 random 60/40 splits", or "5-fold cross-validation, with 20% label noise"."""
        shares = f"{100 * self.train_fraction:.4g}/{100 * (1 - self.train_fraction):.4g}"
        kind = "stratified" if self.stratify and self.predicts else "random"
        splits = f"{self.n_splits:,} {kind} {shares} split{'s' * (self.n_splits > 1)}"
        if self.splitting == "folds":
            splits = f"{self.n_splits}-fold cross-validation"
        elif self.splitting == "classes":
            splits += " of the classes"
        extras = ["cosine distance"] if self.distance == "cosine" else []
        if self.label_noise:
            extras.append(f"{100 * self.label_noise:.4g}% label noise")
        if self.noise_features:
            extras.append(f"{self.noise_features:,} noise feature{'s' * (self.noise_features > 1)}")
        if self.train_rows:
            extras.append(f"at most {self.train_rows:,} training rows")
        return f"{splits}, with {' and '.join(extras)}" if extras else splits
