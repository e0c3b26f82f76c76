"""Clusters of near-identical sequences, by the greedy rule of CD-HIT (Li and Godzik 2006)."""

import numpy as np

from guiltby.core.arrays import Indices, Mask, Names, indicator
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Hits


def representatives(
    sequences: Names, hits: Hits, *, identity: float = 0.7, among: Mask | None = None
) -> Indices:
    """The protein that stands for each protein: itself, or one at least as long.

    From the longest sequence to the shortest, each joins the first representative with which
    at least `identity` of its residues align identically, in a hit of either direction.
    Proteins outside `among`, or without a sequence, stand for themselves alone.
    """
    lengths = np.array([len(sequence) for sequence in sequences], dtype=np.int64)
    usable = lengths > 0 if among is None else among & (lengths > 0)
    hits = hits.where(usable[hits.query] & usable[hits.subject])
    identical = np.round(hits.identity * hits.length)
    if np.isnan(identical).any():
        raise GuiltbyError(
            "redundancy reduction needs each hit's identity and length: "
            "give --hits in BLAST's 12 columns, or --sequences alone"
        )
    shorter = np.minimum(lengths[hits.query], lengths[hits.subject])
    close = hits.where(identical / shorter >= identity)

    order = np.argsort(-lengths, kind="stable")
    rank = np.argsort(order)
    ends = rank[close.query], rank[close.subject]
    earlier = indicator(np.maximum(*ends), np.minimum(*ends), hits.shape)
    leader = np.arange(len(order))
    for turn in np.unique(np.maximum(*ends)):
        others = earlier.indices[earlier.indptr[turn] : earlier.indptr[turn + 1]]
        leader[turn] = others[leader[others] == others].min(initial=turn)
    return order[leader[rank]]
