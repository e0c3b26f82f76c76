"""Votes: how much of a protein's partners, homologues or fellow members speaks for a term."""

from dataclasses import dataclass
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

    @classmethod
    def of_groups(
        cls, source: str, members: Sparse, labels: Labels, shown: Sparse | None = None
    ) -> Self:
        """Each group votes with the share of its other annotated members that have the term.

        A protein hears only the groups `shown` for it, which are all of its own by default.
        """
        sizes = members.T @ labels.known.astype(np.float32)
        voters = (members if shown is None else shown).astype(np.float32)
        others = sizes[voters.indices] - np.repeat(labels.known, row_counts(voters))
        voters.data = (others > 0) / (others + 1)
        voters.eliminate_zeros()
        return cls(source, voters, (members.T @ labels.matrix).tocsr(), labels.matrix)

    def strength(self, proteins: Indices) -> Floats:
        """How much there is to go by: the partners' weight, or the number of groups."""
        voters = self.voters[proteins]
        return voters.sum(axis=1) if self.inside is None else row_counts(voters).astype("f")

    def at(self, proteins: Indices, terms: Indices) -> tuple[Floats, Floats]:
        """For proteins by some terms each: the share of the votes, and the largest single vote."""
        voters, counts = self.voters[proteins], self.counts
        own = np.zeros(terms.shape, np.float32)
        if self.inside is not None:
            own = gather(self.inside[proteins], terms)
        total, largest = np.zeros_like(own), np.zeros_like(own)
        _count(_arrays(voters), _arrays(counts), counts.shape[1], terms, own, total, largest)
        return total * reciprocal(self.strength(proteins))[:, None], largest

    def everywhere(self, proteins: Indices) -> Floats:
        """The share of the votes for every term."""
        voters = self.voters[proteins]
        voters = scale_rows(voters, reciprocal(self.strength(proteins)))
        total = dense_product(voters, self.counts)
        if self.inside is not None:
            rows, terms = self.inside[proteins].nonzero()
            total[rows, terms] -= voters.sum(axis=1)[rows]
        return total


def dense_product(voters: Sparse, counts: Sparse) -> Floats:
    """`voters @ counts`, without the cost of a sparse result."""
    total = np.zeros((voters.shape[0], counts.shape[1]), np.float32)
    _accumulate(_arrays(voters), _arrays(counts), total)
    return total


def gather(matrix: Sparse, terms: Indices) -> Floats:
    """Row by row, a sparse matrix's values in the given columns."""
    return np.take_along_axis(matrix.toarray(), terms, axis=1)


def _arrays(matrix: Sparse) -> tuple[Indices, Indices, Floats]:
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


@njit(nogil=True, cache=True)
def _count(
    voters: tuple, counts: tuple, width: int, terms: Indices, own: Floats,
    total: Floats, largest: Floats,
) -> None:  # fmt: skip
    slot = np.full(width, -1, np.int32)
    for row in range(len(terms)):
        # Padding comes last, and must not take the slot of a term that it repeats.
        for place in range(terms.shape[1] - 1, -1, -1):
            slot[terms[row, place]] = place
        for at in range(voters[0][row], voters[0][row + 1]):
            voter, weight = voters[1][at], voters[2][at]
            for entry in range(counts[0][voter], counts[0][voter + 1]):
                place = slot[counts[1][entry]]
                if place >= 0:
                    vote = weight * (counts[2][entry] - own[row, place])
                    total[row, place] += vote
                    largest[row, place] = max(largest[row, place], vote)
        for place in range(terms.shape[1]):
            slot[terms[row, place]] = -1
