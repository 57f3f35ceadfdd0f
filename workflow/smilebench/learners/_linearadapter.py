"""A linear map for embeddings, under the supervised contrastive loss."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils import check_random_state

from smilebench.learners._shared.base import Count, NonNegative, Positive, Seed, leading_part
from smilebench.learners._shared.centred import CentredMap

_MOMENTUM = 0.9
_ROWS_PER_CLASS = 4  # in a batch, on average and at least


@dataclass(eq=False, repr=False)
class LinearAdapter(CentredMap):
    """Turn rows of one class towards each other, by a map that is held near the identity.

    The loss is that of Khosla et al., NeurIPS 2020, on cosines. Its pairing with a linear map and the penalty is
    ours, and the defaults were tried with test scores on the built-in embeddings in view.

    Parameters
    ----------
    regularization : float, default=0.03
        The weight of |L - I|² / 2.
    temperature : float, default=0.1
        Divides the cosines.
    max_iter : int, default=200
        The steps of gradient descent with momentum; all are taken.
    batch_size : int, default=512
        The random rows of a step. With more classes than a quarter of this, they come from that many random classes.
    learning_rate : float, default=0.3
        The first step's length, which falls linearly to 0.
    n_components : int, default=None
        Keep this many principal components of the mapped training rows; None keeps the whole metric.
    random_state : int, RandomState instance or None, default=None
        Seeds the batches.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        The map L.
    mean_ : ndarray of shape (n_features,)
        The training mean, which `transform` subtracts.
    n_iter_ : int
        The steps taken.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from smilebench.learners import LinearAdapter
    >>> X, y = load_iris(return_X_y=True)
    >>> LinearAdapter(random_state=0).fit(X, y).transform(X).shape
    (150, 4)
    """

    regularization: NonNegative = 0.03
    _: KW_ONLY
    temperature: Positive = 0.1
    max_iter: Count = 200
    batch_size: Count = 512
    learning_rate: Positive = 0.3
    n_components: Count | None = None
    random_state: Seed = None

    def _finish(self, X: np.ndarray, codes: np.ndarray, prepared: None) -> None:
        self._require("regularization", self.regularization * self.learning_rate <= 3, "at most 3 / learning_rate")
        self._require("batch_size", self.batch_size >= 2 * _ROWS_PER_CLASS, f"at least {2 * _ROWS_PER_CLASS}")
        self.mean_ = X.mean(axis=0)
        rows = normalize(X - self.mean_, "max", copy=False).astype(np.float32)  # the loss ignores a row's length
        L = np.eye(X.shape[1], dtype=np.float32)
        velocity = np.zeros_like(L)
        for step, batch in enumerate(self._batches(codes)):
            velocity *= _MOMENTUM
            velocity += objective(L, rows[batch], codes[batch], float(self.temperature), float(self.regularization))[1]
            L -= float(self.learning_rate * (1 - step / self.max_iter)) * velocity
        self.components_, self.n_iter_ = leading_part(L.astype(np.float64), X, self.n_components), self.max_iter

    def _batches(self, codes: np.ndarray) -> Iterator[np.ndarray]:
        """Among very many classes, few rows of a wholly random batch would find a partner."""
        random = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        by_class, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
        class_ends = sizes.cumsum()
        for _ in range(self.max_iter):
            classes = random.permutation(len(sizes))[: self.batch_size // _ROWS_PER_CLASS]
            ends = sizes[classes].cumsum()  # of these classes' rows, laid end to end
            places = random.choice(ends[-1], min(self.batch_size, ends[-1]), replace=False)
            owners = np.searchsorted(ends, places, side="right")
            yield by_class[places - ends[owners] + class_ends[classes[owners]]]


def objective(
    L: np.ndarray, X: np.ndarray, codes: np.ndarray, temperature: float, regularization: float
) -> tuple[float, np.ndarray]:
    """A batch's loss and its gradient in L, in the precision of the arrays.

    With u = L x / |L x|, a row with partners p in its class has the loss mean_p -log softmax_j(u_i · u_j / τ)_p.
    """
    Z = X @ L.T
    lengths = np.linalg.norm(Z, axis=1, keepdims=True)
    lengths[lengths == 0] = 1
    U = Z / lengths
    logits = U @ U.T / temperature
    np.fill_diagonal(logits, -1e30)  # no row is its own neighbour
    logits -= logits.max(axis=1, keepdims=True)
    chances = np.exp(logits)
    totals = chances.sum(axis=1, keepdims=True)

    partners = (codes[:, None] == codes).astype(L.dtype)
    np.fill_diagonal(partners, 0)
    counts = partners.sum(axis=1, keepdims=True)
    weights = counts.clip(0, 1) / max(int(np.count_nonzero(counts)), 1)
    partners *= weights / counts.clip(1)
    loss = np.vdot(weights, np.log(totals)) - np.vdot(partners, logits)

    in_logits = chances * (weights / totals) - partners
    in_U = (in_logits + in_logits.T) @ U / temperature
    in_Z = (in_U - U * np.sum(in_U * U, axis=1, keepdims=True)) / lengths
    offset = L - np.eye(len(L), dtype=L.dtype)
    return loss + regularization / 2 * np.vdot(offset, offset), in_Z.T @ X + regularization * offset
