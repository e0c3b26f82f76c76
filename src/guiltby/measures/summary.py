"""Every figure for one predictor in one aspect."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from guiltby.core.arrays import Floats, Indices, Sparse, row_counts
from guiltby.core.scores import Scores
from guiltby.measures.bootstrap import Difference, interval, paired_difference, resample
from guiltby.measures.per_protein import Curve, protein_curve
from guiltby.measures.per_term import mean_defined, rank_terms
from guiltby.measures.pooled import MicroCurve, Reliability, brier_score, micro_curve, reliability
from guiltby.measures.truth import Truth

SIZE_CLASSES = (0, 10, 30, 100, 300, np.inf)


@dataclass(frozen=True, eq=False)
class Summary:
    truth: Truth
    curve: Curve
    weighted: Curve | None
    """The curve under information accretion, where that was given."""
    micro: MicroCurve
    reliability: Reliability
    auc: Floats
    """One value for each of `truth.terms`; NaN where undefined."""
    average_precision: Floats
    sizes: Indices
    coverage: float
    """The share of the proteins with any score above 0."""
    brier: float
    rounds: dict[str, Floats]
    """Bootstrap values of "fmax", and with weights of "wfmax" and "smin"."""

    def figures(self) -> dict[str, Any]:
        """Plain numbers by name. What is undefined is NaN."""
        curve, weighted, micro, nan = self.curve, self.weighted, self.micro, float("nan")
        return {
            "fmax": curve.fmax,
            "wfmax": weighted.fmax if weighted else nan,
            "smin": weighted.smin if weighted else nan,
            "cutoff": curve.cutoff,
            "precision": float(curve.precision[curve.best]),
            "recall": float(curve.recall[curve.best]),
            "coverage": self.coverage,
            "proteins": len(self.truth),
            **self._term_means(np.ones(len(self.sizes), dtype=bool)),
            "micro_f1": micro.fmax,
            "micro_precision": float(micro.precision[micro.best]),
            "micro_recall": float(micro.recall[micro.best]),
            "aupr": micro.aupr,
            "calibration_error": self.reliability.error,
            "brier": self.brier,
        }

    def intervals(self) -> dict[str, tuple[float, float]]:
        return {measure: interval(rounds) for measure, rounds in self.rounds.items()}

    def against(self, other: "Summary") -> dict[str, Difference]:
        """Paired differences from a predictor summarised on the same truth, with the same seed."""
        own, others = self.figures(), other.figures()
        return {
            measure: paired_difference(
                own[measure] - others[measure], rounds, other.rounds[measure]
            )
            for measure, rounds in self.rounds.items()
        }

    def by_size(self) -> dict[str, dict[str, float]]:
        """Means per term, for each class of term size that has a true term."""
        classes = {
            f"{low}+" if high == np.inf else f"{low}-{high - 1}": self._term_means(
                (self.sizes >= low) & (self.sizes < high)
            )
            for low, high in pairwise(SIZE_CLASSES)
        }
        return {name: means for name, means in classes.items() if means["terms"]}

    def _term_means(self, chosen: Floats) -> dict[str, float]:
        return {
            "terms": int(np.count_nonzero(~np.isnan(self.average_precision[chosen]))),
            "auc": mean_defined(self.auc[chosen]),
            "average_precision": mean_defined(self.average_precision[chosen]),
        }


def summarize(
    scores: Scores | Sparse,
    truth: Truth,
    *,
    information: Floats | None = None,
    sizes: Indices | None = None,
    step: float = 0.01,
    bootstrap: int = 0,
    seed: int = 0,
) -> Summary:
    """Measure scores as they are, without propagating them. A matrix must be aligned already.

    `information` and the training `sizes` have a value for every term of the ontology. Without
    `sizes`, terms are classed by their members in the truth. `bootstrap` is a number of rounds.
    """
    matrix = truth.align(scores) if isinstance(scores, Scores) else scores
    curve, weighted, rounds = protein_curve(matrix, truth.matrix, step=step), None, {}
    if information is not None:
        weighted = protein_curve(matrix, truth.matrix, weights=information[truth.terms], step=step)
    if bootstrap:
        rounds["fmax"] = resample(curve, rounds=bootstrap, seed=seed)["fmax"]
        if weighted:
            drawn = resample(weighted, rounds=bootstrap, seed=seed)
            rounds |= {"wfmax": drawn["fmax"], "smin": drawn["smin"]}
    ranking = rank_terms(matrix, truth.matrix, known=truth.known)
    return Summary(
        truth,
        curve,
        weighted,
        micro=micro_curve(matrix, truth.matrix, pairs=truth.pairs),
        reliability=reliability(matrix, truth.matrix),
        auc=ranking.auc,
        average_precision=ranking.average_precision,
        sizes=ranking.members if sizes is None else sizes[truth.terms],
        coverage=float(np.mean(row_counts(matrix > 0) > 0)),
        brier=brier_score(matrix, truth.matrix, pairs=truth.pairs),
        rounds=rounds,
    )
