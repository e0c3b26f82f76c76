"""Nearest neighbours with label similarity (Pandey, Myers and Kumar 2009)."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Mask, Names, Sparse, blocks, mask_of
from guiltby.core.study import Study
from guiltby.methods.label_knn.filtering import SLACK, choose_thresholds
from guiltby.methods.label_knn.knn import OntologyKnn
from guiltby.methods.label_knn.semantic import lin
from guiltby.methods.parameters import parameter
from guiltby.methods.solvers import in_columns, product


@dataclass(frozen=True, kw_only=True)
class LabelKnn(OntologyKnn):
    """Nearest neighbours whose terms also vote for similar terms, by Lin similarity."""

    threshold: float | None = parameter(
        None, "The least similarity that votes; by default chosen for each term.", low=0, high=1
    )
    holdout: float = parameter(
        0.0, "Choose on this share of the proteins, not by leave-one-out.", low=0, high=0.9
    )
    rounds: int = parameter(10, "With holdout: random splits to average.", low=1)
    seed: int = 0

    def fit_similar(self, study: Study, sources: Labels) -> "LabelKnnModel":
        labels = study.labels
        similar = lin(study.ontology, study.curated, sources.terms, labels.terms)
        neighbours, thresholds = [], []
        for voters, judges in self._splits(labels.known):
            neighbours.append(self.neighbours(study, voters))
            if self.threshold is None:
                votes = neighbours[-1][judges] @ sources.matrix
                thresholds.append(choose_thresholds(votes, similar, labels.matrix[judges]))
            else:
                thresholds.append(np.full(len(labels.terms), self.threshold))
        ids = study.ontology.ids
        return LabelKnnModel(ids, sources, labels, similar, neighbours, np.array(thresholds))

    def _splits(self, known: Mask) -> list[tuple[Mask, Indices]]:
        """Who votes, and on whom the thresholds are chosen."""
        proteins, rng = np.flatnonzero(known), np.random.default_rng(self.seed)
        if not self.holdout:
            return [(known, proteins)]
        count = max(1, round(self.holdout * len(proteins)))
        drawn = [rng.choice(proteins, count, replace=False) for _ in range(self.rounds)]
        return [(known & ~mask_of(judges, len(known)), judges) for judges in drawn]


@dataclass(frozen=True, eq=False)
class LabelKnnModel:
    ids: Names
    """The ontology's."""
    sources: Labels
    labels: Labels
    similar: Floats
    """`sources.terms` by `labels.terms`, unfiltered."""
    neighbours: list[Sparse]
    """For each round, proteins by voters."""
    thresholds: Floats
    """Rounds by `labels.terms`. Leave-one-out is one round."""

    def score(self, proteins: Indices) -> Floats:
        total = np.zeros((len(self.labels.terms), len(proteins)), np.float32)
        for neighbours, thresholds in zip(self.neighbours, self.thresholds, strict=True):
            job = partial(self._spread, neighbours[proteins] @ self.sources.matrix, thresholds)
            total += in_columns(job, np.arange(len(self.labels.terms)))
        return total.T / len(self.neighbours)

    def unit(self) -> Floats:
        """A term's scale jumps with its threshold, so give it that of its 0/1 labels."""
        return self._unit

    @cached_property
    def _unit(self) -> Floats:
        pieces = blocks(np.flatnonzero(self.labels.known), len(self.labels.terms))
        squares = sum(np.square(self.score(piece)).sum(axis=0) for piece in pieces)
        return np.sqrt(np.where(squares, squares / self.labels.sizes, 1))

    def _spread(self, votes: Sparse, thresholds: Floats, columns: Indices) -> Floats:
        return product(votes, self._filtered(thresholds, columns)).T

    def _filtered(self, thresholds: Floats, columns: Indices) -> Floats:
        similar = self.similar[:, columns]
        own = self.sources.terms[:, None] == self.labels.terms[columns]
        return similar * ((similar >= thresholds[columns] - SLACK) | own)

    def _feeders(self, column: int, count: int) -> list[str]:
        """The most similar of the other terms that vote for a column in any round."""
        weights = self._filtered(self.thresholds.min(axis=0), np.array([column]))[:, 0]
        others = np.flatnonzero((weights > 0) & (self.sources.terms != self.labels.terms[column]))
        others = others[np.argsort(-weights[others], kind="stable")[:count]]
        return list(self.ids[self.sources.terms[others]])

    def describe(self) -> dict[str, Any]:
        """For each term that others feed: its threshold and the three most similar of them."""
        lowest = self.thresholds.min(axis=0).tolist()
        return {
            "fed_terms": {
                term: {"threshold": lowest[column], "by": feeders}
                for column, term in enumerate(self.ids[self.labels.terms])
                if (feeders := self._feeders(column, 3))
            }
        }
