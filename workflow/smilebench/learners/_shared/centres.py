"""Starting prototypes from k-means. Apart from `base.py`, because scikit-learn's clustering is slow to import."""

from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state


def class_centres(X: np.ndarray, codes: np.ndarray, count: int, random_state: Any) -> list[np.ndarray]:
    """Each class's `count` k-means centres, from one start; its distinct rows if it has no more."""
    random = check_random_state(random_state)
    centres = []
    for code in range(codes.max() + 1):
        rows = X[codes == code]
        distinct = np.unique(rows, axis=0)
        few = len(distinct) <= count
        centres.append(distinct if few else KMeans(count, n_init=1, random_state=random).fit(rows).cluster_centers_)
    return centres
