"""From scores to calls: a boundary and a confidence for each term."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy.special import expit

from guiltby.core.arrays import Floats, Indices, Mask
from guiltby.methods.fcml.logistic import fit_logistic
from guiltby.methods.solvers import in_columns

Criterion = Literal["zero", "balanced", "f1"]


def fit_boundaries(scores: Floats, truth: Mask, criterion: Criterion) -> Floats:
    """For each column, the score above which to call; infinite where no cut can be placed.

    Cuts lie midway between distinct scores. `balanced` minimises the sum of the two error
    rates, `f1` maximises F1, and ties go to the highest cut.
    """
    count, terms = scores.shape
    if criterion == "zero" or count < 2:
        return np.full(terms, 0 if criterion == "zero" else np.inf)

    def best_cuts(columns: Indices) -> Floats:
        order = np.argsort(-scores.T[columns], axis=1)
        ranked = np.take_along_axis(scores.T[columns], order, axis=1).astype(np.float64)
        found = np.take_along_axis(truth.T[columns], order, axis=1).cumsum(axis=1)
        hits, members, called = found[:, :-1], found[:, -1:], np.arange(1, count)
        if criterion == "f1":
            merit = 2 * hits / (called + members)
        else:
            # The error rates over their common denominator, so that ties are exact.
            merit = hits * (count - members) - (called - hits) * members
        usable = (ranked[:, :-1] > ranked[:, 1:]) & (members > 0) & (members < count)
        row, cut = np.arange(len(columns)), np.where(usable, merit, -np.inf).argmax(axis=1)
        return np.where(usable[row, cut], (ranked[row, cut] + ranked[row, cut + 1]) / 2, np.inf)

    return in_columns(best_cuts, np.arange(terms))


@dataclass(frozen=True)
class Sigmoids:
    """Platt's (1999) confidence for each term: 1 / (1 + exp(slope * score + offset))."""

    slope: Floats
    offset: Floats

    @classmethod
    def fit(cls, scores: Floats, truth: Mask) -> Self:
        """A term with one class gets its smoothed frequency, whatever the score."""
        if not len(scores):
            return cls(*np.zeros((2, scores.shape[1])))

        def coefficients(columns: Indices) -> Floats:
            has = truth.T[columns]
            members = has.sum(axis=1, keepdims=True)
            others = has.shape[1] - members
            targets = np.where(has, (members + 1) / (members + 2), 1 / (others + 2))
            return fit_logistic(scores.T[columns, None], targets, 0)[0]

        offset, slope = -in_columns(coefficients, np.arange(scores.shape[1])).T
        return cls(slope, offset)

    def __call__(self, scores: Floats) -> Floats:
        return expit(-(self.slope * scores + self.offset))
