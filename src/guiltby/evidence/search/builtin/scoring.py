"""How alike two residues are, and how much an alignment's score means."""

import numpy as np
from numba import njit
from scipy.special import ndtr

from guiltby.core.arrays import Floats, Indices

LETTERS = "ARNDCQEGHILKMFPSTWYVX|"
UNKNOWN, BORDER = LETTERS.index("X"), LETTERS.index("|")
GAP_OPEN, GAP_EXTEND = 11, 1

# BLOSUM62: Henikoff and Henikoff (1992), PNAS 89:10915.
_TRIANGLE = """
  4
 -1  5
 -2  0  6
 -2 -2  1  6
  0 -3 -3 -3  9
 -1  1  0  0 -3  5
 -1  0  0  2 -4  2  5
  0 -2  0 -1 -3 -2 -2  6
 -2  0  1 -1 -3  0  0 -2  8
 -1 -3 -3 -3 -1 -3 -3 -4 -3  4
 -1 -2 -3 -4 -1 -2 -3 -4 -3  2  4
 -1  2  0 -1 -3  1  1 -2 -1 -3 -2  5
 -1 -1 -2 -3 -1  0 -2 -3 -2  1  2 -1  5
 -2 -3 -3 -3 -2 -3 -3 -3 -1  0  0 -3  0  6
 -1 -2 -2 -1 -3 -1 -1 -2 -2 -3 -3 -1 -2 -4  7
  1 -1  1  0 -1  0  0  0 -1 -2 -2  0 -1 -2 -1  4
  0 -1  0 -1 -1 -1 -1 -2 -2 -1 -1 -1 -1 -2 -1  1  5
 -3 -3 -4 -4 -2 -2 -3 -2 -2 -3 -2 -3 -1  1 -4 -3 -2 11
 -2 -2 -2 -3 -2 -1 -2 -3  2 -1 -1 -2 -1  3 -3 -2 -2  2  7
  0 -3 -3 -3 -1 -2 -2 -3 -3  3  1 -2  1 -1 -2 -2  0 -3 -1  4
"""
SCORES = np.full((len(LETTERS), 32), -1, np.int8)
SCORES[np.tril_indices(UNKNOWN)] = SCORES.T[np.tril_indices(UNKNOWN)] = _TRIANGLE.split()
SCORES[BORDER] = SCORES[:, BORDER] = -100

# Karlin and Altschul's constants for this matrix, without gaps and with these gap costs.
UNGAPPED_LAMBDA, _UNGAPPED_K = 0.324, 0.134
_LAMBDA, _K = 0.267, 0.041

# The frequencies that the matrix implies: against them, each residue's odds average one.
_BACKGROUND = np.linalg.solve(np.exp(UNGAPPED_LAMBDA * SCORES[:UNKNOWN, :UNKNOWN]), np.ones(20))
_USUAL_SCORE = SCORES[:UNKNOWN, :UNKNOWN] @ _BACKGROUND / _BACKGROUND.sum()
_REACH = 20

compiled = njit(nogil=True, cache=True, error_model="numpy")


@compiled
def composition_bias(letters: Indices, bias: Indices) -> None:
    """Write how much better each residue scores against its surroundings than against any protein.

    Hauser, Steinegger and Soeding (2016), Bioinformatics 32:1323.
    """
    for i, letter in enumerate(letters):
        if letter < UNKNOWN and len(letters) > 1:
            start, stop = max(0, i - _REACH), min(len(letters), i + _REACH + 1)
            total = -SCORES[letter, letter]
            for j in range(start, stop):
                total += SCORES[letter, letters[j]]
            bias[i] = round(total / (stop - start - 1) - _USUAL_SCORE[letter])


def ungapped_score(cells: Floats) -> Indices:
    """The score without gaps that chance reaches about once in so many pairs of positions."""
    return (np.log(_UNGAPPED_K * cells) / UNGAPPED_LAMBDA).clip(min=1).astype(np.int64)


def bit_scores(scores: Indices) -> Floats:
    return (_LAMBDA * scores - np.log(_K)) / np.log(2)


def evalues(scores: Indices, query: Indices, subject: Indices, residues: int) -> Floats:
    """Chance hits to expect, from the lengths of each pair and of all the subjects together.

    An alignment must start early enough to fit: Park et al. (2012), BMC Research Notes 5:286.
    """
    span, variance = 1.9 * scores - 26.6, np.maximum(42.6 * scores - 903, 319)
    area = fits = 1.0
    for length in (query, subject):
        room = (length - span) / np.sqrt(variance)
        area *= np.sqrt(variance) * (
            room * ndtr(room) + np.exp(-(room**2) / 2) / np.sqrt(2 * np.pi)
        )
        fits *= ndtr(room)
    return (area + variance * fits) * residues / subject * np.exp2(-bit_scores(scores))
