"""Random draws for measuring a generalisation gap: a start, training rows and test rows, with no row in common.

The theorem presumes a start that does not depend on the sample. So k-means gets a quarter of a split's training
rows, which serve for nothing else, and the gap at step 0 is 0 on average.
"""

from dataclasses import dataclass

import numpy as np

from smilebench._errors import SetupError
from smilebench.config.model import Protocol
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose, make_split
from smilebench.learners import SMILE
from smilebench.learners._shared.centres import class_centres
from smilebench.theory._fits import larger_class_share, task_and_truth
from smilebench.theory._problem import Problem, flatten


@dataclass(frozen=True)
class Draw:
    start: np.ndarray
    pool: Problem  # in random order, so its first n rows are a random sample
    test: Problem


def draw(dataset: Dataset, protocol: Protocol, repeat: int, model: SMILE) -> Draw:
    """From the split of that number. `model` is only asked for its parameters."""
    task, truth = task_and_truth(dataset, protocol, repeat)
    order = np.random.RandomState(task.seed_for(Purpose.EXPERIMENT)).permutation(len(task.y_train))
    for_pool, for_start = np.split(order, [_pool_size(len(order))])
    L = np.eye(model.n_components or task.X_train.shape[1], task.X_train.shape[1])
    R = np.zeros((dataset.labels.max() + 1, model.n_prototypes, len(L)))  # a class without a row starts at the origin
    present, codes = np.unique(task.y_train[for_start], return_inverse=True)
    centres = class_centres(task.X_train[for_start] @ L.T, codes, model.n_prototypes, task.seed_for(Purpose.FIT))
    R[present] = [np.resize(group, R.shape[1:]) for group in centres]
    pool = Problem(task.X_train[for_pool], task.y_train[for_pool], R.shape, model.regularization)
    return Draw(flatten(L, R), pool, Problem(task.X_test, truth, R.shape, model.regularization))


def rows_to_spare(dataset: Dataset, protocol: Protocol, repeats: int) -> int:
    """The smallest pool among the draws; with groups their sizes differ."""
    fewest = min(len(make_split(dataset, protocol, repeat).train) for repeat in range(repeats))
    if _pool_size(fewest) < 2:
        raise SetupError(f"{fewest} training rows are too few to set some aside for the start.")
    return _pool_size(fewest)


def gaps(train: Problem, test: Problem, w: np.ndarray) -> dict[str, float]:
    """`gap` is in the surrogate loss."""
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
