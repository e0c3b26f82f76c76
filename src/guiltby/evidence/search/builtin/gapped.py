"""Alignment with gaps, outwards from an anchor until the score has dropped far below its best.

A cell holds a path's score, identities and length as digits of one number, the score highest.
Taking the larger of two cells so carries the counts along, and no traceback is needed. The
number is whole, but kept as a float, whose maximum the processor finds without branching.
"""

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats, Indices
from guiltby.evidence.search.builtin.scoring import GAP_EXTEND, GAP_OPEN, SCORES, UNKNOWN
from guiltby.evidence.search.builtin.strand import MARGIN, Strand

_IDENTITY, _POINT = 2.0**17, 2.0**34
_PAIR = SCORES.astype(float) * _POINT + 1
_PAIR[np.diag_indices(UNKNOWN)] += _IDENTITY
_EXTEND = 1 - GAP_EXTEND * _POINT
_OPEN = _EXTEND - GAP_OPEN * _POINT
_NO_PATH = -(2.0**62)

_compiled = njit(nogil=True, cache=True, fastmath={"nnan", "nsz"})


def extend(
    queries: Strand, bias: Indices, subjects: Strand, anchors: Indices, drop: int
) -> tuple[Floats, Floats, Floats]:
    """The score, identities and length of the alignment through each anchor."""
    score, counts = np.divmod(_both_ways(*queries, bias, *subjects, anchors, drop), _POINT)
    identities, length = np.divmod(counts, _IDENTITY)
    return score, identities, length


@_compiled
def _both_ways(
    query: Indices,
    query_starts: Indices,
    bias: Indices,
    subject: Indices,
    subject_starts: Indices,
    anchors: Indices,
    drop: int,
) -> Floats:
    paths = np.zeros(len(anchors))
    for k, (first, second, _, here, there) in enumerate(anchors):
        # Each piece runs from the anchor up to and including a border.
        left = slice(here - 1, query_starts[first] - 2, -1)
        right = slice(here, query_starts[first + 1] - MARGIN + 1, 1)
        before = slice(there - 1, subject_starts[second] - 2, -1)
        after = slice(there, subject_starts[second + 1] - MARGIN + 1, 1)
        for ours, theirs in ((left, before), (right, after)):
            paths[k] += _one_way(query[ours], bias[ours], subject[theirs].copy(), drop)
    return paths


@_compiled
def _one_way(query: Indices, bias: Indices, subject: Indices, drop: int) -> float:
    """The best path from the start of both. Only a row's cells from `low` to `high` are alive."""
    row, downward = np.empty(len(subject)), np.empty(len(subject))
    best, low, high = 0.0, 0, 1
    row[0], downward[0], across = 0, _OPEN, _OPEN
    for i in range(len(query) - 1):
        # The last row runs on along a gap, for as long as that stays within reach.
        floor = best - drop * _POINT
        while high < len(row) and across >= floor:
            row[high], downward[high] = across, _NO_PATH
            across += _EXTEND
            high += 1
        while low < high and row[low] < floor:
            low += 1
        while low < high and row[high - 1] < floor:
            high -= 1
        if low == high:
            break
        if high < len(row):
            row[high] = downward[high] = _NO_PATH
            high += 1
        pairs, penalty = _PAIR[query[i]], bias[i] * _POINT
        diagonal = across = _NO_PATH
        for j in range(np.uint64(low), np.uint64(high)):
            above, down, opened = row[j], downward[j], diagonal + _OPEN
            best = max(best, diagonal)
            row[j] = max(max(diagonal, down), across)
            across, downward[j] = max(across + _EXTEND, opened), max(down + _EXTEND, opened)
            diagonal = above + (pairs[subject[j]] - penalty)
    return best
