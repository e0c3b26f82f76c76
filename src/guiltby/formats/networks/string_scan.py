"""A compiled reader for large links files exactly as STRING writes them.

It gives up on the first irregular row, and leaves such a file to the general table reader.
Ids are told apart by 64-bit hashes: among 500,000, two collide once in 10^8 files.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats, Indices, Mask
from guiltby.core.jobs import in_order, workers
from guiltby.formats.files import InputFile

SLOTS = 2**20
_SPACE, _BREAK, _ZERO, _HIGHEST = 32, 10, 48, 1000
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


def scan_links(
    file: InputFile,
    width: int,
    columns: Sequence[int],
    doubt_of: Floats,
    weigh: Callable[[Floats], Floats],
) -> tuple[list[str], Indices, Floats] | None:
    """The ids; both ends of each row among them; and `weigh` of its columns' joint `doubt_of`.

    Rows with a doubt of 1 are left out, and only counted in `file.rows`.
    """
    used = np.isin(range(width), columns)

    def scan(chunk: bytes) -> tuple[bytes, int, Indices, Indices, Floats]:
        rows, hashes, starts, doubts = _scan(np.frombuffer(chunk, np.uint8), used, doubt_of)
        return chunk, rows, hashes, starts, weigh(doubts)

    keys, codes = np.zeros(SLOTS, np.uint64), np.zeros(SLOTS, np.int32)
    names: list[str] = []
    ends, weights, file.rows = [], [], 0
    chunks = file.chunks()
    below_header = chain([next(chunks).partition(b"\n")[2]], chunks)
    with ThreadPoolExecutor(workers()) as threads:
        scans = (threads.submit(scan, chunk) for chunk in below_header)
        for chunk, rows, hashes, starts, weight in in_order(scans, workers):
            coded, new = _intern(hashes, keys, codes, len(names))
            names += [chunk[i : chunk.index(b" ", i)].decode() for i in starts[new].tolist()]
            if rows < 0 or len(names) > SLOTS // 2:
                return None
            file.rows += rows
            ends.append(coded)
            weights.append(weight)
    return names, np.concatenate(ends).reshape(-1, 2), np.concatenate(weights)


@njit(nogil=True, cache=True)
def _scan(text: Indices, used: Mask, doubt_of: Floats) -> tuple[int, Indices, Indices, Floats]:
    """The number of rows, or -1; the hash and start of each id in turn; each row's doubt."""
    most = len(text) // (2 * len(used)) + 1
    hashes, starts = np.empty(2 * most, np.uint64), np.empty(2 * most, np.uint32)
    doubts = np.empty(most, np.float64)
    # Unsigned, so that numba does not test for a negative index. The last break stops each loop.
    at, one, rows, kept = np.uint64(0), np.uint64(1), 0, 0
    regular = len(text) > 0 and text[-1] == _BREAK
    while regular and at < len(text):
        for end in range(2 * kept, 2 * kept + 2):
            start, digest = at, _FNV_START
            while _SPACE < text[at] < 127:
                digest = (digest ^ np.uint64(text[at])) * _FNV_PRIME
                at += one
            if text[at] != _SPACE or not 0 <= text[start] - np.int64(_ZERO) < 10:
                return -1, hashes[:0], starts[:0], doubts[:0]
            hashes[end], starts[end] = digest, start
            at += one
        doubt = 1.0
        for column in range(2, len(used)):
            start, score = at, np.int64(0)
            while _ZERO <= text[at] < _ZERO + 10 and score <= _HIGHEST:
                score = 10 * score + np.int64(text[at]) - _ZERO
                at += one
            closing = _BREAK if column == len(used) - 1 else _SPACE
            if text[at] != closing or at == start or score > _HIGHEST:
                return -1, hashes[:0], starts[:0], doubts[:0]
            doubt *= doubt_of[score] if used[column] else 1.0
            at += one
        doubts[kept] = doubt
        rows, kept = rows + 1, kept + (doubt < 1)
    return rows if regular else -1, hashes[: 2 * kept], starts[: 2 * kept], doubts[:kept]


@njit(nogil=True, cache=True)
def _intern(hashes: Indices, keys: Indices, codes: Indices, known: int) -> tuple[Indices, Indices]:
    """Number the hashes through an open hash table; also gives where new ones first stand."""
    coded, new, count = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32), 0
    for i, digest in enumerate(hashes):
        slot = np.int64((digest ^ (digest >> np.uint64(32))) % np.uint64(SLOTS))
        while keys[slot] != digest and keys[slot] != 0:
            slot = (slot + 1) % SLOTS
        if keys[slot] == 0 and known + count <= SLOTS // 2:
            keys[slot], codes[slot], new[count] = digest, known + count, i
            count += 1
        coded[i] = codes[slot]
    return coded, new[:count]
