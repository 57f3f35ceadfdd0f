"""Data and checks that the tests of the learners share."""

import numpy as np


def blobs(n=90, d=5, classes=2, seed=0, spread=1.0):
    """Overlapping classes, in no order, with rows of unit length."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(n) % classes)
    X = random.normal(size=(classes, d))[y] + spread * random.normal(size=(n, d))
    return X / np.linalg.norm(X, axis=1, keepdims=True), y


def one_useful_feature(n=200, seed=0):
    """The first feature's sign is the class; three others are wider noise."""
    random = np.random.default_rng(seed)
    y = np.arange(n) % 2
    return np.column_stack([y - 0.5 + 0.05 * random.normal(size=n), 0.6 * random.normal(size=(n, 3))]), y


def finite_differences(function, at, step=1e-6):
    gradient = np.empty(at.shape)
    for index in np.ndindex(at.shape):
        shift = np.zeros(at.shape)
        shift[index] = step
        gradient[index] = (function(at + shift) - function(at - shift)) / (2 * step)
    return gradient


def relative_error(ours, theirs):
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


def knn_labels(Z_train, y_train, Z_test, k):
    """k-NN in plain NumPy: the lower row wins equal distances, the lower label equal votes."""
    distances = ((Z_test[:, None] - Z_train) ** 2).sum(axis=2)
    nearest = distances.argsort(axis=1, kind="stable")[:, :k]
    return np.array([np.bincount(labels).argmax() for labels in y_train[nearest]])
