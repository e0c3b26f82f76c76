"""What ties a protein to annotated proteins, in a form that a person can follow."""

from dataclasses import dataclass

import numpy as np

from guiltby.core.arrays import Indices, Names, Sparse, row_of_each_entry, values_at

SIMILAR = "similar proteins"
"""The name and kind of the trail to the neighbours that the model itself relied on."""


@dataclass(frozen=True, eq=False)
class Trail:
    source: str
    kind: str
    """A kind of network or of groups, "homology", or `SIMILAR`."""
    ties: Sparse
    """Proteins by proteins: each target's strongest links, by weight or, for homology, identity.
    For groups: all proteins by groups, 0/1."""
    groups: Names | None = None

    def support(self, known: Sparse, proteins: Indices, terms: Indices) -> Sparse:
        """One row a (protein, term) pair, given the `known` terms of all proteins.

        It holds the ties to proteins that have the term or, for groups, how many other members
        of each have it.
        """
        ties = self.ties[proteins]
        pair = row_of_each_entry(ties)
        if self.groups is None:
            ties.data *= values_at(known, ties.indices, terms[pair])
        else:
            wanted, column = np.unique(terms, return_inverse=True)
            counts = (self.ties.T @ known[:, wanted]).tocsr()
            own = values_at(known, proteins, terms)
            ties.data = values_at(counts, ties.indices, column[pair]) - own[pair]
        ties.eliminate_zeros()
        return ties
