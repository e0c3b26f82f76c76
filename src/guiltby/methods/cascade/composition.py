"""Votes weighted by the cosine of two proteins' pseudo amino acid compositions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, reciprocal
from guiltby.core.evidence import Evidence, derived
from guiltby.evidence.coexpression import nearest
from guiltby.evidence.pseaac import pseaac

_ROUNDING = 1e-9


@derived
def directions(evidence: Evidence, lags: int, weight: float) -> Floats:
    """Unit vectors, in float64: the cosines are all near 1, and float32 would reorder them."""
    vectors = pseaac(evidence, lags=lags, weight=weight).astype(np.float64)
    return vectors * reciprocal(np.linalg.norm(vectors, axis=1, keepdims=True))


@dataclass(frozen=True)
class CompositionVotes:
    """The votes of each protein's most similar annotated `neighbours`, or of all. Never its own."""

    vectors: Floats
    labels: Labels
    neighbours: int | None

    @cached_property
    def voters(self) -> Indices:
        return np.flatnonzero(self.labels.known & self.vectors.any(axis=1))

    def strength(self, proteins: Indices) -> Floats:
        """The sum of each protein's cosines with all annotated proteins."""
        vectors = self.vectors[proteins]
        own = self.labels.known[proteins] & vectors.any(axis=1)
        return _denoised(vectors @ self.vectors[self.voters].sum(axis=0) - own)

    def tally(self, proteins: Indices) -> tuple[Floats, Floats]:
        """Each term's votes, and the weight of those who voted."""
        if self.neighbours is None:
            votes = self.vectors[proteins] @ self._profiles - self.labels.matrix[proteins].toarray()
            return _denoised(votes), self.strength(proteins)
        voters, cosines = nearest(self.vectors, self.neighbours, self.voters, of=proteins)
        cosines = np.maximum(cosines, 0)
        entries = cosines.ravel(), voters.ravel(), np.arange(len(voters) + 1) * voters.shape[1]
        weights = sparse.csr_array(entries, shape=(len(proteins), len(self.vectors)))
        return (weights @ self.labels.matrix).toarray(), cosines.sum(axis=1)

    @cached_property
    def _profiles(self) -> Floats:
        """The sum of each term's vectors, through which all vote without a matrix of cosines."""
        return (self.labels.matrix.T @ self.vectors).T


def _denoised(values: Floats) -> Floats:
    """Taking away a protein's own vote must leave no trace of it."""
    return np.where(values > _ROUNDING, values, 0)
