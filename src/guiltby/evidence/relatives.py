"""Which species are related, judged by where their proteins' best hits lie.

So no taxonomy is needed, and a species that is new or unnamed has relatives too.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import xlogy

from guiltby.core.arrays import (
    Floats,
    Indices,
    Mask,
    Sparse,
    kept,
    reciprocal,
    row_counts,
    row_of_each_entry,
)

UNNAMED_NEWCOMERS = -1
MOST_SPECIES = 24
SMALL, FEW = 300, 5
"""Added to a species' size: a small one says little of frequencies, and a tiny one of anything."""


@dataclass(frozen=True)
class Relatives:
    established: int
    taxa: Indices
    species: Indices
    """Each protein's place in `taxa`. Newcomers without a taxon are one species."""
    sizes: Floats
    """Established proteins."""
    kinship: Floats
    """Species by species: the weight of one protein of each other species."""
    close: Mask
    """Species by species: itself, and those with half the usual hits a protein, or more."""

    @classmethod
    def of(cls, taxa: Indices, established: int, bits: Sparse | None) -> Self:
        unnamed = (taxa == 0) & (np.arange(len(taxa)) >= established)
        names, species = np.unique(np.where(unnamed, UNNAMED_NEWCOMERS, taxa), return_inverse=True)
        sizes = np.bincount(species[:established], minlength=len(names)).astype(np.float32)
        best = np.zeros((len(names), len(names)), dtype=np.float32)
        if bits is not None:
            bits = kept(bits, species[row_of_each_entry(bits)] != species[bits.indices])
            found = np.flatnonzero(row_counts(bits))
            highest = np.maximum.reduceat(bits.data, bits.indptr[found])
            bits = kept(bits, bits.data == np.repeat(highest, row_counts(bits)[found]))
            query = row_of_each_entry(bits)
            np.add.at(best, (species[query], species[bits.indices]), 1 / row_counts(bits)[query])
        kinship = (best / (sizes + SMALL)) ** 2 + np.float32(1e-12)
        np.fill_diagonal(kinship, 0)
        draw = best / (sizes + FEW)
        usual = np.exp(xlogy(best, draw).sum(axis=1) * reciprocal(best.sum(axis=1)))
        close = (draw > usual[:, None] / 2) | np.eye(len(names), dtype=bool)
        return cls(established, names, species, sizes, kinship, close)

    def main_species(self) -> Floats:
        """Proteins by the largest species, 0/1. A newcomer of another stands among its relatives.

        Left at zero, it could be unlike every protein that the model has learnt from.
        """
        named = np.flatnonzero((self.taxa > 0) & (self.sizes > 0))
        main = named[np.argsort(-self.sizes[named], kind="stable")[:MOST_SPECIES]]
        mass = self.kinship * self.sizes
        shares = mass[:, main] * reciprocal(mass.sum(axis=1))[:, None]
        shares *= (shares.sum(axis=1) * reciprocal(np.linalg.norm(shares, axis=1)))[:, None]
        rows = (self.species[:, None] == main).astype(np.float32)
        strangers = ~rows.any(axis=1) & (np.arange(len(rows)) >= self.established)
        rows[strangers] = shares[self.species[strangers]]
        return rows
