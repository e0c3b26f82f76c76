"""Each protein's most similar training proteins, searched in blocks of rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, Protocol

import numpy as np
from numba import njit
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Mask, Sparse, blocks, kept, reciprocal, scale_rows
from guiltby.core.evidence import Evidence, derived
from guiltby.core.jobs import run_jobs
from guiltby.evidence.coexpression import standardized
from guiltby.evidence.networks import noisy_or
from guiltby.methods.needs import Need, require
from guiltby.methods.selection import best_of_rows, insert, sparse_rows

Measure = Literal["auto", "pearson", "h-confidence", "cosine"]
PROTEINS_A_JOB = 1000


class Similarity(Protocol):
    def nearest(self, voters: Mask, k: int) -> Sparse:
        """Proteins by proteins: each one's k closest other `voters`, if they are alike at all."""


@dataclass(frozen=True)
class Products:
    """Products of rows that have a sparse part and a dense part."""

    links: Sparse
    transposed: Sparse
    values: Floats

    def nearest(self, voters: Mask, k: int) -> Sparse:
        spans = blocks(np.arange(len(voters)), len(voters))
        return _stacked(partial(self._nearest, voters, k), spans)

    def _nearest(self, voters: Mask, k: int, proteins: Indices) -> Sparse:
        products = self.values[proteins] @ self.values.T
        products += (self.links[proteins] @ self.transposed).toarray()
        products *= voters
        products[np.arange(len(proteins)), proteins] = 0
        return best_of_rows(products, k)


@dataclass(frozen=True)
class HConfidence:
    """The weight that two rows of a symmetric network share, over the larger of their sums."""

    links: Sparse

    def nearest(self, voters: Mask, k: int) -> Sparse:
        size, shares = len(voters), reciprocal(self.links.sum(axis=1))
        towards = kept(self.links, voters[self.links.indices])
        out, back = ((each.indptr, each.indices, each.data) for each in (self.links, towards))

        def job(proteins: Indices) -> Sparse:
            closest, best = _overlaps(out, back, shares, min(k, size), proteins)
            return sparse_rows(closest, best, size)

        return _stacked(job, blocks(np.arange(size), 1, PROTEINS_A_JOB))


def _stacked(job: Callable[[Indices], Sparse], spans: list[Indices]) -> Sparse:
    return sparse.vstack(list(run_jobs(job, spans, local=True)), format="csr")


@njit(nogil=True, cache=True)
def _overlaps(
    links: tuple[Indices, Indices, Floats],
    towards: tuple[Indices, Indices, Floats],
    shares: Floats,
    k: int,
    proteins: Indices,
) -> tuple[Indices, Floats]:
    """Only the voters two links away are visited, so the work does not grow with the study."""
    closest, best = np.zeros((len(proteins), k), np.int32), np.zeros((len(proteins), k), np.float32)
    shared, met = np.zeros(len(shares), np.float32), np.empty(len(shares) + 1, np.int32)
    for row, protein in enumerate(proteins):
        count = 0
        for out in range(links[0][protein], links[0][protein + 1]):
            for back in range(towards[0][links[1][out]], towards[0][links[1][out] + 1]):
                voter = met[count] = towards[1][back]
                count += shared[voter] == 0
                shared[voter] += min(links[2][out], towards[2][back])
        for voter in met[:count]:
            value, shared[voter] = shared[voter] * min(shares[protein], shares[voter]), 0
            if value >= best[row, -1] and voter != protein:
                insert(best[row], closest[row], value, voter)
    return closest, best


def suited_measure(evidence: Evidence) -> Measure:
    """The paper's choice for this kind of evidence."""
    if not evidence.profiles:
        return "h-confidence"
    return "cosine" if evidence.networks or evidence.profiles_of("features") else "pearson"


@derived
def similarity(evidence: Evidence, measure: Measure, profile_weight: float) -> Similarity:
    size = len(evidence)
    nothing = sparse.csr_array((size, size), dtype=np.float32)
    links = noisy_or([nothing, *(network.weights for network in evidence.networks)])
    if measure == "h-confidence":
        require(evidence, "similarity h-confidence", Need.NETWORK)
        return HConfidence(links)
    tables = [np.empty((size, 0), np.float32), *(each.values for each in evidence.profiles)]
    if measure == "pearson":
        require(evidence, "similarity pearson", Need.EXPRESSION, Need.FEATURES)
        return Products(nothing, nothing, standardized(np.hstack(tables)))
    values = np.hstack([_filled(table) for table in tables]) * profile_weight
    # A column with one entry can make no two proteins alike.
    links, values = links[:, (links != 0).sum(axis=0) > 1], values[:, (values != 0).sum(axis=0) > 1]
    scale = reciprocal(np.sqrt(links.power(2).sum(axis=1) + np.square(values).sum(axis=1)))
    links = scale_rows(links, scale)
    return Products(links, links.T.tocsr(), values * scale[:, None])


def _filled(table: Floats) -> Floats:
    """A missing value takes its row's mean, and an empty row is zero."""
    missing = np.isnan(table)
    means = np.nansum(table, axis=1) * reciprocal((~missing).sum(axis=1))
    return np.where(missing, means[:, None], table).astype(np.float32)
