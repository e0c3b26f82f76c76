"""One method's accuracy on one group of targets, over all folds and repeats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Mask
from guiltby.measures.bootstrap import Difference, interval, paired_difference
from guiltby.measures.pairs import quotient
from guiltby.measures.pooled import Reliability
from guiltby.measures.summary import Summary, summarize
from guiltby.measures.truth import Truth
from guiltby.protocols.cost import Cost
from guiltby.protocols.scoring import Answers
from guiltby.protocols.split import Targets

PER_TERM = ("auc", "average_precision")


@dataclass(frozen=True, eq=False)
class Fold:
    repeat: int
    targets: Targets
    answers: Answers


@dataclass(frozen=True, eq=False)
class Yardstick:
    """How to measure. The arrays have a value for every term, taken from training labels."""

    information: Floats
    sizes: Indices
    raw: bool = False
    bootstrap: int = 1000
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Outcome:
    method: str
    aspect: str
    group: str
    figures: dict[str, float]
    """Means over the repeats. What is undefined is NaN."""
    rounds: dict[str, Floats]
    """Bootstrap values, drawn alike for every method: of terms for `PER_TERM`, else of proteins."""
    by_size: dict[str, dict[str, float]]
    terms: Indices
    """Those that a target has. The next three have a value for each."""
    sizes: Indices
    auc: Floats
    average_precision: Floats
    precision: Floats
    """This and the rest are of the first repeat."""
    recall: Floats
    reliability: Reliability
    example: tuple[Floats, Mask]
    """The scores and truth of one term."""
    cost: Cost | None = None
    """Of the whole aspect: all folds and groups. Outside scores have none."""

    def interval(self, measure: str) -> tuple[float, float]:
        return interval(self.rounds[measure]) if measure in self.rounds else (np.nan, np.nan)

    def against(self, other: "Outcome", measure: str) -> Difference:
        """The paired difference from another method on the same targets."""
        observed = self.figures[measure] - other.figures[measure]
        if measure not in self.rounds:
            return Difference(observed, np.nan, np.nan, np.nan)
        return paired_difference(observed, self.rounds[measure], other.rounds[measure])


def outcome_of(method: str, folds: Sequence[Fold], example: int, yardstick: Yardstick) -> Outcome:
    """Proteins are pooled within a repeat, but terms are ranked within a fold.

    A term is rarer in training just where it is commoner in the test fold, so pooling would
    rank its members below the others for no fault of the method's.
    """
    per_term: dict[str, Any] = {
        name: _defined_mean(np.array([getattr(fold.answers, name) for fold in folds]))
        for name in PER_TERM
    }
    repeats = [list(group) for _, group in groupby(folds, lambda fold: fold.repeat)]
    summaries = [replace(_summary(repeat, yardstick), **per_term) for repeat in repeats]
    first, each = summaries[0], [summary.figures() for summary in summaries]
    figures = {name: _defined_mean(np.array([f[name] for f in each])).item() for name in each[0]}
    figures["fmax_sd"] = np.std([f["fmax"] for f in each], ddof=1).item() if each[1:] else np.nan
    rounds = {name: np.mean([s.rounds[name] for s in summaries], axis=0) for name in first.rounds}
    if yardstick.raw:
        figures = {name: figures[name] if name in PER_TERM else np.nan for name in figures}
    figures |= {name: each[0][name] for name in ("proteins", "terms")}
    for name, values in per_term.items():
        if yardstick.bootstrap and len(defined := values[~np.isnan(values)]):
            rng = np.random.default_rng(yardstick.seed)
            draws = (rng.choice(defined, len(defined)) for _ in range(yardstick.bootstrap))
            rounds[name] = np.array([draw.mean() for draw in draws])
    held, column = ~np.isnan(first.average_precision), np.searchsorted(first.truth.terms, example)
    members = [fold.targets.truth.matrix[:, [column]].toarray().ravel() > 0 for fold in repeats[0]]
    return Outcome(
        method,
        folds[0].targets.aspect,
        folds[0].targets.group,
        figures,
        rounds,
        first.by_size(),
        terms=first.truth.terms[held],
        sizes=first.sizes[held],
        auc=first.auc[held],
        average_precision=first.average_precision[held],
        precision=first.curve.precision,
        recall=first.curve.recall,
        reliability=first.reliability,
        example=(np.concatenate([f.answers.example for f in repeats[0]]), np.concatenate(members)),
    )


def _defined_mean(rows: Floats) -> Floats:
    return quotient(np.nansum(rows, axis=0), np.sum(~np.isnan(rows), axis=0))


def _summary(folds: Sequence[Fold], yardstick: Yardstick) -> Summary:
    # In the proteins' own order, so that the rounds of different repeats are paired too.
    order = np.argsort(np.concatenate([fold.targets.proteins for fold in folds]))
    truths = [fold.targets.truth for fold in folds]
    known = [truth.known for truth in truths if truth.known is not None]
    truth = Truth(
        np.concatenate([truth.proteins for truth in truths])[order],
        truths[0].terms,
        sparse.vstack([truth.matrix for truth in truths], format="csr")[order],
        sparse.vstack(known, format="csr")[order] if known else None,
    )
    return summarize(
        sparse.vstack([fold.answers.scores for fold in folds], format="csr")[order],
        truth,
        information=yardstick.information,
        sizes=yardstick.sizes,
        bootstrap=0 if yardstick.raw else yardstick.bootstrap,
        seed=yardstick.seed,
    )
