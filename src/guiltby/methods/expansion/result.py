"""The outcome of `expand`: every protein in order, with its reasons."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from guiltby.core.annotations import CURATED, Annotations
from guiltby.core.arrays import Floats, Indices, Mask, Names, mask_of
from guiltby.core.ontology import Ontology
from guiltby.core.study import Study
from guiltby.core.trails import SIMILAR, Trail
from guiltby.methods.expansion.ranking import Ranking
from guiltby.methods.needs import Need
from guiltby.methods.reasons import short_reasons, trails_of

NO_EVIDENCE = "no evidence"
LOWEST_EXPLAINED = 0.25


@dataclass(frozen=True, eq=False)
class Expansion:
    about: Mapping[str, Any]
    """What went in."""
    study: Study
    """Its only term is the list."""
    listed: Mask
    ranking: Ranking
    trails: tuple[Trail, ...]

    @classmethod
    def of(cls, study: Study, genes: Indices, seed: int, about: Mapping[str, Any]) -> Self:
        the_list = Ontology.from_links(["list"])
        stated = Annotations.plain(study.proteins, the_list, genes, np.zeros_like(genes))
        study = replace(study, annotations=stated, codes=CURATED, aspect=None, wanted=None)
        ranking = Ranking.of(study.evidence, genes[study.evidence.covered[genes]], seed)
        trails = trails_of(study, tuple(Need), np.arange(len(study)))
        closest = Trail(SIMILAR, SIMILAR, ranking.closest)
        return cls(about, study, mask_of(genes, len(study)), ranking, (*trails, closest))

    @cached_property
    def judged(self) -> Mask:
        """The proteins with some evidence. Only they have a score."""
        return self.study.evidence.covered

    @cached_property
    def order(self) -> Indices:
        """Those proteins, best first."""
        return np.flatnonzero(self.judged)[
            np.argsort(-self.ranking.score[self.judged], stable=True)
        ]

    def ranks(self, score: Floats) -> Indices:
        """For each protein, one more than the proteins off the list that score higher."""
        return 1 + np.searchsorted(np.sort(-score[self.judged & ~self.listed]), -score)

    @cached_property
    def reasons(self) -> Names:
        """For each protein that is more like the list than usual, its main sources in words."""
        reasons = np.where(self.judged, "", NO_EVIDENCE).astype(object)
        proteins = np.flatnonzero(self.judged & (self.ranking.score >= LOWEST_EXPLAINED))
        parts = {source: part[proteins] for source, part in self.ranking.parts.items()}
        reasons[proteins] = short_reasons(
            self.study, self.trails, parts, proteins, np.zeros_like(proteins)
        )
        return reasons

    @cached_property
    def record(self) -> dict[str, Any]:
        """What `run.json` holds."""
        members, others = self.listed & self.judged, int((self.judged & ~self.listed).sum())

        def recovery(score: Floats) -> dict[str, float]:
            # Between the best and the worst place among its ties.
            ranks = (self.ranks(score) + others + 2 - self.ranks(-score))[members] / 2
            return {
                "auc": 1 - float(ranks.mean() - 1) / others,
                "median_rank": float(np.median(ranks)),
            }

        return {
            **self.about,
            "counts": {
                "proteins": len(self.study),
                "listed": int(self.listed.sum()),
                "members": int(members.sum()),
                "candidates": others,
                "without_evidence": int((~self.judged).sum()),
            },
            "folds": self.ranking.folds,
            "coherence": asdict(self.ranking.coherence),
            "recovery": recovery(self.ranking.score),
            "recovery_by_degree": recovery(self.ranking.degree),
        }

    def to_frame(self) -> pl.DataFrame:
        """The table of `ranking.tsv`. Proteins without evidence come last, without figures."""
        study, ranking = self.study, self.ranking
        table = pl.DataFrame(
            {
                "rank": self.ranks(ranking.score),
                "protein": study.proteins.tolist(),
                "symbol": study.display_names.tolist(),
                "listed": np.where(self.listed, "yes", "no"),
                "score": ranking.score.astype(float).round(3),
                "probability": ranking.probability.astype(float).round(5),
                "evidence": self.reasons.tolist(),
            }
        )
        figures = pl.when(pl.Series(self.judged)).then(pl.col("rank", "score", "probability"))
        return table.with_columns(figures)[np.r_[self.order, np.flatnonzero(~self.judged)]]
