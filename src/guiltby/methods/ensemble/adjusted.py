"""Changes to a stored ensemble's scores that need no labels of the new organism."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask, Sparse
from guiltby.core.reference import taxa_of
from guiltby.core.study import Study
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
class Constrained(Adjusted):
    """As NOT statements, the same rules would take thousands of entries a protein."""

    species: Indices
    """Each protein's row in `allowed`."""
    allowed: Mask
    """Species by terms."""

    @classmethod
    def of(cls, model: Any, study: Study, forbidden: Mapping[int, Mask]) -> Self:
        """`forbidden` marks terms of the whole ontology, by taxon."""
        taxa, species = np.unique(taxa_of(study.evidence), return_inverse=True)
        allowed = np.ones((len(taxa), len(study.labels.terms)), dtype=bool)
        for taxon, terms in forbidden.items():
            allowed[taxa == taxon] = ~terms[study.labels.terms]
        return cls(model, species, allowed)

    def score(self, proteins: Indices) -> Floats:
        return self.inner.score(proteins) * self.allowed[self.species[proteins]]
