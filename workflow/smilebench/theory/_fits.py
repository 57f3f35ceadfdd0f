"""What the experiments' runs share: SMILE under the run's settings, and the rows that it is fitted on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from smilebench._errors import SetupError
from smilebench.config.model import Theory
from smilebench.config.protocol import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.preprocess import Preprocessor
from smilebench.datasets.splits import Purpose, Task, derive_seed, make_split, make_task
from smilebench.learners import SMILE
from smilebench.theory._problem import Problem, flatten

Measured = dict[str, list[dict[str, Any]]]  # rows by table, as they are stored
Frames = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Draw:
    """A start, training rows and test rows with no row in common, for measuring a generalisation gap.

    The theorem presumes a start that does not depend on the sample. So k-means gets a quarter of a split's training
    rows, which serve for nothing else, and the gap at step 0 is 0 on average.
    """

    start: np.ndarray
    pool: Problem  # in random order, so its first n rows are a random sample
    test: Problem


@dataclass(frozen=True)
class Inputs:
    """What an experiment on SMILE is given, and the fits and draws that follow from it."""

    dataset: Dataset
    protocol: Protocol
    theory: Theory

    def seed(self, repeat: int, *more: int) -> int:
        return derive_seed(self.protocol.seed, repeat, Purpose.EXPERIMENT, *more)

    def smile(self, seed: int = 0, **params: Any) -> SMILE:
        model = SMILE(random_state=seed).set_params(**self.theory.smile | params)
        model._check_parameters()  # some experiments only read them
        return model

    def fitted(self, task: Task, **params: Any) -> SMILE:
        """Seeded as the table's SMILE is."""
        model = self.smile(task.seed_for(Purpose.FIT), **params)
        return model.fit(task.X_train, task.y_train, record_every=self.record_interval(model))

    def fitted_on_all(self, **params: Any) -> tuple[SMILE, np.ndarray]:
        """The full fit of Figure 2, by plain gradient descent with every step recorded; and the scaled rows."""
        X = Preprocessor(self.protocol.preprocessing, self.dataset.text_columns).fit_transform(self.dataset.features)
        seed = derive_seed(self.protocol.seed, 0, Purpose.FIT)
        model = self.smile(seed, update="simultaneous", early_stopping=False, **params)
        return model.fit(X, self.dataset.labels, record_every=1), X

    def problem_and_start(self, **params: Any) -> tuple[Problem, np.ndarray]:
        """The objective on all rows, and where the full fit of Figure 2 starts."""
        first_step, X = self.fitted_on_all(max_iter=1, **params)
        return Problem.of(first_step, X, self.dataset.labels), recorded(first_step)[0]

    def record_interval(self, model: SMILE) -> int:
        """As near `record_every` as lets the last iteration be recorded."""
        return max(every for every in range(1, self.theory.record_every + 1) if model.max_iter % every == 0)

    def task_and_truth(self, number: int) -> tuple[Task, np.ndarray]:
        """One of the table's splits, and its test labels."""
        split = make_split(self.dataset, self.protocol, number)
        return make_task(self.dataset, self.protocol, split), self.dataset.labels[split.test]

    def draw(self, repeat: int, model: SMILE) -> Draw:
        """From the split of that number. `model` is only asked for its parameters."""
        task, truth = self.task_and_truth(repeat)
        order = np.random.RandomState(task.seed_for(Purpose.EXPERIMENT)).permutation(len(task.y_train))
        for_pool, for_start = np.split(order, [_pool_size(len(order))])
        starter = SMILE(model.n_prototypes, n_components=model.n_components, random_state=task.seed_for(Purpose.FIT))
        starter.set_params(init_scale=model.init_scale)
        # Not by `fit`, which refuses rows of one class.
        starter.classes_, codes = np.unique(task.y_train[for_start], return_inverse=True)
        starter.n_features_in_ = task.X_train.shape[1]
        L, centres = starter._start(task.X_train[for_start], codes)
        R = np.zeros((self.dataset.labels.max() + 1, *centres.shape[1:]))  # a class without a row starts at the origin
        R[starter.classes_] = centres
        pool = Problem(task.X_train[for_pool], task.y_train[for_pool], R.shape, model.regularization)
        return Draw(flatten(L, R), pool, Problem(task.X_test, truth, R.shape, model.regularization))

    def rows_to_spare(self, repeats: int) -> int:
        """The smallest pool among the draws; with groups their sizes differ."""
        fewest = min(len(make_split(self.dataset, self.protocol, repeat).train) for repeat in range(repeats))
        if _pool_size(fewest) < 2:
            raise SetupError(f"{fewest} training rows are too few to set some aside for the start.")
        return _pool_size(fewest)


def spaced_iterations(steps: int, count: int) -> list[int]:
    """Up to `count` iterations from 0 to `steps`, closer together at first, where the parameters move fastest."""
    return sorted({round(steps * share**2) for share in np.linspace(0, 1, count)})


def recorded(model: SMILE) -> np.ndarray:
    """(records, Q): the map and the prototypes along the trajectory, flattened."""
    path = model.trajectory_
    return np.hstack([path[part].reshape(len(path["iteration"]), -1) for part in ("components", "prototypes")])


def larger_class_share(predicted: np.ndarray, train_labels: np.ndarray) -> float:
    """The share of predictions in the training rows' largest class. It is 1 for a model that has collapsed."""
    return float(np.mean(predicted == np.bincount(train_labels).argmax()))


def own_share(problem: Problem, w: np.ndarray) -> float:
    """`larger_class_share` on the rows that were fitted."""
    return larger_class_share(problem.predict(w), problem.codes)


def gaps(train: Problem, test: Problem, w: np.ndarray) -> dict[str, float]:
    """Loss and error on both sides, and their differences: `gap` in the surrogate loss, and `error_gap`."""
    train_loss, test_loss = train.losses(w).mean(), test.losses(w).mean()
    train_error, test_error = train.error(w), test.error(w)
    return {
        "train_loss": train_loss,
        "test_loss": test_loss,
        "gap": test_loss - train_loss,
        "train_error": train_error,
        "test_error": test_error,
        "error_gap": test_error - train_error,
        "larger_class_share": larger_class_share(test.predict(w), train.codes),
    }


def _pool_size(train_rows: int) -> int:
    return 3 * train_rows // 4
