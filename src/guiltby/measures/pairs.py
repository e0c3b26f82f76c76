"""Looking up pairs in aligned matrices of proteins by terms, and placing scores on thresholds."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Sparse, row_of_each_entry, values_at
from guiltby.core.errors import GuiltbyError

Matrix: TypeAlias = Sparse | Floats
"""Scores, dense or sparse. In a sparse matrix, a pair without an entry scores 0."""


def as_sparse(matrix: Matrix) -> Sparse:
    return matrix if isinstance(matrix, sparse.csr_array) else sparse.csr_array(matrix)


def at_cells(scores: Matrix, cells: Sparse) -> Floats:
    """The score of each entry of `cells`, in their order."""
    if scores.shape != cells.shape:
        raise ValueError(f"matrices of shape {scores.shape} and {cells.shape} are not aligned")
    if sparse.issparse(scores):
        scores = as_sparse(scores)
        scores = scores if scores.has_canonical_format else scores.sorted_indices()
    return values_at(scores, row_of_each_entry(cells), cells.indices)


def without(matrix: Matrix, cells: Sparse) -> Sparse:
    """The matrix with zeros wherever the 0/1 matrix `cells` has a one."""
    matrix = as_sparse(matrix)
    return as_sparse(matrix - matrix.multiply(cells != 0))


def threshold_grid(step: float) -> Floats:
    """The multiples of `step` between 0 and 1, each the number that its decimals spell.

    >>> threshold_grid(0.15).tolist()
    [0.15, 0.3, 0.45, 0.6, 0.75, 0.9]
    """
    if not 0.0001 <= step < 1:
        raise GuiltbyError(f"the step must be at least 0.0001 and below 1, but is {step}")
    grid = np.round(np.arange(1, int(1 / step) + 2) * step, 12)
    return grid[grid < 1]


def thresholds_met(values: Floats, grid: Floats) -> Indices:
    """How many thresholds of an even grid each value reaches.

    The thresholds are rounded to the values' own type, so that a float32 0.7 reaches 0.7.
    """
    values = values.astype(np.result_type(values, np.float32), copy=False)
    nearest = np.clip(values / float(grid[0]) + 0.5, 1, len(grid)).astype(np.int32)
    return nearest - (values < grid.astype(values.dtype)[nearest - 1])


def ratio(above: Floats, below: Floats) -> Floats:
    """A quotient that is 0 where the divisor is."""
    return np.divide(above, below, out=np.zeros(np.broadcast(above, below).shape), where=below != 0)


def quotient(above: Floats, below: Floats | int) -> Floats:
    """A quotient that is NaN where the divisor is 0."""
    return above / np.where(below != 0, below, np.nan)


def f_measure(precision: Floats, recall: Floats) -> Floats:
    return ratio(2 * precision * recall, precision + recall)
