"""Each protein's most similar annotated proteins, and how similar they are by each kernel."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Sparse
from guiltby.evidence.kernels import Kernel
from guiltby.methods.ensemble.tallies import arrays_of

NOBODY = -1
LANES = 32
MOST_SCANNED = 20_000
"""Dense kernels are searched by brute force, over an even sample of this many at most."""


@dataclass(frozen=True)
class NeighbourSearch:
    known: Indices
    sparse_rows: Sparse
    sparse_index: Sparse
    scanned: Indices
    dense_rows: Sequence[Floats]
    dense_index: Floats

    @classmethod
    def among(cls, kernels: Sequence[Kernel], importance: Floats, known: Indices) -> Self:
        size = kernels[0].rows.shape[0]
        weighted = list(zip(kernels, importance.astype(np.float32), strict=True))
        linked = [(k.rows, weight) for k, weight in weighted if k.is_sparse]
        dense = [(k.rows, weight) for k, weight in weighted if not k.is_sparse]
        nothing = sparse.csr_array((size, 1), dtype=np.float32)
        rows = sparse.hstack([nothing, *(r * np.sqrt(w) for r, w in linked)], format="csr")
        scanned = np.arange(0, len(known), -(-len(known) // MOST_SCANNED))
        index = [
            np.zeros((len(scanned), 0), np.float32),
            *(r[known[scanned]] * w for r, w in dense),
        ]
        dense_rows = [np.zeros((size, 0), np.float32), *(r for r, _ in dense)]
        return cls(known, rows, rows[known].T.tocsr(), scanned, dense_rows, np.hstack(index).T)

    def nearest(self, proteins: Indices, count: int) -> Indices:
        """Proteins by `count` annotated others, most similar first, padded with `NOBODY`."""
        dense = np.hstack([rows[proteins] for rows in self.dense_rows]) @ self.dense_index
        rows, index = self.sparse_rows[proteins], self.sparse_index
        found = np.full((len(proteins), count), NOBODY, dtype=np.int32)
        _search(
            (rows.indptr, rows.indices, rows.data),
            (index.indptr, index.indices, index.data),
            *(dense, self.scanned, self.known, proteins, found),
        )
        return found


@njit(nogil=True, cache=True)
def _search(
    rows: tuple, index: tuple, dense: Floats, scanned: Indices, known: Indices,
    proteins: Indices, found: Indices,
) -> None:  # fmt: skip
    similarity = np.zeros(len(known), np.float32)
    touched = np.empty(len(known) + 1, np.int32)
    best = np.empty(found.shape[1], np.float32)
    for row in range(len(proteins)):
        count = 0
        for at in range(rows[0][row], rows[0][row + 1]):
            column, value = rows[1][at], rows[2][at]
            for entry in range(index[0][column], index[0][column + 1]):
                other = index[1][entry]
                touched[count] = other
                count += similarity[other] == 0
                similarity[other] += value * index[2][entry] + 1e-20
        best[:] = 1e-6
        for at in range(len(scanned)):
            other = scanned[at]
            total = similarity[other] + dense[row, at]
            similarity[other] = 0
            if total > best[-1] and known[other] != proteins[row]:
                _insert(best, found[row], total, known[other])
        for at in range(count):
            other = touched[at]
            if similarity[other] > best[-1] and known[other] != proteins[row]:
                _insert(best, found[row], similarity[other], known[other])
            similarity[other] = 0


@njit(nogil=True, cache=True)
def _insert(best: Floats, found: Indices, similarity: float, protein: int) -> None:
    place = len(best) - 1
    while place and best[place - 1] < similarity:
        best[place], found[place] = best[place - 1], found[place - 1]
        place -= 1
    best[place], found[place] = similarity, protein


def cosines(kernels: Sequence[Kernel], proteins: Indices, neighbours: Indices) -> Floats:
    """Proteins by kernels by members by members: the protein comes first, then its neighbours."""
    members = np.column_stack([proteins, neighbours]).astype(np.int32)
    width = members.shape[1]
    result = np.zeros((len(proteins), len(kernels), width, width), dtype=np.float32)
    for number, kernel in enumerate(kernels):
        rows = kernel.rows
        if isinstance(rows, np.ndarray):
            vectors = rows[members]
            vectors[members == NOBODY] = 0
            np.matmul(vectors, vectors.transpose(0, 2, 1), out=result[:, number])
        else:
            matrix = arrays_of(rows)
            _sparse_products(matrix, rows.shape[1], members, kernel.directional, result, number)
    return result


@njit(nogil=True, cache=True, fastmath={"contract"})
def _sparse_products(
    matrix: tuple, columns: int, members: Indices, directional: bool, result: Floats, number: int
) -> None:
    """Gather the columns that members share into a small dense table, and multiply by its rows."""
    starts, indices, values = matrix
    width = members.shape[1]
    lanes = -(-width // LANES) * LANES
    holders, slot = np.zeros(columns, np.int32), np.zeros(columns, np.int32)
    sums, table = np.empty(lanes, np.float32), np.empty((0, lanes), np.float32)
    for row in range(len(members)):
        present, shared = members[row][members[row] != NOBODY], 0
        for member in present:
            for column in indices[starts[member] : starts[member + 1]]:
                holders[column] += 1
                if holders[column] == 2:
                    slot[column], shared = shared, shared + 1
        if shared > len(table):
            table = np.empty((2 * shared, lanes), np.float32)
        table[:shared] = 0
        for place, member in enumerate(present):
            sums[:], length = 0, np.float32(0)
            for at in range(starts[member], starts[member + 1]):
                column, value = indices[at], values[at]
                if directional and column == present[0]:
                    continue
                length += value * value
                if holders[column] > 1:
                    earlier = table[slot[column]]
                    for other in range(lanes):
                        sums[other] += value * earlier[other]
                    earlier[place] = value
            sums[place] = length
            for other in range(place + 1):
                result[row, number, place, other] = result[row, number, other, place] = sums[other]
        for member in present:
            for column in indices[starts[member] : starts[member + 1]]:
                holders[column] = 0
