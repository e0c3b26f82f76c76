"""Each protein's most similar training proteins, searched in blocks of rows."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, Protocol

import numpy as np
from numba import njit
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Mask, Sparse, blocks, reciprocal, scale_rows
from guiltby.core.evidence import Evidence, derived
from guiltby.core.jobs import run_jobs
from guiltby.evidence.coexpression import standardized
from guiltby.evidence.networks import noisy_or
from guiltby.methods.needs import Need, require
from guiltby.methods.selection import best_of_rows

Measure = Literal["auto", "pearson", "h-confidence", "cosine"]


class Similarity(Protocol):
    def rows(self, proteins: Indices) -> Floats:
        """`proteins` by all proteins."""


@dataclass(frozen=True)
class Products:
    """Products of rows that have a sparse part and a dense part."""

    links: Sparse
    transposed: Sparse
    values: Floats

    def rows(self, proteins: Indices) -> Floats:
        products = self.values[proteins] @ self.values.T
        products += (self.links[proteins] @ self.transposed).toarray()
        return products


@dataclass(frozen=True)
class HConfidence:
    """The weight that two rows of a symmetric network share, over the larger of their sums."""

    links: Sparse

    def rows(self, proteins: Indices) -> Floats:
        shared = _overlaps(self.links.indptr, self.links.indices, self.links.data, proteins)
        shares = reciprocal(self.links.sum(axis=1))
        return shared * np.minimum(shares[proteins, None], shares)


@njit(nogil=True, cache=True)
def _overlaps(starts: Indices, others: Indices, weights: Floats, proteins: Indices) -> Floats:
    shared = np.zeros((len(proteins), len(starts) - 1), np.float32)
    for row, protein in enumerate(proteins):
        for out in range(starts[protein], starts[protein + 1]):
            for back in range(starts[others[out]], starts[others[out] + 1]):
                shared[row, others[back]] += min(weights[out], weights[back])
    return shared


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


def nearest_voters(similarity: Similarity, voters: Mask, k: int) -> Sparse:
    """Proteins by proteins: the similarity of each to its k closest other `voters`, if positive."""
    job = partial(_nearest_block, similarity, voters, k)
    spans = blocks(np.arange(len(voters)), len(voters))
    return sparse.vstack(list(run_jobs(job, spans, local=True)), format="csr")


def _nearest_block(similarity: Similarity, voters: Mask, k: int, proteins: Indices) -> Sparse:
    values = similarity.rows(proteins)
    values *= voters
    values[np.arange(len(proteins)), proteins] = 0
    return best_of_rows(values, k)
