"""SMILE as Dong et al. (NeurIPS 2020) write it, in plain NumPy. `kernels/smile.py` is its fast twin.

X is (n, d), the map L is (p, d), and the prototypes R are (classes, prototypes per class, p).
`codes` are the rows' classes, from 0. With two classes, the paper's y is -1 for class 0 and +1 for class 1.
"""

import numpy as np
from scipy.spatial.distance import cdist


def squared_distances(X: np.ndarray, L: np.ndarray, R: np.ndarray) -> np.ndarray:
    """|L x - r|², (n, classes, prototypes per class)."""
    return cdist(X @ L.T, R.reshape(-1, len(L)), "sqeuclidean").reshape(len(X), *R.shape[:2])


def class_scores(X: np.ndarray, L: np.ndarray, R: np.ndarray) -> np.ndarray:
    """Eq. 8: h(x) is the second class's Σ exp(-|L x - r|²) less the first's. These are the sums, (n, classes)."""
    return np.exp(-squared_distances(X, L, R)).sum(axis=2)


def predicted_codes(X: np.ndarray, L: np.ndarray, R: np.ndarray) -> np.ndarray:
    """The class with the highest score, also where the scores underflow. Of two classes, the second wins a tie."""
    distances = squared_distances(X, L, R)
    scores = np.exp(distances.min(axis=(1, 2), keepdims=True) - distances).sum(axis=2)
    return (scores[:, 1] >= scores[:, 0]).astype(int) if len(R) == 2 else scores.argmax(axis=1)


def class_signs(codes: np.ndarray, n_classes: int) -> np.ndarray:
    """The weight of each class's score in a row's margin: its own class less the mean of the others."""
    return np.where(codes[:, None] == np.arange(n_classes), 1.0, -1 / (n_classes - 1))


def margins(X: np.ndarray, codes: np.ndarray, L: np.ndarray, R: np.ndarray) -> np.ndarray:
    """y h(x) for two classes."""
    return (class_signs(codes, len(R)) * class_scores(X, L, R)).sum(axis=1)


def loss(a: np.ndarray) -> np.ndarray:
    """Eq. 9."""
    return np.select([a <= 0, a <= 2], [1 - a, (a - 2) ** 2 / 4], default=0.0)


def objective(X: np.ndarray, codes: np.ndarray, L: np.ndarray, R: np.ndarray, regularization: float) -> float:
    """Eq. 10. Its weight on the norms is half of `regularization`, as in the authors' code."""
    return loss(margins(X, codes, L, R)).mean() + regularization / 2 * ((L**2).sum() + (R**2).sum())


def gradients(
    X: np.ndarray, codes: np.ndarray, L: np.ndarray, R: np.ndarray, regularization: float
) -> tuple[np.ndarray, np.ndarray]:
    """Of Eq. 10, in L and in R."""
    slopes = np.clip(margins(X, codes, L, R) / 2 - 1, -1, 0)  # of Eq. 9
    by_score = slopes[:, None] * class_signs(codes, len(R)) / len(X)
    w = 2 * by_score[:, :, None] * np.exp(-squared_distances(X, L, R))
    pulls = w[..., None] * ((X @ L.T)[:, None, None] - R)  # (n, classes, prototypes per class, p)
    return regularization * L - pulls.sum(axis=(1, 2)).T @ X, regularization * R + pulls.sum(axis=0)


def step(
    X: np.ndarray, codes: np.ndarray, L: np.ndarray, R: np.ndarray, regularization: float, rate: float, alternate: bool
) -> tuple[np.ndarray, np.ndarray]:
    """L and R after one step. With `alternate`, L's gradient is taken at the new prototypes."""
    by_map, by_prototypes = gradients(X, codes, L, R, regularization)
    next_R = R - rate * by_prototypes
    if alternate:
        by_map, _ = gradients(X, codes, L, next_R, regularization)
    return L - rate * by_map, next_R
