"""Keep a query's k smallest distances while the candidates go by in order."""

from typing import Any

import numpy as np

from smilebench.learners.kernels.compile import subroutine
from smilebench.learners.kernels.simd import bits, lane, lowest_bit


@subroutine
def offer(distances: Any, first: int, count: int, smallest: np.ndarray, nearest: np.ndarray, query: int) -> None:
    """Sort a vector of distances, to the rows from `first` on, into the query's rows of `smallest` and `nearest`.

    Rows from `count` on are padding. An earlier row wins equal distances.
    """
    last = smallest.shape[1] - 1
    closer = bits(distances < smallest[query, last])
    while closer:
        position = lowest_bit(closer)
        if first + position >= count:
            return
        distance, rank = lane(distances, position), last
        while rank > 0 and distance < smallest[query, rank - 1]:
            smallest[query, rank], nearest[query, rank] = smallest[query, rank - 1], nearest[query, rank - 1]
            rank -= 1
        smallest[query, rank], nearest[query, rank] = distance, first + position
        closer &= (closer - 1) & bits(distances < smallest[query, last])
