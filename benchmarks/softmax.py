"""SoftmaxSMILE's fit against the same fit in tidy NumPy, on one thread: python benchmarks/softmax.py [DATASET ...]"""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import print_table
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from smilebench.config.model import make_config
from smilebench.config.sources import resolve_source
from smilebench.datasets.read import read
from smilebench.datasets.splits import Task, make_split, make_task
from smilebench.learners import SoftmaxSMILE
from smilebench.learners._shared.centres import class_centres
from smilebench.learners.kernels.compile import compile_imported

PROTOTYPES, REGULARIZATION, ITERATIONS = 8, 1e-4, 100


def numpy_fit(X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """L and the prototypes (classes, prototypes, features), with one exponential of the table of logits per call."""
    (n, d), every = X.shape, np.arange(len(X))
    start = np.stack(class_centres(X, codes, PROTOTYPES, 0))

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        L, R = flat[: d * d].reshape(d, d), flat[d * d :].reshape(-1, d)
        Z = X @ L.T
        logits = Z @ (2 * R.T) - (R * R).sum(axis=1)
        logits -= logits.max(axis=1, keepdims=True)
        own = logits.reshape(n, -1, PROTOTYPES)[every, codes]
        own_shift = own.max(axis=1, keepdims=True)
        slopes, own = np.exp(logits), np.exp(own - own_shift)
        total, own_total = slopes.sum(axis=1, keepdims=True), own.sum(axis=1, keepdims=True)
        slopes /= total
        slopes.reshape(n, -1, PROTOTYPES)[every, codes] -= own / own_total
        in_L, in_R = (slopes @ R).T @ X, slopes.T @ Z - slopes.sum(axis=0)[:, None] * R
        loss = np.mean(np.log(total / own_total) - own_shift) + REGULARIZATION * flat @ flat
        return loss, 2 / n * np.append(in_L, in_R) + 2 * REGULARIZATION * flat

    flat = minimize(
        objective, np.append(np.eye(d), start), method="L-BFGS-B", jac=True, options={"maxiter": ITERATIONS}
    ).x
    return flat[: d * d].reshape(d, d), flat[d * d :].reshape(start.shape)


def first_split(name: str) -> tuple[Task, np.ndarray]:
    """A stratified split with all its training rows, and its test labels."""
    config = make_config([{"protocol": "paper", "stratify": True, "preprocessing": ["standardize", "unit_scale"]}])
    with tempfile.TemporaryDirectory() as folder:
        dataset = read(resolve_source(name, config), config.mirror, Path(folder))
    split = make_split(dataset, config.protocol, 0)
    return make_task(dataset, config.protocol, split), dataset.labels[split.test]


def measurements(names: list[str]) -> Iterator[list[str]]:
    for name in names:
        task, truth = first_split(name)
        model = SoftmaxSMILE(PROTOTYPES, regularization=REGULARIZATION, max_iter=ITERATIONS, random_state=0)
        start = time.process_time()
        model.fit(task.X_train, task.y_train)
        between = time.process_time()
        L, R = numpy_fit(task.X_train, task.y_train)
        ours, theirs = between - start, time.process_time() - between
        logits = np.einsum("id,cpd->icp", task.X_test @ L.T, 2 * R) - (R * R).sum(axis=2)
        predictions = model.predict(task.X_test), np.logaddexp.reduce(logits, axis=2).argmax(axis=1)
        accuracies = (f"{100 * np.mean(predicted == truth):.1f}" for predicted in predictions)
        yield [name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}", *accuracies]


if __name__ == "__main__":
    compile_imported()
    with threadpool_limits(1):
        SoftmaxSMILE(2).fit(np.eye(8), np.arange(8) % 2)  # so that no timing includes a first call's imports
        header = ["Dataset", "SoftmaxSMILE", "NumPy", "Ratio", "Accuracy", "NumPy's accuracy"]
        print_table(header, measurements(sys.argv[1:] or ["vehicle", "segment", "pendigits", "letter"]))
