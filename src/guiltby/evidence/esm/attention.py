"""Attention on a CPU. ESM-2's heads are so narrow that torch's fused kernel is twice as slow."""

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats

_BLOCK = 64
"""Queries at a time: their scores stay in the cache, and run along the vector lanes."""
# A polynomial for 2 ** x on [0, 1], good to five digits; unlike exp, it vectorises.
_C1, _C2, _C3, _C4 = map(np.float32, (0.69304, 0.24126, 0.05216, 0.01353))

_kernel = njit(nogil=True, cache=True, fastmath=True, error_model="numpy")


@_kernel
def _exponentiate(scores: Floats, top: Floats, total: Floats) -> None:
    """Replace each score with 2 ** (score - its column's `top`), and `total` the columns."""
    keys, queries = scores.shape
    for i in range(queries):
        top[i], total[i] = scores[0, i], 0
    for j in range(keys):
        for i in range(queries):
            top[i] = max(top[i], scores[j, i])
    for j in range(keys):
        for i in range(queries):
            power = max(scores[j, i] - top[i], np.float32(-60))
            whole = np.floor(power)
            x = power - whole
            doubling = np.int32((np.int32(whole) + 127) << 23).view(np.float32)
            scores[j, i] = doubling * (np.float32(1) + x * (_C1 + x * (_C2 + x * (_C3 + x * _C4))))
            total[i] += scores[j, i]


@_kernel
def attend(both: Floats, values: Floats, mixed: Floats) -> None:
    """Write softmax(q k' / sqrt(width)) v into `mixed`, for each head of one sequence.

    Arrays are tokens by heads by width. `both` holds the queries' heads, then the keys'.
    """
    tokens, heads, width = values.shape
    scale = np.float32(np.log2(np.e) / np.sqrt(width))
    keys, value = np.empty((tokens, width), np.float32), np.empty((width, tokens), np.float32)
    queries, sums = np.zeros((width, _BLOCK), np.float32), np.empty((width, _BLOCK), np.float32)
    scores = np.empty((tokens, _BLOCK), np.float32)
    top, total = np.empty(_BLOCK, np.float32), np.empty(_BLOCK, np.float32)
    for head in range(heads):
        for j in range(tokens):
            for d in range(width):
                keys[j, d], value[d, j] = both[j, heads + head, d] * scale, values[j, head, d]
        for start in range(0, tokens, _BLOCK):
            count = min(_BLOCK, tokens - start)
            for i in range(count):
                for d in range(width):
                    queries[d, i] = both[start + i, head, d]
            np.dot(keys, queries, scores)
            _exponentiate(scores, top, total)
            np.dot(value, scores, sums)
            for i in range(count):
                for d in range(width):
                    mixed[start + i, head, d] = sums[d, i] / total[i]
