"""Measures over all (protein, term) pairs together."""

from dataclasses import dataclass

import numpy as np

from guiltby.core.arrays import Floats, Indices, Sparse
from guiltby.measures.pairs import (
    Matrix,
    as_sparse,
    at_cells,
    f_measure,
    ratio,
    threshold_grid,
    thresholds_met,
)


@dataclass(frozen=True, eq=False)
class MicroCurve:
    """One point for each score that a true pair has, from the highest down."""

    thresholds: Floats
    precision: Floats
    recall: Floats

    @property
    def f(self) -> Floats:
        return f_measure(self.precision, self.recall)

    @property
    def best(self) -> int:
        return int(np.argmax(self.f))

    @property
    def cutoff(self) -> float:
        return float(self.thresholds[self.best])

    @property
    def fmax(self) -> float:
        """The best micro F1."""
        return float(self.f.max(initial=0))

    @property
    def aupr(self) -> float:
        """The area under the curve in steps, which is scikit-learn's average precision."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)


def micro_curve(scores: Matrix, truth: Sparse, *, pairs: int | None = None) -> MicroCurve:
    """Pooled precision and recall. Of the matrix's `pairs`, those without an entry score 0."""
    scores = as_sparse(scores)
    unlisted = (truth.shape[0] * truth.shape[1] if pairs is None else pairs) - scores.nnz
    values, counts = np.unique(at_cells(scores, truth), return_counts=True)
    called = scores.nnz - np.searchsorted(np.sort(scores.data), values) + unlisted * (values <= 0)
    correct = np.cumsum(counts[::-1])
    return MicroCurve(values[::-1], correct / called[::-1], correct / max(truth.nnz, 1))


@dataclass(frozen=True, eq=False)
class Reliability:
    """Pairs in equal bins of score. An empty bin predicts and observes 0."""

    edges: Floats
    pairs: Indices
    predicted: Floats
    """The mean score."""
    observed: Floats
    """The share of the pairs that are true."""

    @property
    def error(self) -> float:
        """The gap between predicted and observed, averaged over pairs; NaN without any."""
        if not self.pairs.any():
            return float("nan")
        return float(np.average(np.abs(self.predicted - self.observed), weights=self.pairs))


def reliability(
    scores: Matrix, truth: Sparse, *, floor: float = 0.05, bins: int = 10
) -> Reliability:
    """Bin the pairs that score at least `floor`; the mass of near-zeros would flatter anyone."""
    scores, grid = as_sparse(scores), threshold_grid(1 / bins)
    listed, true = (values[values >= floor] for values in (scores.data, at_cells(scores, truth)))
    place = thresholds_met(listed, grid)
    pairs = np.bincount(place, minlength=bins)
    predicted = np.bincount(place, listed, bins)
    observed = np.bincount(thresholds_met(true, grid), minlength=bins)
    return Reliability(np.r_[0, grid, 1], pairs, ratio(predicted, pairs), ratio(observed, pairs))


def brier_score(scores: Matrix, truth: Sparse, *, pairs: int | None = None) -> float:
    """The mean squared error over all the matrix's `pairs`."""
    scores = as_sparse(scores)
    squares = np.square(scores.data).sum(dtype=float)
    total = squares - 2 * at_cells(scores, truth).sum(dtype=float) + truth.nnz
    return float(total / (truth.shape[0] * truth.shape[1] if pairs is None else pairs))
