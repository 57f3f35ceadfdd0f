import numpy as np


def within_class(X, y):
    centred = np.vstack([X[y == label] - X[y == label].mean(axis=0) for label in np.unique(y)])
    return centred.T @ centred / len(X)
