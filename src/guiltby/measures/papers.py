"""The measures by which the methods' own papers judged them.

Matrices are proteins by terms, as everywhere in this package. What is undefined is NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask, Sparse, binary, blocks, row_counts
from guiltby.measures.pairs import Matrix, as_sparse, at_cells, quotient
from guiltby.measures.per_term import mean_defined

TENTHS = tuple(tenth / 10 for tenth in range(1, 10))


def label_order(scores: Floats, frequency: Floats) -> Indices:
    """Each protein's terms, best first. Ties go to the more frequent, then the earlier term."""
    by_frequency = np.argsort(-np.asarray(frequency, dtype=float), kind="stable")
    return by_frequency[np.argsort(-scores[:, by_frequency], axis=1, kind="stable")]


def order_accuracy(order: Indices, truth: Sparse) -> Floats:
    """For each j, the share of proteins whose j-th term is true (Huang et al. 2016)."""
    return _is_true(order, truth).mean(axis=0)


def false_wrong(order: Indices, truth: Sparse) -> Indices:
    """Proteins whose first term is wrong and whose second is right: hypotheses, not hits."""
    right = _is_true(order[:, :2], truth)
    return np.flatnonzero(~right[:, 0] & right[:, -1])


def _is_true(order: Indices, truth: Sparse) -> Mask:
    return truth[np.arange(len(order))[:, None], order].toarray() > 0


@dataclass(frozen=True, eq=False)
class CallRates:
    """One value a cut-off (Chen and Xu 2004)."""

    cutoffs: Floats
    sensitivity: Floats
    """Correct calls over true terms, pooled."""
    specificity: Floats
    """Correct calls over all calls, pooled: the paper's name for precision."""
    accuracy: Floats
    """Proteins with a correct call, over the proteins that have any score."""


def call_rates(scores: Matrix, truth: Sparse, *, cutoffs: Sequence[float] = TENTHS) -> CallRates:
    scores = as_sparse(scores)
    of_true, best_true = at_cells(scores, truth), scores.multiply(truth != 0).max(axis=1).data
    called, correct, helped = (
        np.array([np.count_nonzero(values >= float(cutoff)) for cutoff in cutoffs])
        for values in (scores.data, of_true, best_true)
    )
    return CallRates(
        np.array(cutoffs),
        sensitivity=quotient(correct, truth.nnz),
        specificity=quotient(correct, called),
        accuracy=quotient(helped, int(np.count_nonzero(row_counts(scores > 0)))),
    )


def call_rates_by_level(
    scores: Matrix, truth: Sparse, levels: Indices, *, cutoffs: Sequence[float] = TENTHS
) -> dict[int, CallRates]:
    """`call_rates` among the terms of each level; `levels` has one value a column."""
    return {
        int(level): call_rates(
            scores[:, levels == level], truth[:, levels == level], cutoffs=cutoffs
        )
        for level in np.unique(levels)
    }


@dataclass(frozen=True)
class AucGain:
    """Over the terms for which both AUCs are defined (Pandey et al. 2009)."""

    terms: int
    improved: int
    mean: float
    largest: float
    mean_percent: float
    """Each term's gain as a percentage of its base AUC, averaged."""
    largest_percent: float


def auc_gain(base: Floats, new: Floats) -> AucGain:
    """Compare two arrays of AUCs, one value a term."""
    gain = new - base
    percent = 100 * quotient(gain, base)
    return AucGain(
        terms=int(np.count_nonzero(~np.isnan(gain))),
        improved=int(np.count_nonzero(gain > 0)),
        mean=mean_defined(gain),
        largest=float(np.fmax.reduce(gain, initial=np.nan)),
        mean_percent=mean_defined(percent),
        largest_percent=float(np.fmax.reduce(percent, initial=np.nan)),
    )


def auc_gain_by_size(
    base: Floats, new: Floats, sizes: Floats, *, small: int = 30
) -> dict[str, AucGain]:
    """The gain over "all" terms, and over the "small" ones, of at most so many members."""
    return {
        "all": auc_gain(base, new),
        "small": auc_gain(base[sizes <= small], new[sizes <= small]),
    }


def ranks_of_true(scores: Floats, truth: Sparse, *, average_ties: bool = False) -> Floats:
    """Each true pair's rank among the proteins of its term, from 1. Ties go by row order."""
    from scipy.stats import rankdata

    return at_cells(rankdata(-scores, "average" if average_ties else "ordinal", axis=0), truth)


@dataclass(frozen=True)
class RankComparison:
    """How two methods ranked annotations that were made later (Pandey et al. 2009)."""

    base_median: float
    new_median: float
    median_win: float
    """The median change of rank where the new method ranks higher."""
    median_loss: float
    statistic: float
    p: float
    """Wilcoxon's signed-rank test, two-sided. Pairs share proteins, so it is approximate."""
    top_hits: dict[int, tuple[int, int]]
    """For each n, the annotations that the base and the new method rank within the top n."""


def compare_ranks(
    base: Floats, new: Floats, *, tops: Sequence[int] = (100, 200, 300, 400, 500)
) -> RankComparison:
    from scipy.stats import wilcoxon

    rise = np.asarray(base, dtype=float) - new
    statistic, p = wilcoxon(rise[rise != 0]) if rise.any() else (0, 1)
    medians = (base, new, rise[rise > 0], -rise[rise < 0])
    first, second, win, loss = (float(np.median(each)) if len(each) else np.nan for each in medians)
    hits = {n: (int(np.sum(base <= n)), int(np.sum(new <= n))) for n in tops}
    return RankComparison(first, second, win, loss, float(statistic), float(p), hits)


@dataclass(frozen=True)
class PermutationTest:
    f: float
    p: float
    proteins: int


def permutation_test(
    calls: Sparse, truth: Sparse, *, shuffles: int = 100_000, seed: int = 0
) -> PermutationTest:
    """Is the pooled F higher than when whole lists of calls are dealt to other proteins?

    Both matrices are 0/1, propagated and without roots. Only proteins with both calls and true
    terms take part (Kourmpetis et al. 2011); memory is quadratic in their number.
    """
    rows = np.flatnonzero((row_counts(calls) > 0) & (row_counts(truth) > 0))
    if not len(rows):
        return PermutationTest(np.nan, np.nan, 0)
    calls, truth, place = binary(calls[rows]), binary(truth[rows]), np.arange(len(rows))
    # A shuffle changes neither total, so F rises and falls with the number of shared terms.
    shared = np.empty((len(rows),) * 2, np.min_scalar_type(row_counts(truth).max()))
    by_term = as_sparse(truth.T)
    for block in blocks(place, len(rows), cells=1_000_000):
        shared[block] = (calls[block] @ by_term).toarray()
    observed, as_good, rng = int(shared.trace()), 0, np.random.default_rng(seed)
    for block in blocks(np.arange(shuffles), len(rows), cells=1_000_000):
        dealt = rng.permuted(np.tile(place, (len(block), 1)), axis=1)
        as_good += int(np.count_nonzero(shared[place, dealt].sum(axis=1) >= observed))
    f = 2 * observed / (calls.nnz + truth.nnz)
    return PermutationTest(f, (1 + as_good) / (1 + shuffles), len(rows))
