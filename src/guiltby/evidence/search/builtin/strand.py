"""Sequences laid end to end as numbers, with their simple repeats masked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from guiltby.core.arrays import Indices
from guiltby.evidence.search.builtin.scoring import LETTERS, SCORES, UNGAPPED_LAMBDA, UNKNOWN

MARGIN = 36
"""Borders between sequences: enough that no fingerprint of one reaches into the next."""
_NUMBERS = bytes.maketrans(LETTERS.encode(), bytes(range(len(LETTERS))))

_PERIODS = 48
_ENTER, _LEAVE, _DECAY, _CERTAINTY = map(np.float32, (0.005, 0.05, 0.9, 0.9))
_ENTER_PERIOD = _DECAY ** np.arange(_PERIODS, dtype=np.float32)[::-1]
_ENTER_PERIOD *= _ENTER / _ENTER_PERIOD.sum()
_ODDS = np.exp(np.float32(UNGAPPED_LAMBDA) * SCORES)


class Strand(NamedTuple):
    letters: Indices
    """Positions in `LETTERS`, with a margin of borders before and after each sequence."""
    starts: Indices
    """Where each sequence starts, and where one more would."""

    @property
    def lengths(self) -> Indices:
        return np.diff(self.starts) - MARGIN

    def spans(self) -> Iterator[slice]:
        return map(slice, self.starts[:-1], self.starts[1:] - MARGIN)


def strand_of(sequences: Sequence[str]) -> Strand:
    text = ("|" * MARGIN).join(["", *sequences, ""])
    letters = np.frombuffer(bytearray(text, "ascii").translate(_NUMBERS), np.uint8)
    starts = np.cumsum([MARGIN, *(len(sequence) + MARGIN for sequence in sequences)])
    strand = Strand(letters, starts)
    for span in strand.spans():
        _mask_repeats(letters[span])
    return strand


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def _mask_repeats(letters: Indices) -> None:
    """Make X of residues that probably echo one shortly before: Frith (2011), NAR 39:e23.

    A hidden Markov model has a plain state, and a repeating state for each period.
    """
    size, one = len(letters), np.float32(1)
    odds = np.zeros((UNKNOWN + 1, _PERIODS + size), np.float32)
    for letter in range(UNKNOWN + 1):
        for i in range(size):
            odds[letter, _PERIODS + i] = _ODDS[letter, letters[i]]
    # The forward pass keeps the plain state at 1, and notes by how much it scaled to do so.
    repeating, scales = np.zeros(_PERIODS, np.float32), np.empty(size, np.float32)
    total = np.float32(0)
    for i in range(size):
        scales[i] = scale = np.float32(1 / (1 - _ENTER + _LEAVE * total))
        echo, added = odds[letters[i], i:], np.float32(0)
        for k in range(_PERIODS):
            repeating[k] = (repeating[k] * (one - _LEAVE) + _ENTER_PERIOD[k]) * echo[k] * scale
            added += repeating[k]
        total = added
    plain = np.float32((1 - _ENTER) / (1 - _ENTER + _LEAVE * total))
    for k in range(_PERIODS):
        repeating[k] = plain * _LEAVE / (one - _ENTER)
    for i in range(size - 1, -1, -1):
        echo, added, scale = odds[letters[i], i:], np.float32(0), scales[i]
        for k in range(_PERIODS):
            onward = repeating[k] * echo[k]
            added += onward * _ENTER_PERIOD[k]
            repeating[k] = (onward * (one - _LEAVE) + plain * _LEAVE) * scale
        if plain <= one - _CERTAINTY:
            letters[i] = UNKNOWN
        plain = (plain * (one - _ENTER) + added) * scale
