"""Regressive virtual metric learning."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve
from sklearn.base import TransformerMixin

from smilebench.learners._kernel_ridge import DenseSolver, KrylovSolver, ridge_solver
from smilebench.learners._shared.base import Learner
from smilebench.learners._transport import choose_landmarks, transport_plan
from smilebench.learners.kernels.rvml import kernel_product, mean_distance


class _Prepared(NamedTuple):
    targets: np.ndarray
    gamma: float
    solver: DenseSolver | KrylovSolver
    first_copy: np.ndarray  # for each row, the first row equal to it


class RVML(TransformerMixin, Learner):
    """Embed rows by a ridge regression onto "virtual points" that depend on their class.

    Perrot and Habrard, NeurIPS 2015. The defaults are those of the authors' example.

    Parameters
    ----------
    regularization : λ; the ridge is λ n.
    kernel : "rbf" or "linear".
    targets : "transport" moves each row to a mix of a few landmarks; "class" to its one-hot label.
    gamma : the RBF kernel's exp(-gamma |x - x'|²); None is 1 / (2 τ²), τ being the mean distance.

    Attributes
    ----------
    components_ : (n_outputs, n_features), with the linear kernel.
    dual_coef_, X_fit_, gamma_ : (n_samples, n_outputs), the training rows and the width, with the RBF kernel.
    embedding_ : (n_samples, n_outputs), the embedded training rows, with the RBF kernel.
    """

    _late_parameters = ("regularization",)

    def __init__(
        self,
        regularization: float = 1e-3,
        *,
        kernel: str = "rbf",
        targets: str = "transport",
        gamma: float | None = None,
    ) -> None:
        self.regularization = regularization
        self.kernel = kernel
        self.targets = targets
        self.gamma = gamma

    def grid_constants(self, X: ArrayLike, y: ArrayLike) -> dict[str, Any]:
        """Parameters to fix before cross-validation: the authors take the width from all training rows."""
        return {"gamma": self._width(np.asarray(X, dtype=np.float64))} if self.kernel == "rbf" else {}

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The embedded rows, (n_samples, n_outputs): n_features outputs for "transport", else n_classes."""
        rows = self._check_rows(X)
        if self.kernel == "linear":
            return rows @ self.components_.T
        if np.array_equal(rows, self.X_fit_):  # k-NN asks for these after every fit, and they are known
            return self.embedding_.copy()
        return kernel_product(rows, self.X_fit_, self.dual_coef_, self.gamma_)

    def _check_parameters(self) -> None:
        self._require_number("regularization", positive=True)
        self._require_choice("kernel", "rbf", "linear")
        self._require_choice("targets", "transport", "class")
        if self.gamma is not None:
            self._require_number("gamma", positive=True)

    def _width(self, X: np.ndarray) -> float:
        if self.gamma is not None:
            return self.gamma
        if (X[0] == X).all():
            raise ValueError("RVML's kernel has no width, because all rows are identical.")
        return 1 / (2 * mean_distance(X) ** 2)

    def _virtual_points(self, X: np.ndarray, codes: np.ndarray) -> np.ndarray:
        if self.targets == "class":
            return np.eye(len(self.classes_))[codes]
        landmarks = X[choose_landmarks(X, len(self.classes_))]
        with np.errstate(all="ignore"):
            plan = transport_plan(X, codes, landmarks)
        if not np.isfinite(plan).all():
            raise ValueError("RVML's transport plan underflows at this scale; standardise the features.")
        return plan @ landmarks / plan.sum(axis=1, keepdims=True)

    def _prepare(self, X: np.ndarray, codes: np.ndarray) -> np.ndarray | _Prepared:
        targets = self._virtual_points(X, codes)
        if self.kernel == "linear":
            return targets
        gamma = self._width(X)
        _, first, which = np.unique(X, axis=0, return_index=True, return_inverse=True)
        return _Prepared(targets, gamma, ridge_solver(X, targets, gamma), first[which.ravel()])

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: np.ndarray | _Prepared) -> None:
        ridge = self.regularization * len(X)
        if isinstance(prepared, _Prepared):
            self.X_fit_, self.gamma_, self.dual_coef_ = X.copy(), prepared.gamma, prepared.solver.solve(ridge)
            # Equal rows embed equally. Where their classes differ, rounding must not choose the nearer one.
            self.embedding_ = (prepared.targets - ridge * self.dual_coef_)[prepared.first_copy]
        else:
            self.components_ = solve(X.T @ X + ridge * np.eye(X.shape[1]), X.T @ prepared, assume_a="pos").T
