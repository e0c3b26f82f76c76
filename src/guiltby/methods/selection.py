"""The few best entries of each row, with ties settled by rule rather than by chance."""

import numpy as np
from numba import njit
from scipy import sparse

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Mask, Sparse


def best_of_rows(values: Floats, count: int, *, first: Indices | None = None) -> Sparse:
    """Keep each row's `count` largest positive values.

    Ties go to the earlier column, counting round from the row's entry in `first` if given.

    >>> best_of_rows(np.array([[1.0, 2.0, 1.0], [0.0, -1.0, 3.0]]), 2).toarray()
    array([[1., 2., 0.],
           [0., 0., 3.]])
    """
    first = np.zeros(len(values), np.int64) if first is None else first.astype(np.int64)
    count = max(1, min(count, values.shape[1]))
    columns, kept = _best(np.ascontiguousarray(values), count, first)
    row, place = np.nonzero(kept)
    cells = row.astype(np.int32), columns[row, place]
    return sparse.csr_array((kept[row, place], cells), shape=values.shape)


def best_terms(scores: Floats, labels: Labels, count: int) -> Mask:
    """Each protein's `count` best terms above zero. Ties go to the commoner, then the earlier."""
    order = np.argsort(-labels.sizes, kind="stable")
    rows, columns = best_of_rows(scores[:, order], count).nonzero()
    chosen = np.zeros(scores.shape, dtype=bool)
    chosen[rows, order[columns]] = True
    return chosen


@njit(nogil=True, cache=True)
def _best(values: Floats, count: int, first: Indices) -> tuple[Indices, Floats]:
    height, width = values.shape
    columns, kept = np.zeros((height, count), np.int32), np.zeros((height, count), values.dtype)
    for i in range(height):
        for turn in range(first[i], first[i] + width):
            column = turn if turn < width else turn - width
            value, place = values[i, column], count - 1
            if value > kept[i, place]:
                while place > 0 and value > kept[i, place - 1]:
                    kept[i, place], columns[i, place] = kept[i, place - 1], columns[i, place - 1]
                    place -= 1
                kept[i, place], columns[i, place] = value, column
    return columns, kept
