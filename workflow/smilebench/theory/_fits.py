"""What the experiments share: SMILE under the run's settings, and the rows that it is fitted on."""

from typing import Any

import numpy as np

from smilebench.config.model import Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.preprocess import Preprocessor
from smilebench.datasets.splits import Purpose, Task, derive_seed, make_split, make_task
from smilebench.learners import SMILE
from smilebench.theory._problem import Problem

Tables = dict[str, list[dict[str, Any]]]


def smile(theory: Theory, seed: int = 0, **params: Any) -> SMILE:
    model = SMILE(random_state=seed).set_params(**theory.smile | params)
    model._check_parameters()  # some experiments only read them
    return model


def fitted(task: Task, theory: Theory, **params: Any) -> SMILE:
    """Seeded as the table's SMILE is."""
    model = smile(theory, task.seed_for(Purpose.FIT), **params)
    return model.fit(task.X_train, task.y_train, record_every=record_interval(model, theory))


def fitted_on_all(dataset: Dataset, protocol: Protocol, theory: Theory, **params: Any) -> tuple[SMILE, np.ndarray]:
    """The full fit of Figure 2, by plain gradient descent with every step recorded; and the rows, scaled as one."""
    X = Preprocessor(protocol.preprocessing, dataset.text_columns).fit_transform(dataset.features)
    seed = derive_seed(protocol.seed, 0, Purpose.FIT)
    model = smile(theory, seed, update="simultaneous", early_stopping=False, **params)
    return model.fit(X, dataset.labels, record_every=1), X


def problem_and_start(
    dataset: Dataset, protocol: Protocol, theory: Theory, **params: Any
) -> tuple[Problem, np.ndarray]:
    """The objective on all rows, and where the full fit of Figure 2 starts."""
    first_step, X = fitted_on_all(dataset, protocol, theory, max_iter=1, **params)
    return Problem.of(first_step, X, dataset.labels), recorded(first_step)[0]


def spaced_iterations(steps: int, count: int) -> list[int]:
    """Up to `count`, from 0 to `steps`; closer together at first, where the parameters move fastest."""
    return sorted({round(steps * share**2) for share in np.linspace(0, 1, count)})


def recorded(model: SMILE) -> np.ndarray:
    """(records, Q): the map and the prototypes along the trajectory, flattened."""
    path = model.trajectory_
    return np.hstack([path[part].reshape(len(path["iteration"]), -1) for part in ("components", "prototypes")])


def record_interval(model: SMILE, theory: Theory) -> int:
    """As near `record_every` as lets the last iteration be recorded."""
    return max(every for every in range(1, theory.record_every + 1) if model.max_iter % every == 0)


def task_and_truth(dataset: Dataset, protocol: Protocol, number: int) -> tuple[Task, np.ndarray]:
    """One of the table's splits, and its test labels."""
    split = make_split(dataset, protocol, number)
    return make_task(dataset, protocol, split), dataset.labels[split.test]


def larger_class_share(predicted: np.ndarray, train_labels: np.ndarray) -> float:
    """The share of predictions in the training rows' largest class. It is 1 for a model that has collapsed."""
    return float(np.mean(predicted == np.bincount(train_labels).argmax()))
