"""How common each term is in a protein's species and its relatives."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, indicator, reciprocal, row_of_each_entry
from guiltby.core.evidence import Evidence
from guiltby.evidence.kernels import homologues

BORROWED = 30
"""A species' own counts are topped up with this many proteins' worth from its relatives."""


@dataclass(frozen=True)
class SpeciesPriors:
    species: Indices
    """Each protein's row in the tables below."""
    sizes: Floats
    counts: Sparse
    kinship: Floats
    """Species by species: the weight of one annotated protein of each relative."""

    @classmethod
    def of(cls, evidence: Evidence, labels: Labels) -> Self | None:
        """None unless the annotated proteins come from several species.

        Relatives are the species in which a proteome's best hits lie, so that no taxonomy is
        needed, and a species that is new or unnamed has relatives too.
        """
        taxa, hits = evidence.taxa, homologues(evidence)
        if taxa is None or hits is None or len(set(taxa[labels.known]) - {0}) < 2:
            return None
        unnamed_newcomer = (taxa == 0) & (np.arange(len(taxa)) >= evidence.established)
        names, species = np.unique(np.where(unnamed_newcomer, -1, taxa), return_inverse=True)
        known = np.flatnonzero(labels.known)
        members = indicator(species[known], known, (len(names), len(taxa)))
        sizes = members.sum(axis=1)

        bits = hits[0].copy()
        query = row_of_each_entry(bits)
        bits.data *= labels.known[bits.indices] & (species[query] != species[bits.indices])
        bits.eliminate_zeros()
        found = np.flatnonzero(np.diff(bits.indptr))
        best = np.zeros((len(names), len(names)), dtype=np.float32)
        np.add.at(best, (species[found], species[bits.argmax(axis=1)[found]]), 1)
        kinship = (best / (sizes + 300)) ** 2 + 1e-12
        np.fill_diagonal(kinship, 0)
        kinship *= reciprocal(kinship @ sizes)[:, None]
        return cls(species, sizes, members @ labels.matrix, kinship)

    def frequencies(self, proteins: Indices, labels: Labels) -> Floats:
        """Proteins by terms: each term's share among the other proteins of the species."""
        present, row = np.unique(self.species[proteins], return_inverse=True)
        borrowed = (self.counts.T @ self.kinship[present].T).T * BORROWED
        counts = (self.counts[present].toarray() + borrowed)[row]
        counts[labels.matrix[proteins].nonzero()] -= 1
        others = self.sizes[present][row] - labels.known[proteins] + BORROWED
        return np.maximum(counts, 0) / others[:, None]
