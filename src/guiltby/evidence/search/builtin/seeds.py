"""Which pairs deserve an alignment, and where to anchor it.

A seed is a pattern of positions at which two sequences have residues of the same classes.
Most are chance, so each must pass two tests: many classes agree nearby, and a stretch without
gaps scores well.
"""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from guiltby.core.arrays import Indices
from guiltby.evidence.search.builtin.scoring import LETTERS, SCORES, compiled
from guiltby.evidence.search.builtin.strand import MARGIN, Strand

SHAPES = ("1111011", "110101011", "1100110011", "11010010011", "1010110000101", "111000010001001")
CLASSES = ("KR", "EQ", "DN", "C", "G", "H", "ILVM", "FYW", "P", "ST", "A")

_CLASS = np.array(
    [next((i for i, c in enumerate(CLASSES) if letter in c), 15) for letter in LETTERS], np.uint8
)
_WEIGHT = 6
_SEEDS = len(CLASSES) ** _WEIGHT
_BEFORE = 63 - MARGIN
_DROP = 25


def anchors(queries: Strand, bias: Indices, subjects: Strand, lowest: Indices) -> Indices:
    """Rows of query, subject, score, and a place in each strand, where a stretch without gaps
    scores at least the query's `lowest`. A pair has at most one row for each shape."""
    owner = np.repeat(np.arange(len(lowest), dtype=np.int32), np.diff(queries.starts))
    owner = np.pad(owner, (MARGIN, 0))
    found = []
    for shape in SHAPES:
        offsets = np.flatnonzero(np.array(list(shape)) == "1")
        seeds, prints = _read(queries.letters, offsets)
        places = np.flatnonzero(seeds < _SEEDS)
        places = places[np.argsort(seeds[places], kind="stable")]
        bounds = np.cumsum(np.bincount(seeds[places] + 1, minlength=_SEEDS + 2), dtype=np.int32)
        # Unknown residues get a class of their own on either side, and so never agree.
        prints[:, 0] &= ~(prints[:, 2] & prints[:, 3])
        index = bounds, prints[places], (places + MARGIN).astype(np.int32)
        found.append(_scan(*index, queries.letters, bias, owner, lowest, *subjects, offsets))
    return np.concatenate(found)


@compiled
def _read(letters: Indices, offsets: Indices) -> tuple[Indices, Indices]:
    """Each position's seed, and its fingerprint: the four bits of each of 64 nearby classes.

    `letters` includes a margin at each end.
    """
    size = len(letters) - 2 * MARGIN
    classes = np.empty(size + 63, np.uint8)
    for i in range(size + 63):
        classes[i] = _CLASS[letters[MARGIN - _BEFORE + i]]
    seeds = np.zeros(size, np.int32)
    for offset in offsets:
        shifted = classes[_BEFORE + offset :]
        for i in range(size):
            seed = seeds[i] * len(CLASSES) + shifted[i]
            seeds[i] = min(seed, _SEEDS) if shifted[i] < len(CLASSES) else _SEEDS
    prints = np.empty((size, 4), np.int64)
    a = b = c = d = np.int64(0)
    for i in range(size + 63):
        bits = np.int64(classes[i])
        a, b = a << 1 | bits & 1, b << 1 | bits >> 1 & 1
        c, d = c << 1 | bits >> 2 & 1, d << 1 | bits >> 3
        row = max(0, i - 63)
        prints[row, 0], prints[row, 1], prints[row, 2], prints[row, 3] = a, b, c, d
    return seeds, prints


@intrinsic
def _ones(_typing: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, words: builder.ctpop(*words)


@compiled
def _scan(
    bounds: Indices,
    prints: Indices,
    places: Indices,
    query: Indices,
    bias: Indices,
    owner: Indices,
    lowest: Indices,
    subject: Indices,
    starts: Indices,
    offsets: Indices,
) -> Indices:
    """Look up each of the subjects' seeds among the queries', which are sorted by seed."""
    found, count = np.empty((len(lowest), 5), np.int64), 0
    # For each query: its row for the present subject, and the stretch that it last extended.
    row_of = np.full(len(lowest), -1)
    diagonal, reached = np.zeros(len(lowest), np.int64), np.zeros(len(lowest), np.int64)
    for number in range(len(starts) - 1):
        start, first_row = starts[number], count
        if count + len(lowest) > len(found):
            found = np.concatenate((found, found))
        seeds, own = _read(subject[start - MARGIN : starts[number + 1]], offsets)
        # Fetched apart from their use, so that the waits for memory overlap.
        firsts, lasts = np.empty_like(seeds), np.empty_like(seeds)
        for i, seed in enumerate(seeds):
            firsts[i], lasts[i] = bounds[seed], bounds[seed + 1]
        for i in range(len(seeds)):
            a, b, c, d = own[i, 0], own[i, 1], own[i, 2], own[i, 3]
            for k in range(np.uint64(firsts[i]), np.uint64(lasts[i])):
                differ = a ^ prints[k, 0] | b ^ prints[k, 1] | c ^ prints[k, 2] | d ^ prints[k, 3]
                agree, known = _ones(~differ), _ones(~(c & d | prints[k, 2] & prints[k, 3]))
                # The seed itself, and a fifth of the rest: 18 of 64.
                if 5 * (agree - _WEIGHT) < known - _WEIGHT:
                    continue
                here, there = places[k], start + i
                which = owner[here]
                if diagonal[which] == there - here and there < reached[which]:
                    continue
                left, before = _stretch(query, bias, subject, here - 1, there - 1, -1)
                right, after = _stretch(query, bias, subject, here, there, 1)
                diagonal[which], reached[which] = there - here, there + after
                if left + right < lowest[which]:
                    continue
                if row_of[which] < first_row:
                    row_of[which], found[count, 2] = count, 0
                    count += 1
                row, middle = row_of[which], (after - before) // 2
                if left + right > found[row, 2]:
                    found[row, 0], found[row, 1], found[row, 2] = which, number, left + right
                    found[row, 3], found[row, 4] = here + middle, there + middle
    return found[:count]


@compiled
def _stretch(
    query: Indices, bias: Indices, subject: Indices, here: int, there: int, step: int
) -> tuple[int, int]:
    """The best score and its length, in one direction and without gaps."""
    score = best = length = steps = 0
    while score > best - _DROP:
        i, j = np.uint64(here + steps * step), np.uint64(there + steps * step)
        score += SCORES[query[i], subject[j]] - bias[i]
        steps += 1
        if score > best:
            best, length = score, steps
    return best, length
