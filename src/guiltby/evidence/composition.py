"""What a sequence says without any homologue: its make-up, its ends and its membrane spans."""

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats, Indices, Names

RESIDUES = b"ACDEFGHIKLMNPQRSTVWY"
# Kyte and Doolittle (1982), in the order above.
HYDROPATHY = np.array(
    [
        *(1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8),
        *(1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3),
    ]
)
HELIX, END = 19, 30
_CODES = bytes.maketrans(RESIDUES, bytes(range(20)))
_OTHERS = bytes(set(range(256)) - set(RESIDUES))

EMPHASIS = np.repeat([1.0, 0.7, 0.3, 0.5, 1.5], [20, 20, 20, 20, 6])
"""How much each column of `composition` should count, once it is standardised."""


def encoded(sequences: Names | list[str]) -> tuple[Indices, Indices]:
    """All standard residues end to end, numbered from 0, and where each sequence starts."""
    each = [sequence.upper().encode().translate(_CODES, _OTHERS) for sequence in sequences]
    return np.frombuffer(b"".join(each), dtype=np.uint8), np.cumsum([0, *map(len, each)])


def composition(sequences: Names) -> Floats:
    """One row a sequence; NaN for an empty one.

    The columns are residue frequencies in the whole, at each end and in each residue's richest
    stretch, then the length and the marks of signal peptides, anchors and membrane spans.
    """
    table = np.full((len(sequences), len(EMPHASIS)), np.nan, dtype=np.float32)
    _describe(*encoded(sequences), HYDROPATHY, table)
    return table


@njit(nogil=True, cache=True)
def _describe(residues: Indices, starts: Indices, hydropathy: Floats, table: Floats) -> None:
    for row in range(len(table)):
        first, size = starts[row], starts[row + 1] - starts[row]
        if size == 0:
            continue
        counts, recent = np.zeros(80), np.zeros(20)
        window, highest, at_start, at_end, spans = 0.0, -4.5, -4.5, -4.5, 0
        for i in range(size):
            residue = residues[first + i]
            counts[residue] += 1
            counts[20 + residue] += i < END
            counts[40 + residue] += i >= size - END
            recent[residue] += 1
            if i >= END:
                recent[residues[first + i - END]] -= 1
            counts[60 + residue] = max(counts[60 + residue], recent[residue])
            window += hydropathy[residue] / HELIX
            if i >= HELIX:
                window -= hydropathy[residues[first + i - HELIX]] / HELIX
            highest = max(highest, window)
            at_start = highest if i < END + HELIX else at_start
            at_end = max(at_end, window) if i >= size - END else at_end
            spans += window > 1.5
        for column in range(80):
            table[row, column] = np.sqrt((counts[column] + 0.5) / (size if column < 20 else END))
        table[row, 80], table[row, 81], table[row, 82] = np.log(size), highest, at_start
        table[row, 83], table[row, 84] = at_end, np.sqrt(spans / size)
        table[row, 85] = np.log1p(spans)
