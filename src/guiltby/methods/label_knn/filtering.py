"""For each term, the similarity below which other terms' votes do more harm than good."""

from functools import partial

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats, Indices, Sparse, blocks
from guiltby.core.jobs import run_jobs
from guiltby.measures.per_term import term_auc

LEVELS = 20
"""Thresholds are 0, 1/20, ..., 1."""
SLACK = 1e-6
"""A similarity that equals a threshold but for rounding is kept."""


def choose_thresholds(votes: Sparse, similar: Floats, truth: Sparse) -> Floats:
    """The threshold with the best AUC for each column of `truth`, and the highest among equals.

    `votes` is proteins by voting terms, free of each protein's own labels, and `similar` is
    voting terms by target terms. Without an AUC the threshold is infinite: no other term votes.
    """
    job = partial(_choose, votes.T.tocsr(), similar, truth.T.tocsr())
    spans = blocks(np.arange(truth.shape[1]), (LEVELS + 1) * truth.shape[0])
    return np.concatenate(list(run_jobs(job, spans, local=True)))


def _choose(votes: Sparse, similar: Floats, truth: Sparse, terms: Indices) -> Floats:
    weights = np.ascontiguousarray(similar[:, terms].T)
    scores = np.zeros((len(terms), LEVELS + 1, votes.shape[1]), np.float32)
    _add_votes(votes.indptr, votes.indices.astype(np.uint32), votes.data, weights, scores)
    repeated = truth[np.repeat(terms, LEVELS + 1)]
    auc = term_auc(scores.reshape(repeated.shape).T, repeated.T.tocsr()).reshape(len(terms), -1)
    return np.where(np.isnan(auc[:, 0]), np.inf, (LEVELS - auc[:, ::-1].argmax(axis=1)) / LEVELS)


@njit(nogil=True, cache=True)
def _add_votes(
    starts: Indices, proteins: Indices, votes: Floats, weights: Floats, scores: Floats
) -> None:
    """Add each vote once, at the highest threshold that keeps it, then carry the sums down."""
    for target in range(len(weights)):
        for source, weight in enumerate(weights[target]):
            if weight > 0:
                row = scores[target, min(int((weight + SLACK) * LEVELS), LEVELS)]
                for at in range(np.uint64(starts[source]), np.uint64(starts[source + 1])):
                    row[proteins[at]] += weight * votes[at]
        for level in range(LEVELS, 0, -1):
            for protein in range(scores.shape[2]):
                scores[target, level - 1, protein] += scores[target, level, protein]
