"""Figure 3."""

from smilebench.config.model import Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.theory._fits import Tables, fitted, larger_class_share, task_and_truth
from smilebench.theory._problem import Problem, flatten


def run(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    rows = []
    for split in range(protocol.n_splits):
        task, truth = task_and_truth(dataset, protocol, split)
        for value in theory.regularization.grid:
            model = fitted(task, theory, regularization=value)
            train, test = Problem.of(model, task.X_train, task.y_train), Problem.of(model, task.X_test, truth)
            w = flatten(model.components_, model.prototypes_)
            rows.append(
                {
                    "regularization": value,
                    "split": split,
                    "train_accuracy": 1 - train.error(w),
                    "test_accuracy": 1 - test.error(w),
                    "gap": test.losses(w).mean() - train.losses(w).mean(),
                    "error_gap": test.error(w) - train.error(w),
                    "larger_class_share": larger_class_share(test.predict(w), train.codes),
                }
            )
    return {"regularization": rows}
