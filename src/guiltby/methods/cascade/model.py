"""A row of stages, of which the first that can answer for a protein does so alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Names, as_names, reciprocal
from guiltby.measures.papers import label_order
from guiltby.methods.protocol import Calls
from guiltby.methods.votes import Votes

NO_STAGE = "none"


class Stage(Protocol):
    def strength(self, proteins: Indices) -> Floats:
        """Positive for the proteins that have an annotated voter."""

    def tally(self, proteins: Indices) -> tuple[Floats, Floats]:
        """Each term's votes, and the weight of those who voted, for proteins that have voters."""


class LinkVotes(Votes):
    def tally(self, proteins: Indices) -> tuple[Floats, Floats]:
        return self.score(proteins), self.strength(proteins)


@dataclass(frozen=True)
class CascadeModel:
    labels: Labels
    stages: Mapping[str, Stage]
    share: bool
    orders: int

    def stage(self, proteins: Indices) -> Names:
        """The name of the stage that answers for each protein, or "none"."""
        able = [stage.strength(proteins) > 0 for stage in self.stages.values()]
        first = np.argmax([*able, np.ones(len(proteins), bool)], axis=0)
        return as_names([*self.stages, NO_STAGE])[first]

    def score(self, proteins: Indices) -> Floats:
        scores = np.zeros((len(proteins), len(self.labels.terms)), np.float32)
        answering = self.stage(proteins)
        for name, stage in self.stages.items():
            if len(rows := np.flatnonzero(answering == name)):
                votes, weight = stage.tally(proteins[rows])
                scores[rows] = votes * reciprocal(weight)[:, None] if self.share else votes
        return scores

    def decide(self, proteins: Indices) -> Calls:
        """Each protein's first few terms, with their order. A term without a vote is no call."""
        scores = self.score(proteins)
        order = np.empty(scores.shape, np.int32)
        places = np.arange(1, scores.shape[1] + 1)
        np.put_along_axis(order, label_order(scores, self.labels.sizes), places, axis=1)
        details = {"order": order, "stage": self.stage(proteins)[:, None]}
        return Calls((order <= self.orders) & (scores > 0), details)

    def describe(self) -> dict[str, Any]:
        answering = self.stage(np.flatnonzero(~self.labels.known))
        counts = {name: int((answering == name).sum()) for name in [*self.stages, NO_STAGE]}
        return {"unannotated_by_stage": counts}


class SelfFreeModel(CascadeModel):
    """A cascade in which no protein's labels shaped who votes, or with what weight."""

    def held_out(self, proteins: Indices) -> Floats:
        return self.score(proteins)
