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
    graph = links.indptr, links.indices, links.data, reciprocal(links.sum(axis=1))
    level = np.where(members > 0, np.inf, 0)
    total, following = np.zeros_like(level), np.empty_like(level)
    for _ in range(steps):
        _exchange(*graph, level, following, total)
        level, following = following, level
    return total.astype(np.float32)


@njit(nogil=True, cache=True)
def _exchange(
    starts: Indices,
    others: Indices,
    weights: Floats,
    per_weight: Floats,
    level: Floats,
    following: Floats,
    total: Floats,
) -> None:
    """One round: fill in the `following` levels, and add what flows in to `total`.

    A link that runs downhill carries its share of the level above, up to its own weight.
    """
    width = level.shape[1]
    inflow, downhill = np.empty(width), np.empty(width)
    for u in range(len(level)):
        inflow[:], downhill[:] = 0, 0
        for at in range(starts[u], starts[u + 1]):
            v, weight = others[at], weights[at]
            share = weight * per_weight[v]
            for k in range(width):
                here, there = level[u, k], level[v, k]
                offered = min(weight, there * share)
                inflow[k] += offered if there > here + LEVEL else 0.0
                downhill[k] += weight if here > there + LEVEL else 0.0
        for k in range(width):
            outflow = downhill[k] * min(1.0, level[u, k] * per_weight[u]) if downhill[k] else 0.0
            following[u, k] = level[u, k] + (inflow[k] - outflow)
            total[u, k] += inflow[k]
