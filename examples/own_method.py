"""Compare a method of your own with SMILE, and look at what it learned: python examples/own_method.py"""

from typing import Self

import matplotlib.pyplot as plt
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.covariance import ShrunkCovariance
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.metrics import ConfusionMatrixDisplay

import smilebench


class Whitening(TransformerMixin, BaseEstimator):
    """A metric in which each class is about equally wide in every direction."""

    def __init__(self, shrinkage: float = 0.5) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        # X is preprocessed, and y runs from 0 to C - 1.
        centres = np.array([X[y == code].mean(axis=0) for code in np.unique(y)])
        within = ShrunkCovariance(shrinkage=self.shrinkage).fit(X - centres[y])
        self.components_ = np.linalg.cholesky(within.precision_).T
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X @ self.components_.T


data = load_breast_cancer()
X, y = data.data, data.target_names[data.target]

# A transformer is followed by k-NN. Its range and k are tuned on each split's training rows, with SMILE's budget.
whitening = {"estimator": Whitening(), "grid": {"shrinkage": {"uniform": [0, 1]}}}
run = smilebench.evaluate({"whitening": whitening, "smile": "smile"}, {"wdbc": (X, y)}, n_splits=2)
print(run.table().round(3))

figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")

# Predictions are stored, so this fits nothing.
predictions = run.predictions("wdbc", "whitening", split=0)
ConfusionMatrixDisplay.from_predictions(
    predictions["label"], predictions["predicted"], ax=left, cmap="Blues", colorbar=False
)
left.set_title("Whitening and k-NN on the test rows")

# The model is fitted again with the shrinkage and k that this split chose, and takes raw rows.
model = run.model("wdbc", "whitening", split=0)
test = run.split("wdbc", 0).test
points = PCA(2).fit_transform(model.transform(X[test]))
for name in model.classes_:
    right.scatter(*points[y[test] == name].T, s=12, label=name)
right.set(title="The same rows under the learned map", xlabel="Principal component 1", ylabel="Principal component 2")
right.legend()

figure.savefig("own_method.png", dpi=150)
