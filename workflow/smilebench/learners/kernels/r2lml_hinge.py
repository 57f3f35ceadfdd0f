"""R2LML's hinge: which pairs of rows from different classes are closer than 1, and the scatter of those.

Few pairs cross that line in a step, so a bit remembers each pair's side, and the scatter is corrected by those that
changed. A step tests only the pairs that a full pass found near the line. They also show how fast distances move: once
one of them has gone half the width of that band, the full pass is made again.
"""

from typing import NamedTuple

import numpy as np

from .compile import OutBits, OutIndexVector, OutIndices, OutMatrix, OutVector, Singles, subroutine
from .simd import LANES, SINGLES, add_part_sums, bits, entry, fma, join, lane_sum, load, lowest_bit, store, zeros
from .tiles import aligned, multiply, multiply_narrow, pad_last_axis, padded, transpose

_WATCHED_SHARE = 0.06  # of the pairs, at most
_LEAST_ROOM = 512
_FEWEST_WATCHED = 64  # fewer would say too little of the rest
_FIRST_BAND, _WIDEST_BAND = 0.1, 3.0  # on either side of the line, as the logarithm of a squared distance
_ROUNDING = 4e-6  # of a mapped row in float32, relative to the longest
_DOUBT = 4e-5  # a squared distance this near 1 is worked out again, in float64
_BATCH = 32  # rows that go into the scatter at once
_N_WATCHED, _BAND, _TRUSTED_RATIO = range(3)
_NOW, _AT_FULL_PASS, _SIDE = range(3)


class Hinge(NamedTuple):
    """The rows, which are centred and sorted by class, and all that is remembered of their pairs."""

    X: OutMatrix
    singles: Singles  # the same in float32
    starts: OutIndexVector  # of the classes, and the end of the last
    map_columns: Singles  # (n_features, outputs), in float32 like the next two
    Z: Singles  # (n_samples, outputs)
    Z_columns: Singles  # (outputs + 1, n_samples); the row after the outputs has half the squared norms
    inside: OutBits  # bit j % 16 of [j // 16, i], for j of an earlier class than i
    watched: OutIndices  # (room, 2): i and j
    distances: Singles  # (3, room): of those pairs now and at the last full pass, and -1 inside or 1 outside
    forces: OutMatrix  # like X: the sum of ±δ over a row's pairs that changed sides in this step
    is_forced: OutVector  # (n_samples,)
    batch_forces: OutMatrix  # (_BATCH, n_features)
    batch_rows: OutMatrix  # (n_features, _BATCH)
    status: OutVector


