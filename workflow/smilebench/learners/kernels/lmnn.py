"""The fast twin of `_lmnn.push_plainly`: find the few pairs that can matter, then work on those alone.

Near pairs are held as entries (row, first, mask). Bit b of the mask pairs `row` with row `first + b`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .compile import IndexMatrix, Indices, Matrix, OutIndices, OutMatrix, OutVector, Singles, Vector, kernel, subroutine
from .simd import LANES, SINGLES, bits, entry, fma, lane_sum, load, lowest_bit, maximum, repeat, store, where
from .tiles import aligned, pad_last_axis, padded

_PANEL = 3 * SINGLES  # rows that meet two others at once: six accumulators still fit the registers of AVX2
_BUDGET_SHARE = 0.01  # of all pairs; to test that many costs about a third of a full pass
_LARGEST_BUDGET = 2**20  # which holds the entries to 50 MB
_WIDENING = 1.1  # the step by which the slack follows the budget
_ROUNDING = float(np.finfo(np.float32).eps)


class WorkingSet(NamedTuple):
    """The pairs whose squared distance under `metric` is below the radius of either row."""

    entries: np.ndarray  # (entries, 3)
    metric: np.ndarray  # (n_features, n_features)
    radii: np.ndarray  # (n_samples,)
    allowance: float  # the part of the slack that is set aside for directions which have all but vanished

    def covers(self, metric: np.ndarray, radii: np.ndarray, X: np.ndarray) -> bool:
        """Whether every pair of the rows X that is left out must be beyond these radii too, under this metric.

        Let -N be the negative part of metric - scale * self.metric. Then each squared distance is at least `scale`
        times what it was, less δᵀ N δ. That is at most four times the largest xᵀ N x of any row.
        """
        scale = ((radii + self.allowance) / self.radii).max()
        surplus = metric - scale * self.metric
        if not np.isfinite(surplus).all():  # a line search can overflow
            return False
        values, vectors = np.linalg.eigh(surplus)
        losses = np.square(X @ vectors[:, values < 0]) @ -values[values < 0]
        return 4 * losses.max() <= self.allowance


class NearPairs:
    """Finds the near pairs of rows from different classes: in a working set if that covers them, else by a full pass.

    Either way they come in one order, so that no sum over them depends on earlier calls.
    """

    def __init__(self, X: np.ndarray, class_ends: np.ndarray) -> None:
        sizes = np.diff(class_ends, prepend=0)
        self._starts, self._ends = np.repeat([class_ends - sizes, class_ends], sizes, axis=1)  # of each row's class
        self._X = X
        all_pairs = class_ends[:-1] @ np.diff(class_ends)
        self._budget = min(int(_BUDGET_SHARE * all_pairs), _LARGEST_BUDGET)
        self._entries = np.empty((2 * self._budget + 2 * len(X), 3), dtype=np.int64)
        self._panel = aligned((X.shape[1] + 2, _PANEL), np.float32)
        self.forget()

    def forget(self) -> None:
        """Start afresh, as suits a map far from the last."""
        self._slack = 1.0  # how many times wider than asked a full pass looks
        self._working_set: WorkingSet | None = None

    def within(self, L: np.ndarray, Z: np.ndarray, radii: np.ndarray) -> Iterator[np.ndarray]:
        """Batches of entries with at least the pairs whose squared distance in Z = X Lᵀ is below either's radius."""
        if self._working_set is not None and self._working_set.covers(L.T @ L, radii, self._X):
            yield self._working_set.entries
            return
        self._working_set = None
        wide_radii = radii * self._slack
        found = batches = 0
        for entries in self.full_pass(Z, len(L), wide_radii):
            found += int(np.bitwise_count(entries[:, 2]).sum())
            batches += 1
            yield entries
        if self._slack > 1 and batches == 1 and found <= 2 * self._budget:
            self._working_set = WorkingSet(entries, L.T @ L, wide_radii, allowance=(self._slack - 1) / 4)
        if found > self._budget:
            self._slack = max(self._slack / _WIDENING, 1.0)
        elif found < self._budget / 2:
            self._slack *= _WIDENING

    def full_pass(self, Z: np.ndarray, n_components: int, radii: np.ndarray) -> Iterator[np.ndarray]:
        """Batches of entries, each of which overwrites the last. Z may have further columns of zeros.

        The pass is in float32, and errs towards nearness. So it may name too many pairs, but never too few.
        """
        rows, panel = np.empty((len(Z), n_components + 2), np.float32), self._panel[: n_components + 2]
        _round_rows(Z, np.einsum("ij,ij->i", Z, Z), radii, rows)
        first = self._ends[0]
        while first < len(Z):
            first, count = _scan(rows, self._starts, self._ends, first, panel, self._entries)
            yield self._entries[:count]


