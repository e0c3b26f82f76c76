"""Pseudo amino acid composition (Chou 2001), in the form of Huang et al. (2016)."""

from collections.abc import Iterable
from functools import partial

import numba
import numpy as np

from guiltby.core.arrays import Floats, Indices, blocks
from guiltby.core.events import notify
from guiltby.core.evidence import Evidence, derived
from guiltby.core.jobs import run_jobs
from guiltby.evidence.composition import RESIDUES, encoded

# Atchley et al. (2005): polarity, secondary structure, volume, codon diversity and charge.
FACTORS = {
    "A": (-0.591, -1.302, -0.733, 1.570, -0.146),
    "C": (-1.343, 0.465, -0.862, -1.020, -0.255),
    "D": (1.050, 0.302, -3.656, -0.259, -3.242),
    "E": (1.357, -1.453, 1.477, 0.113, -0.837),
    "F": (-1.006, -0.590, 1.891, -0.397, 0.412),
    "G": (-0.384, 1.652, 1.330, 1.045, 2.064),
    "H": (0.336, -0.417, -1.673, -1.474, -0.078),
    "I": (-1.239, -0.547, 2.131, 0.393, 0.816),
    "K": (1.831, -0.561, 0.533, -0.277, 1.648),
    "L": (-1.019, -0.987, -1.505, 1.266, -0.912),
    "M": (-0.663, -1.524, 2.219, -1.005, 1.212),
    "N": (0.945, 0.828, 1.299, -0.169, 0.933),
    "P": (0.189, 2.081, -1.628, 0.421, -1.392),
    "Q": (0.931, -0.179, -3.005, -0.503, -1.853),
    "R": (1.538, -0.055, 1.502, 0.440, 2.897),
    "S": (-0.228, 1.399, -4.760, 0.670, -2.647),
    "T": (-0.032, 0.326, 2.213, 0.908, 1.313),
    "V": (-1.337, -0.279, -0.544, 1.242, -1.262),
    "W": (-0.595, 0.009, 0.672, -2.128, -0.184),
    "Y": (0.260, 0.830, 3.097, -0.838, 1.512),
}
_RAW = np.array([FACTORS[residue] for residue in RESIDUES.decode()])
_PROPERTIES = ((_RAW - _RAW.mean(axis=0)) / _RAW.std(axis=0)).T.copy()
_SEQUENCES_PER_JOB = 2000


def pseudo_composition(sequences: Iterable[str], *, lags: int = 50, weight: float = 0.15) -> Floats:
    """Sequences by 20 + 5 x `lags`, float32: residue frequencies, then each factor's correlations.

    Letters other than the 20 standard residues are dropped, and a sequence with none gets zeros.
    So does each lag that is too long for its sequence.

    >>> pseudo_composition(["MKVLAAGK", ""], lags=2).shape
    (2, 30)
    """
    residues, bounds = encoded(list(sequences))
    lengths = np.diff(bounds)
    if short := np.count_nonzero((lengths > 0) & (lengths <= lags)):
        notify(f"PseAAC: sequences of at most {lags} residues lack the longest lags ({short:,})")
    rows = np.arange(len(lengths))
    job = partial(_batch, residues, bounds, lags, float(weight))
    return np.vstack(list(run_jobs(job, blocks(rows, 1, _SEQUENCES_PER_JOB) or [rows], local=True)))


@derived
def pseaac(evidence: Evidence, *, lags: int = 50, weight: float = 0.15) -> Floats:
    """`pseudo_composition` of every protein; zeros for those without a sequence."""
    sequences = [""] * len(evidence) if evidence.sequences is None else evidence.sequences
    return pseudo_composition(sequences, lags=lags, weight=weight)


def _batch(residues: Indices, bounds: Indices, lags: int, weight: float, rows: Indices) -> Floats:
    vectors = np.zeros((len(rows), len(RESIDUES) + len(_PROPERTIES) * lags), np.float32)
    _fill(vectors, residues, bounds[rows], bounds[rows + 1], _PROPERTIES, lags, weight)
    return vectors


@numba.njit(nogil=True, cache=True, fastmath=True)
def _fill(
    vectors: Floats,
    residues: Indices,
    starts: Indices,
    ends: Indices,
    table: Floats,
    lags: int,
    weight: float,
) -> None:
    theta = np.empty(lags)
    for row in range(len(vectors)):
        sequence = residues[starts[row] : ends[row]]
        size = len(sequence)
        for residue in range(table.shape[1] if size else 0):
            count = 0
            for other in sequence:
                count += other == residue
            vectors[row, residue] = count / size
        values = np.empty(size)
        reach = min(lags, size - 1)
        for factor in range(len(table)):
            for i in range(size):
                values[i] = table[factor, sequence[i]]
            denominator = 1.0
            for k in range(reach):
                later, total = values[k + 1 :], 0.0
                for i in range(len(later)):
                    total += (values[i] - later[i]) ** 2
                theta[k] = weight * total / len(later)
                denominator += theta[k]
            for k in range(reach):
                vectors[row, table.shape[1] + factor * lags + k] = theta[k] / denominator
