"""Votes: how much of a protein's partners, homologues or fellow members speaks for a term."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numba import njit

from guiltby.core.annotations import Labels
from guiltby.core.arrays import (
    Floats,
    Indices,
    Sparse,
    reciprocal,
    row_counts,
    scale_columns,
    scale_rows,
)


@dataclass(frozen=True)
class Tally:
    """Each protein has weighted voters, and each voter a count for every term."""

    source: str
    voters: Sparse
    """Proteins by voters."""
    counts: Sparse
    """Voters by terms."""
    inside: Sparse | None = None
    """The labels, if a protein is itself counted in its voters and must be taken out again."""

    @classmethod
    def of_partners(cls, source: str, weights: Sparse, labels: Labels) -> Self:
        voters = scale_columns(weights, labels.known)
        voters.eliminate_zeros()
        return cls(source, voters, labels.matrix)

    @cached_property
    def strength(self) -> Floats:
        """How much there is to go by: the partners' weight, or the number of groups."""
        voters = self.voters
        return voters.sum(axis=1) if self.inside is None else row_counts(voters).astype("f")

    def at(self, proteins: Indices, terms: Indices) -> tuple[Floats, Floats]:
        """For proteins by some terms each: the share of the votes, and the largest single vote."""
        voters, counts = self.voters[proteins], self.counts
        own = np.zeros(terms.shape, np.float32)
        if self.inside is not None:
            own = gather(self.inside[proteins], terms)
        total, largest = np.zeros_like(own), np.zeros_like(own)
        _count(arrays_of(voters), arrays_of(counts), counts.shape[1], terms, own, total, largest)
        return total * reciprocal(self.strength[proteins])[:, None], largest

    def everywhere(self, proteins: Indices) -> Floats:
        """The share of the votes for every term."""
        voters = self.voters[proteins]
        voters = scale_rows(voters, reciprocal(self.strength[proteins]))
        total = dense_product(voters, self.counts)
        if self.inside is not None:
            rows, terms = self.inside[proteins].nonzero()
            total[rows, terms] -= voters.sum(axis=1)[rows]
        return total


@dataclass(frozen=True)
class Census:
    """For each group of proteins: its annotated members, and how many of them have each term."""

    labels: Labels
    sizes: Floats
    counts: Sparse

    @classmethod
    def of(cls, members: Sparse, labels: Labels) -> Self:
        sizes = members.T @ labels.known.astype(np.float32)
        return cls(labels, sizes, members.T.tocsr() @ labels.matrix)

    def tally(self, source: str, heard: Sparse) -> Tally:
        """Each group votes with the share of its other annotated members that have the term.

        `heard` is proteins by groups, and may hold fewer memberships than were counted.
        """
        voters = heard.astype(np.float32)
        others = self.sizes[voters.indices] - np.repeat(self.labels.known, row_counts(voters))
        voters.data *= (others > 0) / (others + 1)
        voters.eliminate_zeros()
        return Tally(source, voters, self.counts, self.labels.matrix)


def dense_product(voters: Sparse, counts: Sparse) -> Floats:
    """`voters @ counts`, without the cost of a sparse result."""
    total = np.zeros((voters.shape[0], counts.shape[1]), np.float32)
    _accumulate(arrays_of(voters), arrays_of(counts), total)
    return total


def gather(matrix: Sparse, terms: Indices) -> Floats:
    """Row by row, a sparse matrix's values in the given columns."""
    return np.take_along_axis(matrix.toarray(), terms, axis=1)


def arrays_of(matrix: Sparse) -> tuple[Indices, Indices, Floats]:
    """Unsigned, which spares the loops a check for negative indices."""
    starts, columns = (
        each.astype(np.int32, copy=False) for each in (matrix.indptr, matrix.indices)
    )
    return starts.view(np.uint32), columns.view(np.uint32), matrix.data.astype("f", copy=False)


@njit(nogil=True, cache=True)
def _accumulate(voters: tuple, counts: tuple, total: Floats) -> None:
    for row in range(len(total)):
        sums = total[row]
        for at in range(voters[0][row], voters[0][row + 1]):
            voter, weight = voters[1][at], voters[2][at]
            for entry in range(counts[0][voter], counts[0][voter + 1]):
                sums[counts[1][entry]] += weight * counts[2][entry]


@njit(nogil=True, cache=True, fastmath={"nnan", "nsz"})
def _count(
    voters: tuple, counts: tuple, width: int, terms: Indices, own: Floats,
    total: Floats, largest: Floats,
) -> None:  # fmt: skip
    # Every term is counted, which spares a branch, but only the wanted ones are reset and read.
    sums, tops, mine = np.zeros((3, width), np.float32)
    for row in range(len(terms)):
        for place, term in enumerate(terms[row]):
            sums[term], tops[term], mine[term] = 0, 0, own[row, place]
        for at in range(voters[0][row], voters[0][row + 1]):
            voter, weight = voters[1][at], voters[2][at]
            for entry in range(counts[0][voter], counts[0][voter + 1]):
                column = counts[1][entry]
                vote = weight * (counts[2][entry] - mine[column])
                sums[column] += vote
                tops[column] = max(tops[column], vote)
        for place, term in enumerate(terms[row]):
            total[row, place], largest[row, place] = sums[term], tops[term]
