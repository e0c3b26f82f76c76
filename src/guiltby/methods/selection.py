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
    return sparse_rows(columns, kept, values.shape[1])


def sparse_rows(columns: Indices, values: Floats, width: int) -> Sparse:
    """A matrix from each row's few columns and their values, less the zeros."""
    row, place = np.nonzero(values)
    cells = row.astype(np.int32), columns[row, place].astype(np.int32)
    return sparse.csr_array((values[row, place], cells), shape=(len(values), width))


def best_terms(scores: Floats, labels: Labels, count: int) -> Mask:
    """Each protein's `count` best terms above zero. Ties go to the commoner, then the earlier."""
    order = np.argsort(-labels.sizes, kind="stable")
    rows, columns = best_of_rows(scores.take(order, axis=1), count).nonzero()
    chosen = np.zeros(scores.shape, dtype=bool)
    chosen[rows, order[columns]] = True
    return chosen


@njit(nogil=True, cache=True)
def _best(values: Floats, count: int, first: Indices) -> tuple[Indices, Floats]:
    height, width = values.shape
    turns, kept = np.zeros((height, count), np.int32), np.zeros((height, count), values.dtype)
    for i in range(height):
        for turn in range(first[i], first[i] + width):
            value = values[i, turn if turn < width else turn - width]
            if value > kept[i, -1]:
                insert(kept[i], turns[i], value, turn)
    return turns % max(width, 1), kept


@njit(nogil=True, cache=True)
def insert(kept: Floats, places: Indices, value: float, place: int) -> None:
    """Put a value among the best so far, which fall, if it belongs. Ties go to the lower place."""
    at = len(kept)
    while at and (value > kept[at - 1] or (value == kept[at - 1] and place < places[at - 1])):
        at -= 1
        if at + 1 < len(kept):
            kept[at + 1], places[at + 1] = kept[at], places[at]
        kept[at], places[at] = value, place