def new_hinge(X: np.ndarray, starts: np.ndarray) -> Hinge:
    """With no pair inside."""
    (n, d), sizes = X.shape, np.diff(starts)
    room = padded(max(int(_WATCHED_SHARE * (starts[:-1] @ sizes)), _LEAST_ROOM), SINGLES) + 4 * SINGLES
    outputs, length = padded(d, SINGLES), padded(n, SINGLES) | SINGLES  # odd, to spread over the cache's sets
    return Hinge(
        X=pad_last_axis(X),
        singles=np.ascontiguousarray(X, np.float32),
        starts=starts,
        map_columns=aligned((d, outputs), np.float32),
        Z=aligned((n, outputs), np.float32),
        Z_columns=aligned((d + 1, length), np.float32),
        inside=np.zeros((length // SINGLES, n), np.uint32),
        watched=np.zeros((room, 2), np.int64),
        distances=aligned((3, room), np.float32),
        forces=aligned((n, padded(d))),
        is_forced=np.zeros(n),
        batch_forces=aligned((_BATCH, padded(d))),
        batch_rows=np.zeros((d, _BATCH)),
        status=np.array([0, _FIRST_BAND, 0.0]),
    )


@subroutine
def follow(hinge: Hinge, L: np.ndarray, scatter: np.ndarray, weight: float) -> None:
    """Add weight δ δᵀ to the scatter for each pair that came inside under L, and take it away for each that left."""
    columns = hinge.map_columns
    for a in range(len(columns)):
        for b in range(len(L)):
            columns[a, b] = L[b, a]
        for b in range(len(L), min(len(L) + SINGLES, columns.shape[1])):  # the map loses rows
            columns[a, b] = 0.0
    multiply(hinge.singles, columns, hinge.Z, len(L), False)
    if not hinge.status[_TRUSTED_RATIO] or not _test_watched(hinge, L, False):
        _full_pass(hinge, L)
    _add_forces(hinge, scatter, weight)


@subroutine
def _full_pass(hinge: Hinge, L: np.ndarray) -> None:
    """Settle every pair's side, and watch those within the band."""
    Z, starts, status, size = hinge.Z_columns, hinge.starts, hinge.status, len(L)
    watched, distances = hinge.watched, hinge.distances
    transpose(hinge.Z, Z[:size])
    error = 0.0
    for j in range(0, Z.shape[1], SINGLES):
        total = zeros(Z)
        for k in range(size):
            total = fma(load(Z, k, j), load(Z, k, j), total)
        store(Z, size, j, total * 0.5)
    for j in range(len(hinge.Z)):
        error = max(error, _ROUNDING * Z[size, j])
    low, high = np.exp(-status[_BAND]) / 2 - error, np.exp(status[_BAND]) / 2 + error  # halved, like the distances
    count, room, has_overflowed = 0, len(watched) - 4 * SINGLES, False
    for code in range(1, len(starts) - 1):
        earlier, last = starts[code], starts[code + 1] - 1
        for j in range(0, earlier, SINGLES):
            wanted, sides = (1 << min(SINGLES, earlier - j)) - 1, hinge.inside[j // SINGLES]
            for i0 in range(earlier, last + 1, 4):
                i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
                c0 = c1 = c2 = c3 = zeros(Z)
                for k in range(size):
                    z = load(Z, k, j)
                    c0, c1 = fma(entry(Z, k, i0), z, c0), fma(entry(Z, k, i1), z, c1)
                    c2, c3 = fma(entry(Z, k, i2), z, c2), fma(entry(Z, k, i3), z, c3)
                for place, products in enumerate((c0, c1, c2, c3)):
                    i = min(i0 + place, last)
                    halves = load(Z, size, j) + entry(Z, size, i) - products
                    open_pairs = (sides[i] & ~bits(halves < low)) | (~sides[i] & bits(halves < high))
                    open_pairs &= wanted if i == i0 + place else 0
                    while open_pairs:  # all but those that are well on the side that they had
                        lane = lowest_bit(open_pairs)
                        open_pairs &= open_pairs - 1
                        watched[count, 0], watched[count, 1] = i, j + lane
                        distances[_SIDE, count] = 1 - 2 * (sides[i] >> lane & 1)
                        count += 1
                if count > room:
                    status[_N_WATCHED] = count
                    _test_watched(hinge, L, True)
                    count, has_overflowed = 0, True
    status[_N_WATCHED] = count
    _test_watched(hinge, L, True)
    status[_TRUSTED_RATIO] = 0.0 if has_overflowed or count < _FEWEST_WATCHED else np.exp(status[_BAND] / 2)
    if has_overflowed or count > 0.75 * room:
        status[_BAND] *= 0.7
    elif count < room / 3:
        status[_BAND] = min(status[_BAND] * 1.4, _WIDEST_BAND)


@subroutine
def _test_watched(hinge: Hinge, L: np.ndarray, are_new: bool) -> bool:
    """Settle the watched pairs' sides. False, and unfinished, if one has moved too far for the rest to be trusted."""
    distances, count, ratio = hinge.distances, int(hinge.status[_N_WATCHED]), hinge.status[_TRUSTED_RATIO]
    X, forces = hinge.X, hinge.forces
    for first in range(0, count, SINGLES):
        _measure(hinge.Z, len(L), hinge.watched, first, distances)
        now, wanted = load(distances, _NOW, first), (1 << min(SINGLES, count - first)) - 1
        if are_new:
            store(distances, _AT_FULL_PASS, first, now)
        else:
            before = load(distances, _AT_FULL_PASS, first)
            if (bits(now > before * ratio) | bits(now * ratio < before)) & wanted:
                return False
        may_have_crossed = bits((now - 1.0) * load(distances, _SIDE, first) < _DOUBT) & wanted
        while may_have_crossed:
            index = first + lowest_bit(may_have_crossed)
            may_have_crossed &= may_have_crossed - 1
            i, j, distance = hinge.watched[index, 0], hinge.watched[index, 1], float(distances[_NOW, index])
            if abs(distance - 1) < _DOUBT:
                distance = _exact_distance(X, L, i, j)
            if (distance < 1) != (distances[_SIDE, index] < 0):
                sign = distances[_SIDE, index]
                distances[_SIDE, index] = -sign
                hinge.inside[j // SINGLES, i] ^= 1 << j % SINGLES
                hinge.is_forced[i] = hinge.is_forced[j] = 1
                for b in range(0, X.shape[1], LANES):
                    force = (load(X, i, b) - load(X, j, b)) * sign
                    store(forces, i, b, load(forces, i, b) + force)
                    store(forces, j, b, load(forces, j, b) - force)
    return True


@subroutine
def _measure(Z: np.ndarray, size: int, watched: np.ndarray, first: int, distances: np.ndarray) -> None:
    """The squared distances of one vector's worth of pairs. Four at a time share the work of summing their lanes."""
    store(distances, _NOW, first, zeros(Z))
    for index in range(first, first + SINGLES, 4):
        s0 = s1 = s2 = s3 = zeros(Z)
        i, j = watched[index:, 0], watched[index:, 1]
        for k in range(0, size, SINGLES):
            d0, d1 = load(Z, i[0], k) - load(Z, j[0], k), load(Z, i[1], k) - load(Z, j[1], k)
            d2, d3 = load(Z, i[2], k) - load(Z, j[2], k), load(Z, i[3], k) - load(Z, j[3], k)
            s0, s1, s2, s3 = fma(d0, d0, s0), fma(d1, d1, s1), fma(d2, d2, s2), fma(d3, d3, s3)
        add_part_sums(distances, _NOW, index, join(join(s0, s1), join(s2, s3)), 4)


@subroutine
def _exact_distance(X: np.ndarray, L: np.ndarray, i: int, j: int) -> float:
    distance = 0.0
    for a in range(len(L)):
        products = zeros(X)
        for b in range(0, X.shape[1], LANES):
            products = fma(load(L, a, b), load(X, i, b) - load(X, j, b), products)
        distance += lane_sum(products) ** 2
    return distance


@subroutine
def _add_forces(hinge: Hinge, scatter: np.ndarray, weight: float) -> None:
    """scatter += weight Xᵀ forces, which is the sum of ±δ δᵀ. The forces are cleared."""
    X, forces, count = hinge.X, hinge.forces, 0
    for i in range(len(X)):
        if hinge.is_forced[i]:
            for b in range(0, X.shape[1], LANES):
                store(hinge.batch_forces, count, b, load(forces, i, b) * weight)
                store(forces, i, b, zeros(X))
            for a in range(len(scatter)):
                hinge.batch_rows[a, count] = X[i, a]
            hinge.is_forced[i], count = 0, count + 1
        if count == _BATCH or (count and i == len(X) - 1):
            multiply_narrow(hinge.batch_rows, hinge.batch_forces[:count], scatter, len(scatter), True)
            count = 0
