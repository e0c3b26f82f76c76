"""FunctionalFlow (Nabieva et al. 2005)."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numba import njit

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Mask, Sparse, reciprocal, row_counts
from guiltby.core.study import Study
from guiltby.methods.fcml.reach import Reach
from guiltby.methods.network_options import LinkOptions
from guiltby.methods.parameters import parameter
from guiltby.methods.protocol import Calls

LEVEL = 1e-12
"""Reservoirs that differ by no more than this exchange nothing."""


@dataclass(frozen=True, kw_only=True)
class FunctionalFlow(LinkOptions):
    """Let each term flow downhill from its members, along links of limited capacity."""

    steps: int = parameter(6, "Rounds of flow.", low=1)

    def fit(self, study: Study) -> "FlowModel":
        links, labels = self.network(study).astype(np.float64), study.labels
        inflow = Reach.of(partial(_inflow, links, self.steps), labels.matrix.T.tocsr())
        return FlowModel(inflow, labels, ~labels.known & (row_counts(links) > 0))


@dataclass(frozen=True, eq=False)
class FlowModel:
    inflow: Reach
    """Flow is not linear, so no protein can be scored by itself later."""
    labels: Labels
    targets: Mask
    """The unknown proteins that have a link."""

    def score(self, proteins: Indices) -> Floats:
        return self.inflow.of_proteins(proteins)

    def unit(self) -> float:
        return float(self.labels.known.mean())

    @cached_property
    def boundaries(self) -> Floats:
        """The lowest score at which a term is as common among the targets as among the known."""
        quotas = np.rint(self.labels.prior * self.targets.sum()).astype(int)
        return np.array(
            [
                np.sort(self.inflow.values[row, self.targets])[-quota] if quota else np.inf
                for row, quota in zip(self.inflow.row, quotas, strict=True)
            ]
        )

    def decide(self, proteins: Indices) -> Calls:
        scores = self.score(proteins)
        return Calls((scores >= self.boundaries) & (scores > 0), {"boundary": self.boundaries})


def _inflow(links: Sparse, steps: int, members: Floats) -> Floats:
    level = np.where(members > 0, np.inf, 0)
    total, per_weight = np.zeros_like(level), reciprocal(links.sum(axis=1))[:, None]
    for _ in range(steps):
        # A link carries this share of its weight, if it runs downhill.
        pressure = np.minimum(
            1, np.multiply(level, per_weight, where=per_weight > 0, out=0 * total)
        )
        inflow, downhill = _exchange(links.indptr, links.indices, links.data, level, pressure)
        total += inflow
        level += inflow - downhill * pressure
    return total.astype(np.float32)


@njit(nogil=True, cache=True)
def _exchange(
    starts: Indices, others: Indices, weights: Floats, level: Floats, pressure: Floats
) -> tuple[Floats, Floats]:
    """What each protein receives of each term, and the weight of its downhill links."""
    inflow, downhill = np.zeros_like(level), np.zeros_like(level)
    for u in range(len(level)):
        for at in range(starts[u], starts[u + 1]):
            v, weight = others[at], weights[at]
            for k in range(level.shape[1]):
                here, there, offered = level[u, k], level[v, k], weight * pressure[v, k]
                inflow[u, k] += offered if there > here + LEVEL else 0.0
                downhill[u, k] += weight if here > there + LEVEL else 0.0
    return inflow, downhill
