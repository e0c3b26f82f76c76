"""How common each term is in a protein's species and its relatives."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, indicator, reciprocal
from guiltby.core.evidence import Evidence
from guiltby.core.study import Study
from guiltby.evidence.kernels import relatives

BORROWED = 30
"""A species' own counts are topped up with this many proteins' worth from its relatives."""
AT_NONE, FOR_EACH = 3, 10
"""The ceiling of a term, times the holders expected: with none found, and more for each found."""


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
        """None unless the proteins come from several species."""
        if not (found := relatives(evidence)):
            return None
        known = np.flatnonzero(labels.known)
        members = indicator(found.species[known], known, (len(found.taxa), len(evidence)))
        sizes = members.sum(axis=1)
        kinship = found.kinship * reciprocal(found.kinship @ sizes)[:, None]
        return cls(found.species, sizes, members @ labels.matrix, kinship)

    def frequencies(self, proteins: Indices, labels: Labels) -> Floats:
        """Proteins by terms: each term's share among the other proteins of the species."""
        present, row = np.unique(self.species[proteins], return_inverse=True)
        borrowed = (self.counts.T @ self.kinship[present].T).T * BORROWED
        counts = self.counts[present].toarray() + borrowed
        if not (known := labels.known[proteins]).any():
            return (counts / (self.sizes[present, None] + BORROWED))[row]
        counts = counts[row]
        counts[labels.matrix[proteins].nonzero()] -= 1
        return np.maximum(counts, 0) / (self.sizes[present][row] - known + BORROWED)[:, None]


def ceilings(study: Study, proteins: Indices) -> Floats:
    """Proteins by terms: how likely a term can be, if the protein's kin lack it or one above it.

    The trees only lean that way, so strong homology could still give a plant leukocytes.
    """
    labels, found = study.labels, relatives(study.evidence)
    highest = np.ones((len(proteins), len(labels.terms)), dtype=np.float16)
    if not found or not (priors := SpeciesPriors.of(study.evidence, labels)):
        return highest
    above = study.ontology.ancestors[labels.terms][:, labels.terms]
    for row, species in zip(highest, found.species[proteins], strict=True):
        kin = np.flatnonzero(found.close[species])
        expected, holders = priors.sizes[kin].sum() * labels.prior, priors.counts[kin].sum(axis=0)
        ceiling = (AT_NONE + FOR_EACH * holders) / np.maximum(expected, AT_NONE)
        row[:] = np.minimum(np.minimum.reduceat(ceiling[above.indices], above.indptr[:-1]), 1)
    return highest