class Push:
    """`push_plainly` as a function of L, for rows X that are centred and in order of class.

    The gradient is gathered as forces on the mapped rows, (n_samples, n_components), and taken back to L at the end.
    """

    def __init__(self, X: np.ndarray, codes: np.ndarray, targets: np.ndarray) -> None:
        self._X, self._targets = X, targets
        self.pairs = NearPairs(X, np.cumsum(np.bincount(codes)))
        self._reach, self._active = aligned((2, len(X), padded(targets.shape[1])))
        self._radii = np.empty(len(X))
        self._Z = self._forces = np.empty((0, 0))  # sized by the first map

    def __call__(self, L: np.ndarray) -> tuple[float, np.ndarray]:
        if self._Z.shape[1] != padded(len(L)):
            self._Z, self._forces = aligned((2, len(self._X), padded(len(L))))
        Z, forces, reach, active = self._Z, self._forces, self._reach, self._active
        np.matmul(self._X, pad_last_axis(L.T), out=Z)
        forces.fill(0)
        active.fill(0)
        _measure_reach(Z, self._targets, reach, self._radii)
        for entries in self.pairs.within(L, Z, self._radii):
            _push_impostors(Z, entries, self._radii, reach, active, forces)
        hinges = _pull_targets(Z, self._targets, active, forces)
        # Given the active hinges, the loss is their number plus a quadratic form in L.
        half_gradient = (forces.T @ self._X)[: len(L)]
        return hinges + np.vdot(L, half_gradient), 2 * half_gradient


@subroutine
def _squared_distance(Z: np.ndarray, row: int, other: int) -> float:
    squares = repeat(0.0)
    for column in range(0, Z.shape[1], LANES):
        difference = load(Z, row, column) - load(Z, other, column)
        squares = fma(difference, difference, squares)
    return lane_sum(squares)


@subroutine
def _add_force(Z: np.ndarray, row: int, other: int, weight: float, forces: np.ndarray) -> None:
    """Add half the gradient in Z of weight * |Z[row] - Z[other]|²."""
    for column in range(0, Z.shape[1], LANES):
        force = (load(Z, row, column) - load(Z, other, column)) * weight
        store(forces, row, column, load(forces, row, column) + force)
        store(forces, other, column, load(forces, other, column) - force)


@kernel
def _measure_reach(Z: Matrix, targets: IndexMatrix, reach: OutMatrix, radii: OutVector) -> None:
    """A target's reach is 1 + D_ij, and a row's radius its longest reach. An absent target's reach stays 0."""
    for row in range(len(Z)):
        radii[row] = 1.0
        for place in range(targets.shape[1]):
            if targets[row, place] != row:
                reach[row, place] = 1 + _squared_distance(Z, row, targets[row, place])
                radii[row] = max(radii[row], reach[row, place])


@kernel
def _push_impostors(
    Z: Matrix, entries: IndexMatrix, radii: Vector, reach: Matrix, active: OutMatrix, forces: OutMatrix
) -> None:
    """Test each pair against the reach of both its rows' targets, and count the active hinges by target."""
    for index in range(len(entries)):
        row, first, mask = entries[index, 0], entries[index, 1], entries[index, 2]
        while mask:
            other = first + lowest_bit(mask)
            mask &= mask - 1
            distance, hinges = _squared_distance(Z, row, other), repeat(0.0)
            if distance >= max(radii[row], radii[other]):  # as most pairs of a working set are
                continue
            for place in range(0, reach.shape[1], LANES):
                ours = where(distance < load(reach, row, place), 1.0, 0.0)
                theirs = where(distance < load(reach, other, place), 1.0, 0.0)
                store(active, row, place, load(active, row, place) + ours)
                store(active, other, place, load(active, other, place) + theirs)
                hinges += ours + theirs
            _add_force(Z, row, other, -lane_sum(hinges), forces)


