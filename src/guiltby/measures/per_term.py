"""How well the proteins are ranked within each term. Ties count as in scikit-learn."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Sparse, row_counts, row_of_each_entry
from guiltby.measures.pairs import Matrix, as_sparse, at_cells, quotient, without


@dataclass(frozen=True, eq=False)
class Ranking:
    """Where each true pair stands among the proteins of its term."""

    term: Indices
    lower: Indices
    """Proteins with a lower score."""
    tied: Indices
    """Proteins with the same score, itself included."""
    proteins: Indices
    """For each term, the proteins that are ranked."""
    members: Indices
    """For each term, the proteins that truly have it."""

    @property
    def auc(self) -> Floats:
        """The chance that a member outscores another protein; NaN without both kinds."""
        wins = self._sum(self.lower + self.tied / 2) - self.members.astype(float) ** 2 / 2
        return quotient(wins, self.members * (self.proteins - self.members))

    @property
    def average_precision(self) -> Floats:
        """The mean precision at the members' own scores; NaN without a member."""
        place = self.term * (self.proteins.max(initial=0) + 1) + self.lower
        found = np.cumsum(self.members)[self.term] - np.searchsorted(np.sort(place), place)
        return quotient(self._sum(found / (self.proteins[self.term] - self.lower)), self.members)

    @property
    def ranks(self) -> Floats:
        """From 1 for the best, term by term. Ties share their mean rank."""
        return self.proteins[self.term] - self.lower - (self.tied - 1) / 2

    def _sum(self, values: Floats) -> Floats:
        return np.bincount(self.term, values, len(self.members))


def rank_terms(scores: Matrix, truth: Sparse, *, known: Sparse | None = None) -> Ranking:
    """Sort each column once, for both measures. The `known` pairs are not ranked at all."""
    proteins = np.full(truth.shape[1], truth.shape[0])
    if known is not None:
        scores, truth = _unranked(scores, known), without(truth, known)
        proteins -= np.bincount(known.indices, minlength=len(proteins))
    true = as_sparse(truth.T)
    by_term = as_sparse(scores.T) if sparse.issparse(scores) else scores.T
    members, term, value = row_counts(true), row_of_each_entry(true), at_cells(by_term, true)
    if isinstance(by_term, np.ndarray):
        data, starts = by_term.ravel(), (np.arange(len(by_term) + 1) * by_term.shape[1]).tolist()
        unlisted = np.zeros_like(term)
    else:
        data, starts = by_term.data, by_term.indptr.tolist()
        unlisted = (proteins - row_counts(by_term))[term]
    lower, up_to = np.empty_like(term), np.empty_like(term)
    bounds = true.indptr.tolist()
    for t in np.flatnonzero(members).tolist():
        ordered, own = np.sort(data[starts[t] : starts[t + 1]]), slice(bounds[t], bounds[t + 1])
        lower[own] = ordered.searchsorted(value[own])
        up_to[own] = ordered.searchsorted(value[own], "right")
    lower += unlisted * (value > 0)
    up_to += unlisted * (value >= 0)
    return Ranking(term, lower, up_to - lower, proteins, members.astype(np.int64))


def _unranked(scores: Matrix, known: Sparse) -> Matrix:
    if not isinstance(scores, np.ndarray):
        return without(scores, known)
    # NaN sorts last, where no search finds it.
    scores = scores.astype(np.result_type(scores, np.float32), order="F")
    scores[known.nonzero()] = np.nan
    return scores


def term_auc(scores: Matrix, truth: Sparse) -> Floats:
    """The area under the ROC curve of each column.

    >>> term_auc(np.array([[0.9], [0.5], [0.5]]), as_sparse(np.array([[1], [1], [0]])))
    array([0.75])
    """
    return rank_terms(scores, truth).auc


def mean_defined(values: Floats) -> float:
    """The mean of the values that are not NaN; NaN if there is none."""
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else float("nan")
