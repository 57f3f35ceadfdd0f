"""The fast twin of `_softmaxsmile.objective_plainly`.

|L x|² is common to a row's logits and cancels in the softmax. What is left, 2 rᵀL x - |r|², is linear in x, so the
rows are never mapped. A vector holds LANES rows of one class, and each softmax runs down one lane of a tile.
"""

import numpy as np

from .compile import Blocks, Indices, Matrix, OutMatrix, kernel, subroutine
from .simd import FAR, LANES, exp, load, maximum, repeat, store
from .tiles import aligned, column_blocks, multiply, pad_last_axis, padded

_BLOCK = 32  # rows to a tile


class Objective:
    """`objective_plainly` as a function of L and R, flattened and joined. `prototype_codes` must ascend."""

    def __init__(
        self, X: np.ndarray, codes: np.ndarray, weights: np.ndarray, prototype_codes: np.ndarray, regularization: float
    ) -> None:
        order, is_real = _class_after_class(codes)
        self._n_features, self._regularization = X.shape[1], regularization
        self._rows = pad_last_axis(X[order])
        self._columns = column_blocks(np.column_stack([X[order], np.ones(len(order))]), _BLOCK)
        self._weights = (weights[order] * is_real)[None]
        vector_codes = codes[order[::LANES]]
        self._firsts = np.searchsorted(prototype_codes, vector_codes)
        self._stops = np.searchsorted(prototype_codes, vector_codes, side="right")
        self._tile, self._own = aligned((len(prototype_codes), _BLOCK)), aligned((len(prototype_codes), LANES))

    def unpack(self, flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        size = len(flat) // (self._n_features + len(self._tile))
        L, R = np.split(flat, [size * self._n_features])
        return L.reshape(size, -1), R.reshape(-1, size)

    def __call__(self, flat: np.ndarray) -> tuple[float, np.ndarray]:
        L, R = self.unpack(flat)
        linear = np.column_stack([2 * R @ L, -np.einsum("ij,ij->i", R, R)])
        terms = np.empty((2, len(self._rows)))
        pulls, masses = aligned((len(R), self._rows.shape[1])), aligned((len(R), LANES))
        data = self._columns, self._rows, self._weights, self._firsts, self._stops
        _accumulate(linear, *data, self._tile, self._own, terms, pulls, masses)
        loss = self._weights[0] @ (terms[0] + np.log(terms[1]))
        pulls = pulls[:, : self._n_features]
        in_L, in_R = R.T @ pulls, pulls @ L.T - masses.sum(axis=1)[:, None] * R
        gradient = 2 * (np.concatenate([in_L.ravel(), in_R.ravel()]) + self._regularization * flat)
        return loss + self._regularization * (flat @ flat), gradient


def _class_after_class(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers, repeated to fill each class's last vector and the last block; and which are not repeats."""
    groups = [np.flatnonzero(codes == code) for code in np.unique(codes)]
    lengths = [padded(len(group)) for group in groups]
    lengths[-1] += -sum(lengths) % _BLOCK
    order = [np.resize(group, length) for group, length in zip(groups, lengths, strict=True)]
    is_real = [np.arange(length) < len(group) for group, length in zip(groups, lengths, strict=True)]
    return np.concatenate(order), np.concatenate(is_real)


@kernel
def _accumulate(
    linear: Matrix,
    columns: Blocks,
    rows: Matrix,
    weights: Matrix,
    firsts: Indices,
    stops: Indices,
    tile: OutMatrix,
    own: OutMatrix,
    terms: OutMatrix,
    pulls: OutMatrix,
    masses: OutMatrix,
) -> None:
    """With the slopes g_ij of the plain version, `pulls` gets Σ_i g_ij x_i and the lanes of `masses` Σ_i g_ij.

    Row i's loss is terms[0, i] + log(terms[1, i]). The prototypes of vector v's class are firsts[v] to stops[v].
    """
    for block in range(len(columns)):
        start = block * _BLOCK
        multiply(linear, columns[block], tile, _BLOCK, False)
        for column in range(0, _BLOCK, LANES):
            row = start + column
            first, stop = firsts[row // LANES], stops[row // LANES]
            # The own class has a shift of its own, since its terms may all underflow beside a rival's.
            own_shift, own_total = _exponentials(tile, column, first, stop, own, 0)
            shift, total = _exponentials(tile, column, 0, len(tile), tile, column)
            store(terms, 0, row, shift - own_shift)
            store(terms, 1, row, total / own_total)
            scale, own_scale = load(weights, 0, row) / total, load(weights, 0, row) / own_total
            for j in range(len(tile)):
                slope = load(tile, j, column) * scale
                if first <= j < stop:
                    slope -= load(own, j, 0) * own_scale
                store(tile, j, column, slope)
                store(masses, j, 0, load(masses, j, 0) + slope)
        multiply(tile, rows[start : start + _BLOCK], pulls, rows.shape[1], True)


@subroutine
def _exponentials(tile: np.ndarray, column: int, first: int, stop: int, out: np.ndarray, out_column: int) -> tuple:
    """Put exp(logit - largest) in `out`, for the tile's rows first to stop. Returns the largest, and their sum."""
    largest, total = repeat(-FAR), repeat(0.0)
    for j in range(first, stop):
        largest = maximum(load(tile, j, column), largest)
    for j in range(first, stop):
        value = exp(load(tile, j, column) - largest)
        store(out, j, out_column, value)
        total += value
    return largest, total
