"""Array aliases, and the few matrix operations that every layer needs."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]
Names: TypeAlias = NDArray[np.object_]
Sparse: TypeAlias = sparse.csr_array

BLOCK_CELLS = 8_000_000


def as_names(values: Iterable[str]) -> Names:
    return np.array(list(values), dtype=object)


def positions(names: Iterable[str], among: Iterable[str]) -> Indices:
    """Where each name stands in `among`, or -1."""
    index = {name: i for i, name in enumerate(among)}
    return np.array([index.get(name, -1) for name in names], dtype=np.int64)


def mask_of(indices: Indices, size: int) -> Mask:
    mask = np.zeros(size, dtype=bool)
    mask[indices] = True
    return mask


def strongest(
    rows: ArrayLike, columns: ArrayLike, values: ArrayLike, shape: tuple[int, int]
) -> Sparse:
    """A float32 matrix in which a repeated cell keeps its largest value."""
    cells = np.array(rows, dtype=np.int64)
    cells *= shape[1]
    np.add(cells, columns, out=cells, casting="unsafe")
    data = np.asarray(values, dtype=np.float32)
    if shape[0] * shape[1] < 2**32 and not np.signbit(data).any():
        # Positive floats sort as their bits do, so each can ride along in its cell's key.
        cells <<= 31
        cells |= data.view(np.int32)
        cells.sort()
        cells = cells[np.append((cells[1:] ^ cells[:-1]) >= 2**31, True)[: len(cells)]]
        data, cells = (cells & (2**31 - 1)).astype(np.int32).view(np.float32), cells >> 31
    else:
        order = np.argsort(cells)
        first = np.flatnonzero(np.diff(cells := cells[order], prepend=-1))
        data, cells = np.maximum.reduceat(data[order], first), cells[first]
    starts = np.searchsorted(cells, np.arange(shape[0] + 1) * shape[1]).astype(np.int32)
    return sparse.csr_array(
        (data, (cells % max(shape[1], 1)).astype(np.int32), starts), shape=shape
    )


def indicator(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Sparse:
    """A 0/1 float32 matrix with ones at the given cells."""
    cells = np.asarray(rows, dtype=np.int32), np.asarray(columns, dtype=np.int32)
    return binary(sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=shape))


def binary(matrix: Sparse) -> Sparse:
    """One wherever the matrix is not zero."""
    return sparse.csr_array(matrix != 0, dtype=np.float32)


def row_counts(matrix: Sparse) -> Indices:
    return np.diff(matrix.indptr)


def row_of_each_entry(matrix: Sparse) -> Indices:
    return np.repeat(np.arange(matrix.shape[0]), row_counts(matrix))


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    data = matrix.data * np.repeat(factors, row_counts(matrix)).astype(matrix.dtype)
    return sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def reciprocal(values: Floats) -> Floats:
    """1 / x, and 0 where x is 0."""
    values = np.asarray(values, dtype=np.result_type(values, np.float32))
    return np.divide(1, values, out=np.zeros_like(values), where=values != 0)


def scale_columns(matrix: Sparse, factors: Floats) -> Sparse:
    scaled = matrix.copy()
    scaled.data *= factors.astype(matrix.dtype)[matrix.indices]
    return scaled


def unit_rows(matrix: Sparse) -> Sparse:
    """Rows scaled to unit length, so that their products are cosines."""
    return scale_rows(matrix, reciprocal(np.sqrt(matrix.power(2).sum(axis=1))))


def blocks(rows: Indices, width: int, cells: int = BLOCK_CELLS) -> list[Indices]:
    """Cut `rows` so that a dense block of `width` columns stays small."""
    step = max(1, cells // max(width, 1))
    return [rows[start : start + step] for start in range(0, len(rows), step)]


def values_at(matrix: Sparse, rows: Indices, columns: Indices) -> Floats:
    """The values of some cells. `rows` and `columns` broadcast."""
    rows, columns = np.broadcast_arrays(rows, columns)
    if not rows.size:
        return np.zeros(rows.shape, matrix.dtype)
    return matrix[rows.flatten(), columns.flatten()].reshape(rows.shape)


def ranks_in_row(matrix: Sparse) -> Indices:
    """Each entry's place in its row by falling value, from 0. Ties go by column."""
    rows, ranks = row_of_each_entry(matrix), np.empty(matrix.nnz, dtype=np.int64)
    matrix.sort_indices()
    # The bits of positive floats sort as they do, so one integer key sorts by row and value.
    falling = 2**31 - matrix.data.astype(np.float32).view(np.int32).astype(np.int64)
    ranks[np.argsort((rows << 32) + falling, kind="stable")] = np.arange(matrix.nnz)
    return ranks - matrix.indptr[rows]


def kept(matrix: Sparse, keep: Mask) -> Sparse:
    """The matrix with only some of its entries."""
    starts = np.r_[0, np.cumsum(keep)][matrix.indptr].astype(matrix.indptr.dtype)
    return sparse.csr_array((matrix.data[keep], matrix.indices[keep], starts), shape=matrix.shape)


def top_of_rows(matrix: Sparse, count: int) -> Sparse:
    """Each row's `count` largest entries, all of which must be positive."""
    return kept(matrix, ranks_in_row(matrix) < count)


def placed_at(matrix: Sparse, rows: Indices, size: int) -> Sparse:
    """A matrix of `size` rows that has this one's at `rows`, and is empty elsewhere."""
    return indicator(rows, np.arange(len(rows)), (size, len(rows))) @ matrix
