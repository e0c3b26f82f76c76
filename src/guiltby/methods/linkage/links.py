"""Edges from every protein to a set of partners, with a probability for each level."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Mask, Sparse

Pairs = tuple[Indices, Indices, Indices]
"""One source's edges, each once: both ends, and the row of probabilities."""


@dataclass(frozen=True)
class Links:
    rows: Sparse
    """Proteins by proteins. An entry is a row of `probability`; a pair has one for each source."""
    probability: Floats
    """Kinds of edge by levels, from level 1."""

    @classmethod
    def towards(
        cls, partners: Mask, sources: Sequence[Pairs], probability: Floats, limit: int | None = None
    ) -> Self:
        """A `limit` keeps that many of each protein's likeliest partners in each source."""
        parts, total = [], probability.sum(axis=1)
        for first, second, row in sources:
            edges = np.hstack([[first, second, row], [second, first, row]], dtype=np.int32)
            edges = edges[:, partners[edges[1]]]
            if limit is not None:
                edges = edges[:, np.lexsort((edges[1], -total[edges[2]], edges[0]))]
                edges = edges[:, np.arange(len(edges[0])) - edges[0].searchsorted(edges[0]) < limit]
            parts.append(edges)
        edges, size = np.hstack(parts), len(partners)
        protein, partner, row = edges[:, np.argsort(edges[0], kind="stable")]
        starts = protein.searchsorted(np.arange(size + 1)).astype(np.int32)
        entries = row.copy(), partner.copy(), starts
        return cls(sparse.csr_array(entries, shape=(size, size)), probability)

    @property
    def deepest(self) -> int:
        return self.probability.shape[1]

    def of(self, proteins: Indices) -> Self:
        return type(self)(self.rows[proteins], self.probability)

    def chances(self, level: int) -> Sparse:
        """Each edge's P(S_k | E). Products and row sums add up the entries of a pair."""
        return self._filled(self.probability[:, level - 1])

    def evidence(self, level: int) -> Sparse:
        """Each edge's -log(1 - P), whose sum over edges is that of their noisy-OR."""
        return self._filled(-np.log1p(-self.probability[:, level - 1]))

    def _filled(self, values: Floats) -> Sparse:
        entries = values[self.rows.data], self.rows.indices.copy(), self.rows.indptr.copy()
        return sparse.csr_array(entries, shape=self.rows.shape)
