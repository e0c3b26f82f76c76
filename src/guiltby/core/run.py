"""The outcome of `predict` or `annotate`: all that is needed to show, explain and export it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from guiltby.core.arrays import Floats, Indices, Names, Sparse
from guiltby.core.scores import Scores
from guiltby.core.study import Study
from guiltby.core.trails import Trail

if TYPE_CHECKING:
    import polars as pl

LOWEST_KEPT = 0.01
"""A run keeps no probability below this, although its scores file may."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each most specific call, the most informative first."""

    protein: Indices
    term: Indices
    probability: Floats
    knowledge: Names
    """none, partial or electronic."""
    evidence: Names
    """The main reasons, in a few words."""
    baseline: Floats
    """The probability without any evidence. With the shares, it adds up to `probability`."""
    shares: Mapping[str, Floats]
    """By source: what it adds to each probability, or takes from it."""

    def __len__(self) -> int:
        return len(self.protein)


@dataclass(frozen=True, eq=False)
class Run:
    record: Mapping[str, Any]
    """What `run.json` holds."""
    study: Study
    """Proteins, names and annotations. A reopened run has `trails` in place of the evidence."""
    targets: Indices
    probabilities: Sparse
    """All proteins by all terms: the targets' new pairs, from `LOWEST_KEPT` up."""
    prior: Floats
    """Each term's share of the annotated proteins; 0 for one that was not predicted."""
    cutoffs: Mapping[str, Floats]
    """By aspect: each protein's recommended cut-off, which is infinite if it has no evidence."""
    predictions: Predictions
    trails: tuple[Trail, ...]

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.study.proteins, self.study.ontology, self.probabilities)

    def to_frame(self) -> "pl.DataFrame":
        """The table of `predictions.tsv`. Call `.to_pandas()` on it for pandas."""
        import polars as pl

        study, ontology, found = self.study, self.study.ontology, self.predictions
        columns = {
            "protein": study.proteins[found.protein],
            "symbol": study.display_names[found.protein],
            "aspect": ontology.aspects[found.term],
            "term": ontology.ids[found.term],
            "name": ontology.names[found.term],
            "probability": found.probability.astype(float).round(4),
            "prior": self.prior[found.term].astype(float).round(4),
            "knowledge": found.knowledge,
            "evidence": found.evidence,
        }
        return pl.DataFrame(
            pl.Series(name, each.tolist(), pl.String if each.dtype == np.object_ else pl.Float64)
            for name, each in columns.items()
        )
