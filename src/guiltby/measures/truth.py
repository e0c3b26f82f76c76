"""What a predictor is judged against, in one aspect."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from guiltby.core.arrays import Indices, Names, Sparse, positions, row_counts
from guiltby.core.ontology import Ontology
from guiltby.core.scores import Scores
from guiltby.measures.pairs import without
from guiltby.measures.propagation import propagate_scores


@dataclass(frozen=True, eq=False)
class Truth:
    proteins: Names
    terms: Indices
    """Each column's position in the ontology."""
    matrix: Sparse
    """`proteins` by `terms`, 0/1 and propagated. No row is empty."""
    known: Sparse | None = None
    """Pairs that were known beforehand. They count neither for nor against a predictor."""

    @classmethod
    def of(
        cls,
        proteins: Names,
        ontology: Ontology,
        annotated: Sparse,
        aspect: str,
        *,
        known: Sparse | None = None,
        roots: bool = False,
    ) -> Self:
        """Cut one aspect out of propagated matrices of `proteins` by all terms.

        Proteins with nothing to find in it are left out, and so is its root unless `roots`.
        """
        terms = np.flatnonzero(ontology.aspects == aspect) if roots else ontology.terms_of(aspect)
        matrix = (annotated if known is None else without(annotated, known))[:, terms]
        rows = np.flatnonzero(row_counts(matrix))
        known = None if known is None else known[rows][:, terms]
        return cls(proteins[rows], terms, matrix[rows].sorted_indices(), known)

    def __len__(self) -> int:
        return len(self.proteins)

    @property
    def pairs(self) -> int:
        """How many pairs are open to prediction."""
        return len(self) * len(self.terms) - (0 if self.known is None else self.known.nnz)

    def align(self, scores: Scores, *, propagation: str | None = None) -> Sparse:
        """The scores of these proteins and terms, by name, without the known pairs.

        `propagation` is "max" or "fill" to pass them up the hierarchy first.
        """
        matrix = by_name(scores.matrix[:, self.terms], scores.proteins, self.proteins)
        if propagation is not None:
            matrix = propagate_scores(matrix, scores.ontology, self.terms, mode=propagation)
        return matrix if self.known is None else without(matrix, self.known)


def by_name(matrix: Sparse, names: Names, wanted: Names) -> Sparse:
    """The rows of a matrix in the order of `wanted`; empty for a name that is not there."""
    if np.array_equal(names, wanted):
        return matrix
    rows = positions(wanted, names)
    found = matrix[rows[rows >= 0]]
    starts = found.indptr[np.r_[0, np.cumsum(rows >= 0)]]
    return Sparse((found.data, found.indices, starts), shape=(len(wanted), matrix.shape[1]))
