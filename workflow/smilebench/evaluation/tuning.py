"""Choose a method's parameters and its k by cross-validation on the training rows.

An estimator may opt into two hooks:
  fit_grid(X, y, candidates)  yields a fitted copy per candidate, sharing work between them
  grid_constants(X, y)        returns parameters that all folds take from the whole training set
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from smilebench._errors import is_setup_fault, one_line_reason
from smilebench.config.model import shown
from smilebench.config.settings import Settings
from smilebench.config.standard import standard
from smilebench.datasets.dataset import MOST_CLASSES
from smilebench.datasets.splits import Purpose, Task
from smilebench.evaluation.estimators import arguments, build
from smilebench.evaluation.model import Model, Queries, Training, train_estimator, train_model, with_params
from smilebench.evaluation.pytorch import seed_torch
from smilebench.metrics import METRICS, Ranking, Space
from smilebench.store.records import Choice, Trial


@dataclass
class Candidate:
    """A point of the grid, and how it has fared."""

    number: int
    params: dict[str, Any]
    ks: list[int]  # those that every fold so far had enough rows for; empty for a classifier
    constants: dict[str, Any] = field(default_factory=dict)
    predicted: dict[int | None, list[np.ndarray]] = field(default_factory=dict)  # by k, an array for each fold
    # By k, a tuning metric that labels do not give: of each query if it judges the map, and else of each fold
    judged: dict[int | None, list[float]] = field(default_factory=dict)
    failure: Exception | None = None

    @contextmanager
    def losing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if is_setup_fault(error):
                raise
            self.failure = error


class Search:
    """Cross-validation of one split, done on construction."""

    def __init__(self, settings: Settings, task: Task) -> None:
        self._settings, self._task, self._metric = settings, task, METRICS[settings.tuning_metric]
        numbered = enumerate(settings.candidates(task.is_wide))
        self.candidates = [Candidate(number, params, settings.neighbors) for number, params in numbered]
        self._held_labels: list[np.ndarray] = []
        self._remarks: list[str] = []
        self._take_constants()
        for fold in np.unique(task.folds).tolist():
            self._hold_out(fold)
        self._is_judged = any(any(candidate.judged.values()) for candidate in self.candidates)
        if settings.predicts and self._metric.is_scored_at_fit and not self._is_judged:
            self._remarks.append(f"Tuned by accuracy, since the folds give no {self._metric.title} for this method.")
        choices = [(candidate, k) for candidate in self._standing() for k in candidate.ks or (None,)]
        # Ties go to the earlier candidate, then the smaller k.
        self._best_first = sorted(choices, key=lambda choice: self._merit(*choice), reverse=True)

    def train_best(self) -> tuple[Model, Choice]:
        """The model of the best candidate whose parameters can be fitted on all training rows."""
        for candidate, k in self._best_first:
            if not candidate.failure:
                with candidate.losing_on_failure():
                    model = train_model(self._settings, self._task, candidate.params)
                    return model, Choice(self._tuned(candidate, k), k, candidate.number)
        raise next(candidate.failure for candidate in self.candidates if candidate.failure)

    def trials(self) -> list[Trial]:
        """Every candidate at every k, with its validation score."""
        choices = ((candidate, k) for candidate in self.candidates for k in self._settings.ks)
        return [Trial(self._tuned(*choice), self._score(*choice)) for choice in choices]

    def warnings(self) -> list[str]:
        """What did not go as the method's definition says."""
        losses = [
            f"The candidate {', '.join(f'{name} = {shown(value)}' for name, value in candidate.params.items())} "
            f"could not be fitted, and lost: {one_line_reason(candidate.failure)}"
            for candidate in self.candidates
            if candidate.failure
        ]
        return [*losses, *self._remarks]

    def _tuned(self, candidate: Candidate, k: int | None) -> dict[str, Any]:
        return candidate.params | ({"neighbors": k} if len(self._settings.neighbors) > 1 else {})

    def _score(self, candidate: Candidate, k: int | None) -> float | None:
        has_lost = candidate.failure or (k and k not in candidate.ks)
        return None if has_lost or not self._held_labels else self._merit(candidate, k)[0]

    def _merit(self, candidate: Candidate, k: int | None) -> tuple[float, ...]:
        """The tuning metric, over all folds. If labels do not give it, accuracy breaks its ties or stands in."""
        if not self._held_labels:
            return ()
        judged = float(np.mean(candidate.judged.get(k) or 0))
        if not self._settings.predicts:
            return (judged,)
        scorer: Any = self._metric.of_labels or METRICS["accuracy"].of_labels
        of_labels = float(scorer(np.concatenate(self._held_labels), np.concatenate(candidate.predicted[k])))
        return (judged, of_labels) if self._is_judged else (of_labels,)

    def _standing(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if not candidate.failure]

    def _take_constants(self) -> None:
        for candidate in self.candidates:
            with candidate.losing_on_failure():
                estimator = with_params(self._settings, 0, candidate.params)
                if _has_hook(estimator, "grid_constants"):
                    everything = Training.of(self._task, self._settings.sample)
                    candidate.constants = estimator.grid_constants(*everything.for_estimator())

    def _hold_out(self, fold: int) -> None:
        task, held = self._task, self._task.folds == fold
        training = Training.of(task, self._settings.sample, ~held)
        if len(training.classes) < 2:
            self._remarks.append("A fold whose other rows hold a single class was left out of tuning.")
            return
        # The vote after a transform searches all rows; an estimator's own search knows only those it was shown.
        searched = training.y if hasattr(build(self._settings, 0), "transform") else training.shown
        self._drop_large_ks(len(searched))
        held = _of_few_classes(held, task.y_train, task.seed_for(Purpose.SAMPLE, fold))
        standing = self._standing()
        fitted = self._train_each(standing, training, task.seed_for(Purpose.FOLD_FIT, fold))
        for candidate, estimator in zip(standing, fitted, strict=True):
            if not candidate.failure:
                with candidate.losing_on_failure():
                    model = Model(estimator, training, self._settings)
                    self._validate(candidate, model, held)
            if candidate.failure:
                candidate.failure.add_note(f"(In cross-validation, on {len(training.y)} rows.)")
        self._held_labels.append(task.y_train[held])

    def _validate(self, candidate: Candidate, model: Model, held: np.ndarray) -> None:
        task, metric, labels = self._task, self._metric, self._task.y_train[held]
        queries = Queries(model, task.X_train[held], max(candidate.ks, default=None))
        of_map: list[float] = []  # the same at every k
        if metric.of_map and model.has_map and not model.lacks_angles:
            of_map = np.ravel(metric.of_map(Space(queries.placed, labels, task.seed_for(Purpose.CLUSTERS)))).tolist()
        for k in candidate.ks or (None,):
            judged = candidate.judged.setdefault(k, [])
            judged += of_map
            if self._settings.predicts:
                candidate.predicted.setdefault(k, []).append(queries.labels(k))
            if metric.of_ranking and (scores := queries.class_scores(k)) is not None:
                by_class = metric.of_ranking(Ranking(scores, labels, task.label_names))
                judged += [float(by_class.mean())] if len(by_class) else []

    def _drop_large_ks(self, n_rows: int) -> None:
        """The smallest k stays in any case, to fail with its own message."""
        for candidate in self.candidates:
            too_large = [k for k in candidate.ks[1:] if k > n_rows]
            candidate.ks = [k for k in candidate.ks if k not in too_large]
            if self._settings.neighbors != standard().neighbors:  # whose list is meant for any size
                for k in too_large:
                    self._remarks.append(f"The candidate neighbors = {k} is more than a fold's rows, and lost.")

    def _train_each(self, standing: list[Candidate], training: Training, seed: int) -> Iterator[Any]:
        """A fitted estimator for each candidate, or None for one that has just lost."""
        if self._settings.is_users:
            seed_torch(seed)
        template, n_done, hook_failure = build(self._settings, seed), 0, None
        if _has_hook(template, "fit_grid") and standing:
            try:
                grid = [self._for_hook(candidate, template, training, seed) for candidate in standing]
                for estimator in template.fit_grid(*training.for_estimator(), grid):
                    n_done += 1
                    yield estimator
                return
            except Exception as error:  # the hook cannot go on after it, so the rest are fitted one by one
                hook_failure = error
        for candidate in standing[n_done:]:
            estimator = None
            with candidate.losing_on_failure():
                estimator = train_estimator(self._settings, seed, training, candidate.params, **candidate.constants)
            yield estimator
        if hook_failure and not any(candidate.failure for candidate in standing):
            self._remarks.append(f"fit_grid failed where fit did not: {one_line_reason(hook_failure)}")

    def _for_hook(self, candidate: Candidate, template: Any, training: Training, seed: int) -> dict[str, Any]:
        coded = training.params_in_codes(with_params(self._settings, seed, candidate.params), self._settings)
        return candidate.constants | arguments(template, candidate.params, seed) | coded


def _has_hook(estimator: Any, name: str) -> bool:
    """Of its own class. A FrozenEstimator passes on those of the estimator within, which must not be fitted again."""
    return hasattr(type(estimator), name) and hasattr(estimator, name)


def _of_few_classes(held: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """The held-out rows of at most `MOST_CLASSES` classes, since a search takes the square of its rows.

    Classes that have a pair among them come first.
    """
    codes, sizes = np.unique(labels[held], return_counts=True)
    order = np.lexsort((np.random.RandomState(seed).random_sample(len(codes)), sizes == 1))
    return held & np.isin(labels, codes[order[:MOST_CLASSES]])
