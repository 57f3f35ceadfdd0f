"""Figure 2, with the generalisation gap of the same fits and estimates of the bound's constants."""

import numpy as np

from smilebench._errors import SetupError
from smilebench.config.model import Protocol, Theory
from smilebench.datasets.dataset import Dataset
from smilebench.datasets.splits import Purpose, derive_seed
from smilebench.theory._fits import Tables, fitted_on_all, larger_class_share, record_interval, recorded, smile
from smilebench.theory._measures import smoothness_estimate
from smilebench.theory._problem import Problem

_PERCENTILE = 95


def run(dataset: Dataset, protocol: Protocol, theory: Theory) -> Tables:
    y = dataset.labels
    if max(theory.concentration.sizes) >= len(y):
        raise SetupError(f"sizes must be below the dataset's {len(y)} rows.")
    full, X = fitted_on_all(dataset, protocol, theory)
    whole, every, path = Problem.of(full, X, y), record_interval(full, theory), recorded(full)
    full_shares = [larger_class_share(whole.predict(w), y) for w in path[::every]]
    start = full.trajectory_["prototypes"][0]
    subset = smile(theory, prototypes_init=start, update="simultaneous", early_stopping=False)
    rows, last_distances = [], []
    for n in theory.concentration.sizes:
        distances, measured = [], []
        for repeat in range(theory.concentration.repeats):
            chosen = _draw_subset(y, n, derive_seed(protocol.seed, repeat, Purpose.EXPERIMENT, n))
            points = recorded(subset.fit(X[chosen], y[chosen], record_every=every))
            distances.append(np.linalg.norm(points - path[::every], axis=1))
            measured.append([_gaps_and_share(whole, w, chosen) for w in points])
            last_distances.append({"n": n, "repeat": repeat, "distance": distances[-1][-1]})
        radii, high = (np.percentile(values, _PERCENTILE, axis=0) for values in (distances, measured))
        for record, (gap, error_gap, share) in enumerate(np.mean(measured, axis=0)):
            gaps = {"gap": gap, "gap_95": high[record, 0], "error_gap": error_gap}
            shares = {"larger_class_share": share, "larger_class_share_full_fit": full_shares[record]}
            rows.append({"n": n, "iteration": record * every, "radius": radii[record], **gaps, **shares})
    constants = {
        "n_parameters": path.shape[1],
        "learning_rate": full.learning_rate,
        "smoothness": smoothness_estimate(path, full.learning_rate),
        "classifier_lipschitz": max(map(whole.classifier_lipschitz, path[::every])),
    }
    return {"concentration": rows, "last_distances": last_distances, "constants": [constants]}


def _gaps_and_share(whole: Problem, w: np.ndarray, chosen: np.ndarray) -> tuple[float, float, float]:
    predicted = whole.predict(w)
    gap, error_gap = (
        rows[~chosen].mean() - rows[chosen].mean() for rows in (whole.losses(w), predicted != whole.codes)
    )
    return gap, error_gap, larger_class_share(predicted[~chosen], whole.codes[chosen])


def _draw_subset(y: np.ndarray, n: int, seed: int) -> np.ndarray:
    """A mask of n random rows. Every class must occur, since the shared start has prototypes for each."""
    random = np.random.RandomState(seed)
    for _ in range(1000):
        chosen = random.permutation(len(y)) < n
        if len(np.unique(y[chosen])) == y.max() + 1:
            return chosen
    raise SetupError(f"a random subset of {n} rows hardly ever holds every class; raise sizes.")
