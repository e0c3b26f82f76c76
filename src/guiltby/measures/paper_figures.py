"""All the papers' own measures for one predictor in one aspect, as plain data."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from guiltby.core.arrays import Floats, Indices, Sparse, binary, blocks
from guiltby.measures import papers
from guiltby.measures.per_term import rank_terms
from guiltby.measures.summary import Summary

ORDERS = 5
SHUFFLES = 10_000


@dataclass(frozen=True, eq=False)
class PaperFigures:
    summary: Summary
    own: dict[str, Any]
    ranks: Floats
    """Of the true pairs within their terms; tied proteins share the mean of their ranks."""

    @classmethod
    def of(
        cls,
        scores: Sparse,
        summary: Summary,
        *,
        levels: Indices,
        frequency: Floats | None = None,
        seed: int = 0,
    ) -> Self:
        """`levels` and the training `frequency`, which breaks ties, cover the whole ontology."""
        truth = summary.truth
        frequency = np.zeros(len(levels)) if frequency is None else frequency
        order, found = _best_terms(scores, truth.matrix, frequency[truth.terms])
        by_level = papers.call_rates_by_level(scores, truth.matrix, levels[truth.terms])
        calls = binary(scores >= summary.curve.cutoff)
        test = papers.permutation_test(calls, truth.matrix, shuffles=SHUFFLES, seed=seed)
        own = {
            "order_accuracy": papers.order_accuracy(order, found).tolist(),
            "false_wrong": truth.proteins[papers.false_wrong(order, found)].tolist(),
            "rates": _listed(papers.call_rates(scores, truth.matrix)),
            "rates_by_level": {str(level): _listed(rates) for level, rates in by_level.items()},
            "permutation": asdict(test),
        }
        return cls(summary, own, rank_terms(scores, truth.matrix, known=truth.known).ranks)

    def against(self, base: Self) -> dict[str, Any]:
        gains = papers.auc_gain_by_size(base.summary.auc, self.summary.auc, self.summary.sizes)
        return {
            "auc_gain": {terms: asdict(gain) for terms, gain in gains.items()},
            "ranks": asdict(papers.compare_ranks(base.ranks, self.ranks)),
        }


def _best_terms(scores: Sparse, truth: Sparse, frequency: Floats) -> tuple[Indices, Sparse]:
    """Each protein's first terms, and the true pairs with a score: no other can be a hit."""
    scored = np.bincount(scores.indices, minlength=scores.shape[1]) > 0
    used = np.union1d(np.flatnonzero(scored), np.flatnonzero(~scored)[:ORDERS])
    orders = [
        used[papers.label_order(scores[rows][:, used].toarray(), frequency[used])[:, :ORDERS]]
        for rows in blocks(np.arange(scores.shape[0]), len(used), cells=1_000_000)
    ]
    return np.vstack(orders), binary(truth.multiply(scores))


def _listed(rates: papers.CallRates) -> dict[str, list[float]]:
    return {name: values.tolist() for name, values in asdict(rates).items()}
