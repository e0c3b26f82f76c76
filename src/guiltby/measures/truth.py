"""What a predictor is judged against, in one aspect."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from guiltby.core.arrays import Indices, Names, Sparse, indicator, positions, row_counts
from guiltby.core.ontology import Ontology
from guiltby.core.scores import Scores
from guiltby.measures.pairs import as_sparse, without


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

    def align(self, scores: Scores) -> Sparse:
        """The scores of these proteins and terms, by name, without the known pairs."""
        matrix, rows = scores.matrix[:, self.terms], positions(self.proteins, scores.proteins)
        found = np.flatnonzero(rows >= 0)
        matrix = as_sparse(indicator(found, rows[found], (len(self), matrix.shape[0])) @ matrix)
        matrix.sort_indices()
        return matrix if self.known is None else without(matrix, self.known)
