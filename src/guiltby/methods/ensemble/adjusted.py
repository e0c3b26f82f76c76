"""Changes to a stored ensemble's scores that need no labels of the new organism."""

from dataclasses import dataclass
from typing import Any

from guiltby.core.arrays import Floats, Indices, Sparse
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
    allowed: Floats
    """Species by terms, 0/1."""

    def score(self, proteins: Indices) -> Floats:
        return self.inner.score(proteins) * self.allowed[self.species[proteins]]
