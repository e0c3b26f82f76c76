"""Enrichment of a term around a protein (Hishigaki et al. 2001)."""

from dataclasses import dataclass

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, binary, indicator, reciprocal
from guiltby.core.study import Study
from guiltby.methods.network_options import LinkOptions
from guiltby.methods.parameters import parameter
from guiltby.methods.protocol import Calls
from guiltby.methods.selection import best_terms
from guiltby.methods.solvers import in_columns


@dataclass(frozen=True, kw_only=True)
class ChiSquare(LinkOptions):
    """Compare each term's count among a protein's neighbours with its expected count."""

    radius: int = parameter(1, "Neighbours are at most this many links away.", low=1)
    signed: bool = parameter(True, "Score a shortfall below zero; the paper does not.")

    def fit(self, study: Study) -> "ChiSquareModel":
        model = ChiSquareModel if self.augment else SelfFreeChiSquare
        return model(self, binary(self.network(study)), study.labels)


@dataclass(frozen=True)
class ChiSquareModel:
    method: ChiSquare
    links: Sparse
    labels: Labels

    def score(self, proteins: Indices) -> Floats:
        return in_columns(lambda block: self._statistic(block, self.labels.prior), proteins)

    def decide(self, proteins: Indices) -> Calls:
        return Calls(best_terms(self.score(proteins), self.labels, 1))

    def _statistic(self, proteins: Indices, prior: Floats) -> Floats:
        shape = len(proteins), self.links.shape[0]
        near = own = indicator(np.arange(len(proteins)), proteins, shape)
        for _ in range(self.method.radius):
            near = binary(near + near @ self.links)
        near = near - own
        expected = (near @ self.labels.known.astype(np.float32))[:, None] * prior
        excess = (near @ self.labels.matrix).toarray() - expected
        # Rounding must not turn an exact match into a call.
        excess[np.abs(excess) < 1e-6 * expected] = 0
        return excess * (np.abs(excess) if self.method.signed else excess) * reciprocal(expected)


class SelfFreeChiSquare(ChiSquareModel):
    """On a network that owes nothing to the labels."""

    def held_out(self, proteins: Indices) -> Floats:
        others = max(int(self.labels.known.sum()) - 1, 1)

        def without_own(block: Indices) -> Floats:
            sizes = self.labels.sizes - self.labels.matrix[block].toarray()
            return self._statistic(block, sizes / others)

        return in_columns(without_own, proteins)
