"""Starting points for the iterative learners."""

from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.utils import check_random_state


def class_centres(X: np.ndarray, codes: np.ndarray, count: int, random_state: Any) -> list[np.ndarray]:
    """Each class's `count` k-means centres, from one start; its distinct rows if it has no more."""
    random = check_random_state(random_state)
    centres = []
    for code in range(codes.max() + 1):
        rows = X[codes == code]
        distinct = np.unique(rows[: 4 * count], axis=0)
        if len(distinct) <= count:  # rare, so the whole class is seldom sorted
            distinct = np.unique(rows, axis=0)
        few = len(distinct) <= count
        centres.append(distinct if few else KMeans(count, n_init=1, random_state=random).fit(rows).cluster_centers_)
    return centres


def codes_of(groups: list[np.ndarray]) -> np.ndarray:
    """The class of each row of the stacked groups."""
    return np.repeat(np.arange(len(groups)), [len(group) for group in groups])


def initial_map(X: np.ndarray, codes: np.ndarray, size: int, random_state: Any) -> np.ndarray:
    """metric-learn's "auto" start: LDA where it has enough directions, else PCA to reduce, else the identity."""
    if size <= codes.max():
        directions = LinearDiscriminantAnalysis(n_components=size).fit(X, codes).scalings_.T[:size]
        if len(directions) == size:  # degenerate data leaves fewer
            return directions
    elif size < min(X.shape):
        return PCA(size, random_state=random_state).fit(X).components_
    return np.eye(size, X.shape[1])
