"""The experiments on SMILE. Each takes a dataset, the protocol and its settings, and gives tables as lists of rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from smilebench._errors import SetupError
from smilebench.config._config import Protocol, Theory
from smilebench.datasets._dataset import Dataset
from smilebench.datasets._preprocess import Preprocessor
from smilebench.datasets._splits import Purpose, Task, derive_seed
from smilebench.learners import SMILE
from smilebench.theory import _measures
from smilebench.theory._method_diagnostics import task_and_truth

Tables = dict[str, list[dict[str, Any]]]

_PERCENTILE = 95
_PLAIN_DESCENT = {"update": "simultaneous", "early_stopping": False}


def concentration(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    """Figure 2, with the generalisation gap of the same fits and estimates of the bound's constants."""
    X, y = Preprocessor(protocol.preprocessing, dataset.text_columns).fit_transform(dataset.features), dataset.labels
    if max(theory.concentration.sizes) >= len(y):
        raise SetupError(f"sizes must be below the dataset's {len(y)} rows.")
    full = _smile(theory, derive_seed(protocol.seed, 0, Purpose.FIT), **_PLAIN_DESCENT).fit(X, y, record_every=1)
    every, path = _record_interval(full, theory), _measures.parameters(full)
    subset = _smile(theory, 0, prototypes_init=full.trajectory_["prototypes"][0], **_PLAIN_DESCENT)
    rows = []
    for n in theory.concentration.sizes:
        distances, gaps = [], []
        for repeat in range(theory.concentration.repeats):
            chosen = _draw_subset(y, n, derive_seed(protocol.seed, repeat, Purpose.EXPERIMENT, n))
            subset.fit(X[chosen], y[chosen], record_every=every)
            distances.append(np.linalg.norm(_measures.parameters(subset) - path[::every], axis=1))
            by_row = np.array([_measures.risks(stage, X, y) for stage in subset.stages()])
            gaps.append(by_row[..., ~chosen].mean(axis=2) - by_row[..., chosen].mean(axis=2))
        radii, high = (np.percentile(values, _PERCENTILE, axis=0) for values in (distances, gaps))
        for record, (gap, error_gap) in enumerate(np.mean(gaps, axis=0)):
            measured = {"radius": radii[record], "gap": gap, "gap_95": high[record, 0], "error_gap": error_gap}
            rows.append({"n": n, "iteration": record * every, **measured})
    stages = list(full.stages())[::every]
    constants = {
        "n_parameters": path.shape[1],
        "learning_rate": full.learning_rate,
        "smoothness": _measures.smoothness_estimate(path, full.learning_rate),
        "classifier_lipschitz": max(_measures.classifier_lipschitz_estimate(stage, X, y) for stage in stages),
    }
    return {"concentration": rows, "constants": [constants]}


def regularization(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    """Figure 3."""
    rows = []
    for split in range(protocol.n_splits):
        task, truth = task_and_truth(dataset, protocol, split)
        for value in theory.regularization.grid:
            model = _fitted(task, theory, regularization=value)
            train_risk, train_error = np.mean(_measures.risks(model, task.X_train, task.y_train), axis=1)
            test_risk, test_error = np.mean(_measures.risks(model, task.X_test, truth), axis=1)
            accuracies = {"train_accuracy": 1 - train_error, "test_accuracy": 1 - test_error}
            gaps = {"gap": test_risk - train_risk, "error_gap": test_error - train_error}
            rows.append({"regularization": value, "split": split, **accuracies, **gaps})
    return {"regularization": rows}


def early_stopping(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    """Test accuracy at the start, the chosen iteration and the last; and the first split's curves."""
    stages, curves = [], []
    for split in range(protocol.n_splits):
        task, truth = task_and_truth(dataset, protocol, split)
        model = _fitted(task, theory, early_stopping=True)
        path = dict(zip(model.trajectory_["iteration"].tolist(), model.stages(), strict=True))
        path[model.best_iter_] = model
        moments = {"start": 0, "chosen": model.best_iter_, "last": model.max_iter}
        accuracies = {name: path[iteration].score(task.X_test, truth) for name, iteration in moments.items()}
        stages.append({"split": split, "chosen_iteration": model.best_iter_, **accuracies})
        for iteration in sorted(path) if split == 0 else []:
            train, test = path[iteration].score(task.X_train, task.y_train), path[iteration].score(task.X_test, truth)
            errors = {"train_error": 1 - train, "test_error": 1 - test}
            curves.append({"iteration": iteration, **errors, "chosen": iteration == model.best_iter_})
    return {"stopping_stages": stages, "stopping_curves": curves}


def smile_diagnostics(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    """Adversarial risk on every split, and the convergence ratio on the first."""
    adversarial = []
    for split in range(protocol.n_splits):
        task, _ = task_and_truth(dataset, protocol, split)
        shares = _measures.adversarial_risk(_fitted(task, theory), task.X_test, theory.diagnostics.radii)
        for radius, share in zip(theory.diagnostics.radii, shares, strict=True):
            adversarial.append({"radius": radius, "split": split, "risk": share})

    task, _ = task_and_truth(dataset, protocol, 0)
    model = _smile(theory, task.seed_for(Purpose.FIT))
    steps, every = model.max_iter, _record_interval(model, theory)
    model.set_params(max_iter=steps * theory.diagnostics.long_run).fit(task.X_train, task.y_train)
    objective = model.history_["objective"]
    ratios = _measures.convergence_ratio(objective, objective.min())
    decay = 2 * model.learning_rate * model.regularization
    convergence = [
        {"iteration": step, "objective": objective[step - 1], "ratio": ratios[step - 1], "weight_decay": decay}
        for step in range(every, steps + 1, every)
    ]
    return {"adversarial": adversarial, "convergence": convergence}


def _smile(theory: Theory, seed: int, **params: Any) -> SMILE:
    return SMILE(random_state=seed).set_params(**theory.smile | params)


def _fitted(task: Task, theory: Theory, **params: Any) -> SMILE:
    """Seeded as the table's SMILE is."""
    model = _smile(theory, task.seed_for(Purpose.FIT), **params)
    return model.fit(task.X_train, task.y_train, record_every=_record_interval(model, theory))


def _record_interval(model: SMILE, theory: Theory) -> int:
    """As near `record_every` as lets the last iteration be recorded."""
    return max(every for every in range(1, theory.record_every + 1) if model.max_iter % every == 0)


def _draw_subset(y: np.ndarray, n: int, seed: int) -> np.ndarray:
    """A mask of n random rows. Every class must occur, since the shared start has prototypes for each."""
    random = np.random.RandomState(seed)
    for _ in range(1000):
        chosen = random.permutation(len(y)) < n
        if len(np.unique(y[chosen])) == y.max() + 1:
            return chosen
    raise SetupError(f"a random subset of {n} rows hardly ever holds every class; raise sizes.")


EXPERIMENTS: dict[str, Callable[[Dataset, Protocol, Theory], Tables]] = {
    experiment.__name__: experiment for experiment in (concentration, regularization, early_stopping, smile_diagnostics)
}
