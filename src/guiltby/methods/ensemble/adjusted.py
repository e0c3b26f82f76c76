"""Changes to a stored ensemble's scores that need no labels of the new organism."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask, Sparse
from guiltby.core.reference import taxa_of
from guiltby.core.study import Study
from guiltby.methods.ensemble.species import ceilings
from guiltby.methods.protocol import Shares


@dataclass(frozen=True, eq=False)
class Adjusted:
    """A model that is another, except where a subclass says otherwise."""

    inner: Any

    def score(self, proteins: Indices) -> Floats:
        return self.inner.score(proteins)

    def shares(self, proteins: Indices, terms: Indices) -> Shares:
        return self.inner.shares(proteins, terms)

    def similar(self, proteins: Indices) -> Sparse:
        return self.inner.similar(proteins)

    def describe(self) -> dict[str, Any]:
        return self.inner.describe()


@dataclass(frozen=True, eq=False)
class WithinSpecies(Adjusted):
    """Keeps each newcomer to the terms that its species can have.

    As NOT statements, the same limits would take thousands of entries a protein.
    """

    established: int
    species: Indices
    """Each newcomer's row in `highest`."""
    highest: Floats
    """Species by terms."""

    @classmethod
    def of(cls, model: Any, study: Study, forbidden: Mapping[int, Mask]) -> Self:
        """`forbidden` marks terms of the whole ontology, by taxon."""
        start = study.evidence.established
        theirs = taxa_of(study.evidence)[start:]
        taxa, first, species = np.unique(theirs, return_index=True, return_inverse=True)
        highest = ceilings(study, start + first)
        for taxon, terms in forbidden.items():
            highest[taxa == taxon] *= ~terms[study.labels.terms]
        return cls(model, start, species, highest)

    def score(self, proteins: Indices) -> Floats:
        present, row = np.unique(self.species[proteins - self.established], return_inverse=True)
        return np.minimum(self.inner.score(proteins), self.highest[present].astype("f")[row])
