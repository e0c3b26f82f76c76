"""CAFA's protein-centred measures: Fmax, Smin and coverage (Radivojac et al. 2013)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiltby.core.arrays import Floats, Indices, Sparse, reciprocal, row_counts, row_of_each_entry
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
class Tallies:
    """Proteins by thresholds: how many terms, or how much weight, each protein is given."""

    called: Floats
    correct: Floats
    true: Floats
    """One value a protein."""
    reached: int
    """How many of the thresholds any score reaches."""

    def averages(self, counts: Floats) -> dict[str, Floats]:
        """Means over a sample with each protein `counts` times; a matrix holds a sample a row."""
        size = np.maximum(counts.sum(axis=-1, keepdims=True), 1)
        answered, correct = counts @ (self.called > 0), counts @ self.correct
        return {
            "precision": ratio(counts @ ratio(self.correct, self.called), answered),
            "recall": (counts * reciprocal(self.true)) @ self.correct / size,
            "coverage": answered / size,
            "misinformation": (counts @ self.called - correct) / size,
            "uncertainty": (counts @ self.true[:, None] - correct) / size,
        }


@dataclass(frozen=True, eq=False)
class Curve:
    """One value a threshold. A term is called when its score is at least the threshold."""

    thresholds: Floats
    tallies: Tallies
    precision: Floats
    """Averaged over the proteins that have a call; all the rest, over every protein."""
    recall: Floats
    coverage: Floats
    misinformation: Floats
    uncertainty: Floats

    @cached_property
    def f(self) -> Floats:
        return f_measure(self.precision, self.recall)

    @cached_property
    def s(self) -> Floats:
        """Semantic distance, in the unit of the weights."""
        return np.hypot(self.misinformation, self.uncertainty)

    @property
    def best(self) -> int:
        """Where F is highest; the lowest such threshold."""
        return int(np.argmax(self.f.round(12)))

    @property
    def cutoff(self) -> float:
        return float(self.thresholds[self.best])

    @property
    def fmax(self) -> float:
        return float(self.extreme("fmax"))

    @property
    def smin(self) -> float:
        """The least S among the thresholds at which anything is called."""
        return float(self.extreme("smin"))

    def extreme(self, measure: str) -> Floats:
        """Fmax or Smin; of each sample, if the curve is resampled."""
        if measure == "fmax":
            return self.f.max(axis=-1)
        return self.s[..., : max(self.tallies.reached, 1)].min(axis=-1)

    def resampled(self, counts: Floats) -> "Curve":
        """The curves of many samples at once, from a matrix of samples by proteins."""
        return Curve(self.thresholds, self.tallies, **self.tallies.averages(counts))


def protein_curve(
    scores: Matrix, truth: Sparse, *, weights: Floats | None = None, step: float = 0.01
) -> Curve:
    """Precision and recall averaged over proteins, in time linear in the number of scores.

    Every row counts, so pass only proteins with a true term. `weights`, one a column, give the
    weighted Fmax and the Smin of CAFA when they are information accretion.

    >>> truth = as_sparse(np.array([[1, 1, 0], [0, 1, 0]]))
    >>> curve = protein_curve(np.array([[0.9, 0.4, 0.5], [0.2, 0.7, 0.0]]), truth, step=0.1)
    >>> round(curve.fmax, 3), curve.cutoff
    (0.909, 0.3)
    """
    scores, grid = as_sparse(scores), threshold_grid(step)
    met, met_by_true = (thresholds_met(v, grid) for v in (scores.data, at_cells(scores, truth)))
    tallies = Tallies(
        called=_tally(scores, met, weights, len(grid)),
        correct=_tally(truth, met_by_true, weights, len(grid)),
        true=row_counts(truth).astype(float) if weights is None else truth @ weights.astype(float),
        reached=int(met.max(initial=0)),
    )
    return Curve(grid, tallies, **tallies.averages(np.ones(truth.shape[0])))


def _tally(cells: Sparse, met: Indices, weights: Floats | None, thresholds: int) -> Floats:
    shape = cells.shape[0], thresholds + 1
    bins = row_of_each_entry(cells) * shape[1] + met
    weight = None if weights is None else weights[cells.indices]
    highest = np.bincount(bins, weight, shape[0] * shape[1]).reshape(shape)
    return np.ascontiguousarray(np.cumsum(highest[:, :0:-1], axis=1, dtype=float)[:, ::-1])
