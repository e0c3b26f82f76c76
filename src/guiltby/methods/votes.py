"""The simplest model: add up the labels of weighted neighbours."""

from dataclasses import dataclass

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, reciprocal


@dataclass(frozen=True)
class Votes:
    weights: Sparse
    """Proteins by voters, with nothing on the diagonal."""
    labels: Labels
    share: bool = False
    """Divide by the weight of all annotated voters, which puts scores in [0, 1]."""

    def strength(self, proteins: Indices) -> Floats:
        """The weight of each protein's annotated voters."""
        return self.weights[proteins] @ self.labels.known.astype(self.weights.dtype)

    def score(self, proteins: Indices) -> Floats:
        votes = (self.weights[proteins] @ self.labels.matrix).toarray()
        return votes * reciprocal(self.strength(proteins))[:, None] if self.share else votes

    def held_out(self, proteins: Indices) -> Floats:
        # No protein votes for itself.
        return self.score(proteins)
