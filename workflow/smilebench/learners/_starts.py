"""Starting points for the iterative learners."""

from typing import Any

import numpy as np


def codes_of(groups: list[np.ndarray]) -> np.ndarray:
    """The class of each row of the stacked groups."""
    return np.repeat(np.arange(len(groups)), [len(group) for group in groups])


def initial_map(X: np.ndarray, codes: np.ndarray, size: int, random_state: Any) -> np.ndarray:
    """metric-learn's "auto" start: LDA where it has enough directions, else PCA to reduce, else the identity."""
    # The imports are slow, and a map of full size seldom needs them.
    if size <= codes.max():
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        directions = LinearDiscriminantAnalysis(n_components=size).fit(X, codes).scalings_.T[:size]
        if len(directions) == size:  # degenerate data leaves fewer
            return directions
    elif size < min(X.shape):
        from sklearn.decomposition import PCA

        return PCA(size, random_state=random_state).fit(X).components_
    return np.eye(size, X.shape[1])
