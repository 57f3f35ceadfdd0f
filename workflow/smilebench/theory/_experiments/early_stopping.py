"""Test accuracy at the start, the chosen iteration and the last; and the first split's curves."""

from smilebench.config.model import Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.theory._fits import Tables, fitted, larger_class_share, task_and_truth


def run(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    stages, curves = [], []
    for split in range(protocol.n_splits):
        task, truth = task_and_truth(dataset, protocol, split)
        model = fitted(task, theory, early_stopping=True)
        path = dict(zip(model.trajectory_["iteration"].tolist(), model.stages(), strict=True))
        path[model.best_iter_] = model
        moments = {"start": 0, "chosen": model.best_iter_, "last": model.max_iter}
        row: dict[str, float] = {"split": split, "chosen_iteration": model.best_iter_}
        for name, iteration in moments.items():
            predicted = path[iteration].predict(task.X_test)
            row[name] = (predicted == truth).mean()
            row[f"larger_class_share_{name}"] = larger_class_share(predicted, task.y_train)
        stages.append(row)
        for iteration in sorted(path) if split == 0 else []:
            predicted = path[iteration].predict(task.X_test)
            curves.append(
                {
                    "iteration": iteration,
                    "train_error": (path[iteration].predict(task.X_train) != task.y_train).mean(),
                    "test_error": (predicted != truth).mean(),
                    "chosen": iteration == model.best_iter_,
                    "larger_class_share": larger_class_share(predicted, task.y_train),
                }
            )
    return {"stopping_stages": stages, "stopping_curves": curves}
