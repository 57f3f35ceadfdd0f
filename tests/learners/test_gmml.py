import numpy as np
import pytest

from numerics import blobs, knn_labels, relative_error
from smilebench.learners import GMML


class FixedPairs(np.random.RandomState):
    def __init__(self, first, second):
        super().__init__(0)
        self.pairs = np.array([first, second])

    def randint(self, *arguments, **keywords):
        return self.pairs


@pytest.mark.parametrize(("suffix", "tolerance"), [("", 1e-10), ("_singular", 1e-6)])
def test_matches_the_authors(reference, suffix, tolerance):
    theirs = reference("gmml_australian_1")
    X, y = theirs["X_train"], theirs["y_train"].astype(int)
    for index, t in enumerate(theirs["t"]):
        model = GMML(t, random_state=FixedPairs(theirs[f"pair_i{suffix}"], theirs[f"pair_j{suffix}"])).fit(X, y)
        assert relative_error(model.components_.T @ model.components_, theirs[f"A{suffix}"][index]) < tolerance
        if not suffix:
            predicted = knn_labels(model.transform(X), y, model.transform(theirs["X_test"]), 5)
            np.testing.assert_array_equal(predicted, theirs["pred"][index])


def test_the_midpoint_solves_the_riccati_equation():
    X, y = blobs()
    first, second = np.arange(80), np.arange(1, 81)
    L = GMML(0.5, random_state=FixedPairs(first, second)).fit(X, y).components_
    differences, same = X[first] - X[second], y[first] == y[second]
    S, D = differences[same].T @ differences[same], differences[~same].T @ differences[~same]
    assert relative_error(L.T @ L @ S @ L.T @ L, D) < 1e-12
