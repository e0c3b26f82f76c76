"""The states of the Boltzmann machine: which unannotated proteins get functions.

A state depends on other states and never on the functions, so the states are annealed first.
"""

import numba
import numpy as np

from guiltby.core.arrays import Floats, Indices, Sparse
from guiltby.methods.linkage.links import Links


def couplings(links: Links) -> Sparse:
    """For each pair, the noisy-OR of its sources, added up over the levels."""

    def at(level: int) -> Sparse:
        merged = links.evidence(level)
        merged.sum_duplicates()
        return merged

    total = at(1)
    total.data = sum(-np.expm1(-at(level).data) for level in range(1, links.deepest + 1))
    return total


def anneal(
    field: Floats,
    weights: Sparse,
    start: Floats,
    betas: Floats,
    *,
    threshold: float,
    tolerance: float,
    sweeps: int,
) -> Floats:
    """The beta since which each protein has been on; infinite if it ends off.

    `field` is each protein's coupling to the annotated ones, `weights` are the couplings among
    the unannotated ones, and `start` gives their first states.
    """
    activity, since = start.astype(np.float64), np.full(len(field), np.inf)
    graph = weights.indptr, weights.indices, weights.data
    for beta in betas:
        for _ in range(sweeps):
            if _sweep(activity, field, *graph, beta, threshold) <= tolerance:
                break
        since = np.where(activity > 0, np.minimum(since, beta), np.inf)
    return since


@numba.njit(nogil=True, cache=True)
def _sweep(
    activity: Floats,
    field: Floats,
    starts: Indices,
    partners: Indices,
    weights: Floats,
    beta: float,
    threshold: float,
) -> float:
    """Visit each protein once. Its activity is P x Z; returns the largest change in one."""
    moved = 0.0
    for i in range(len(activity)):
        total = field[i]
        for edge in range(starts[i], starts[i + 1]):
            total += weights[edge] * activity[partners[edge]]
        chance = 1 / (1 + np.exp(-beta * total))
        updated = chance if chance > threshold else 0.0
        moved = max(moved, abs(updated - activity[i]))
        activity[i] = updated
    return moved