@kernel
def _pull_targets(Z: Matrix, targets: IndexMatrix, active: Matrix, forces: OutMatrix) -> float:
    """Each active hinge pulls on its target once. Returns their number."""
    hinges = 0.0
    for row in range(len(Z)):
        for place in range(targets.shape[1]):
            _add_force(Z, row, targets[row, place], active[row, place], forces)
            hinges += active[row, place]
    return hinges


@kernel
def _round_rows(Z: Matrix, norms: Vector, radii: Vector, rows: Singles) -> None:
    """Fill each row with z, |z|² and its radius, in units that keep float32 from overflowing.

    The last two give way by more than the rounding errors of a distance can add up to.
    """
    size, longest = rows.shape[1] - 2, max(norms.max(), 1.0)
    unit, margin = 1 / np.sqrt(longest), 2 * (size + 4) * _ROUNDING
    for row in range(len(Z)):
        for column in range(size):
            rows[row, column] = Z[row, column] * unit
        rows[row, size] = norms[row] / longest * (1 - margin)
        rows[row, size + 1] = radii[row] / longest * (1 + margin) + 1e-30


@kernel
def _scan(
    rows: Singles, starts: Indices, ends: Indices, first: int, panel: Singles, entries: OutIndices
) -> tuple[int, int]:
    """Pair the rows from `first` on with the classes before theirs, for as long as `entries` is sure to have room.

    Returns the row to go on from, and the number of entries.
    """
    size, count = len(panel) - 2, 0
    while first < len(rows):
        lanes = min(_PANEL, len(rows) - first)
        earlier = starts[first + lanes - 1]
        if count + earlier >= len(entries):
            break
        for lane in range(lanes):
            for column in range(size):
                panel[column, lane] = -2 * rows[first + lane, column]
            panel[size, lane], panel[size + 1, lane] = rows[first + lane, size], rows[first + lane, size + 1]
        for upper in range(0, earlier, 2):  # a last row too many is of the panel's last class, and gets no pair
            upper_mask, lower_mask = _near_lanes(rows, upper, upper + 1, panel)
            for row, mask in ((upper, upper_mask), (upper + 1, lower_mask)):
                mask &= (1 << lanes) - (1 << min(max(ends[np.uintp(row)] - first, 0), lanes))  # of later classes
                entry_place = np.uintp(count)  # unsigned, which spares Numba's test for a negative index
                entries[entry_place, 0], entries[entry_place, 1], entries[entry_place, 2] = row, first, mask
                count += mask != 0  # a branch here would be mispredicted
        first += lanes
    return first, count


@subroutine
def _near_lanes(rows: np.ndarray, upper: int, lower: int, panel: np.ndarray) -> tuple[int, int]:
    """For two rows, masks of the panel's rows that are near. A column of the panel holds -2 z, |z|² and a radius."""
    size = len(panel) - 2
    u0 = u1 = u2 = entry(rows, upper, size)
    l0 = l1 = l2 = entry(rows, lower, size)
    for column in range(size):
        above, below = entry(rows, upper, column), entry(rows, lower, column)
        p0, p1, p2 = load(panel, column, 0), load(panel, column, SINGLES), load(panel, column, 2 * SINGLES)
        u0, l0 = fma(above, p0, u0), fma(below, p0, l0)
        u1, l1 = fma(above, p1, u1), fma(below, p1, l1)
        u2, l2 = fma(above, p2, u2), fma(below, p2, l2)
    upper_mask = lower_mask = lane = 0
    for upper_part, lower_part in ((u0, l0), (u1, l1), (u2, l2)):
        norms, radii = load(panel, size, lane), load(panel, size + 1, lane)
        upper_mask |= bits(upper_part + norms < maximum(entry(rows, upper, size + 1), radii)) << lane
        lower_mask |= bits(lower_part + norms < maximum(entry(rows, lower, size + 1), radii)) << lane
        lane += SINGLES
    return upper_mask, lower_mask
