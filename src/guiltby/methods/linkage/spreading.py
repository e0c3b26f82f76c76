"""The noisy-OR over partners whose functions are themselves predictions."""

from functools import partial

import numba
import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Sparse, reciprocal, scale_rows
from guiltby.core.jobs import run_jobs

TERMS_PER_JOB = 32
"""Few enough that all proteins' scores for them stay in the processor's cache."""
_SAFE_PRODUCT = 64
"""So many factors of at least 0.001 cannot underflow."""


def feedback(chances: Sparse, cap: float | None, slot: Indices) -> Sparse:
    """Edges to unannotated partners, scaled to add up to at most `cap` for each protein.

    Partners are renumbered by `slot`, and those at -1 are dropped.
    """
    if cap is not None:
        total = chances @ np.ones(chances.shape[1])
        chances = scale_rows(chances, np.minimum(1, cap * reciprocal(total)))
    keep = (slot[chances.indices] >= 0) & (chances.data > 0)
    starts = np.r_[0, keep.cumsum()][chances.indptr]
    entries = chances.data[keep], slot[chances.indices[keep]], starts
    return sparse.csr_array(entries, shape=(chances.shape[0], slot.max(initial=-1) + 1))


def fixed_point(
    local: Sparse, edges: Sparse, *, tolerance: float, sweeps: int
) -> tuple[Floats, bool]:
    """Reliability scores that reproduce themselves, from below, and whether all settled.

    `local` is proteins by terms: -log(1 - G) from the annotated partners alone.
    """
    by_term = local.T.tocsr()
    spans = [slice(at, at + TERMS_PER_JOB) for at in range(0, local.shape[1], TERMS_PER_JOB)]
    job = partial(_settle, by_term, edges, tolerance, sweeps)
    scores, settled = np.empty(local.shape, np.float32), True
    for (block, done), span in zip(run_jobs(job, spans, local=True), spans, strict=True):
        scores[:, span], settled = block, settled and done
    return scores, settled


def received(edges: Sparse, scores: Floats) -> Floats:
    """-log(1 - G) from partners with the given reliability `scores`."""
    found = np.zeros((edges.shape[0], scores.shape[1]))
    _receive(found, scores, edges.indptr, edges.indices, edges.data)
    return found


def _settle(
    by_term: Sparse, edges: Sparse, tolerance: float, sweeps: int, span: slice
) -> tuple[Floats, bool]:
    doubt = np.exp(-by_term[span].T.toarray(order="C"))
    scores = 1 - doubt
    for _ in range(sweeps):
        if not _sweep(scores, doubt, edges.indptr, edges.indices, edges.data, tolerance):
            return scores, True
    return scores, False


@numba.njit(nogil=True, cache=True, fastmath=True)
def _sweep(
    scores: Floats,
    doubt: Floats,
    starts: Indices,
    partners: Indices,
    chances: Floats,
    tolerance: float,
) -> int:
    """Update each protein in turn, and count the scores that moved."""
    width, moved = scores.shape[1], 0
    product = np.empty(width)
    for i in range(len(scores)):
        for term in range(width):
            product[term] = doubt[i, term]
        for edge in range(starts[i], starts[i + 1]):
            chance, partner = chances[edge], partners[edge]
            for term in range(width):
                product[term] *= 1 - chance * scores[partner, term]
        for term in range(width):
            moved += abs(1 - product[term] - scores[i, term]) > tolerance
            scores[i, term] = 1 - product[term]
    return moved


@numba.njit(nogil=True, cache=True, fastmath=True)
def _receive(
    found: Floats, scores: Floats, starts: Indices, partners: Indices, chances: Floats
) -> None:
    width = scores.shape[1]
    product = np.empty(width)
    for i in range(len(found)):
        for first in range(starts[i], starts[i + 1], _SAFE_PRODUCT):
            product[:] = 1
            for edge in range(first, min(first + _SAFE_PRODUCT, starts[i + 1])):
                chance, partner = chances[edge], partners[edge]
                for term in range(width):
                    product[term] *= 1 - chance * scores[partner, term]
            for term in range(width):
                found[i, term] -= np.log(product[term])
