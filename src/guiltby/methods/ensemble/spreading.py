"""Pass a model's confident predictions on to their neighbours, in an organism without labels.

How far to trust each network is learnt without labels too: it is how well a confident protein's
neighbours foretell that protein's own predictions.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from guiltby.core.arrays import (
    Floats,
    Indices,
    Sparse,
    blocks,
    placed_at,
    reciprocal,
    row_of_each_entry,
    scale_columns,
    scale_rows,
)
from guiltby.core.evidence import Network
from guiltby.evidence.networks import degree_normalized
from guiltby.methods.calibration import nonnegative_solution
from guiltby.methods.ensemble.adjusted import Adjusted
from guiltby.methods.predictor import Predictor
from guiltby.methods.protocol import Shares

CONFIDENT = 0.2
"""The least gain of a protein's best prediction over that term's frequency."""
LOWEST, MOST_CHECKED = 0.02, 1000


@dataclass(frozen=True, eq=False)
class Spreading(Adjusted):
    predicted: Sparse
    """All proteins by terms, from sequence alone."""
    typical: Floats
    """The mean of the confident proteins' predictions."""
    doubt: Floats
    """How much room each protein's own predictions leave."""
    voters: Mapping[str, Sparse]
    slopes: Mapping[str, float]

    @classmethod
    def over(cls, networks: Sequence[Network], predictor: Predictor) -> Self:
        study, labels = predictor.study, predictor.study.labels
        assert study.evidence.sequences is not None
        seen = np.flatnonzero(study.evidence.sequences != "")
        seen = seen[seen >= study.evidence.established]
        predicted = placed_at(
            predictor.scores(seen, LOWEST).matrix[:, labels.terms], seen, len(study)
        )
        confidence = np.zeros(len(study), np.float32)
        gain = predicted.data - labels.prior[predicted.indices]
        np.maximum.at(confidence, row_of_each_entry(predicted), gain)
        weight = np.where(confidence >= CONFIDENT, confidence, 0)
        typical = weight @ predicted * reciprocal(weight.sum())
        voters = {each.name: _voters(each.weights, weight) for each in networks}
        unfitted = cls(predictor.model, predicted, typical, 1 - confidence, voters, {})
        return replace(unfitted, slopes=unfitted._slopes(np.flatnonzero(weight)))

    def score(self, proteins: Indices) -> Floats:
        own = self.inner.score(proteins)
        return np.clip(sum(self._added(proteins).values(), own), own / 4, 1)

    def shares(self, proteins: Indices, terms: Indices) -> Shares:
        own = self.inner.shares(proteins, terms)
        added = {source: np.zeros(len(proteins), np.float32) for source in self.slopes}
        for piece in blocks(np.unique(proteins), len(self.typical)):
            pairs = slice(*np.searchsorted(proteins, [piece[0], piece[-1] + 1]))
            for source, block in self._added(piece).items():
                added[source][pairs] = block[np.searchsorted(piece, proteins[pairs]), terms[pairs]]
        for source, share in own.by_source.items():
            added[source] = added.get(source, 0) + share
        return Shares(own.baseline, added)

    def describe(self) -> dict[str, Any]:
        return self.inner.describe() | {
            "spreading": {s: round(v, 4) for s, v in self.slopes.items()}
        }

    def _departure(self, source: str, proteins: Indices) -> Floats:
        voters = self.voters[source][proteins]
        return (voters @ self.predicted).toarray() - voters.sum(axis=1)[:, None] * self.typical

    def _added(self, proteins: Indices) -> dict[str, Floats]:
        doubt = self.doubt[proteins, None]
        return {s: slope * doubt * self._departure(s, proteins) for s, slope in self.slopes.items()}

    def _slopes(self, confident: Indices) -> dict[str, float]:
        gram, target = np.eye(len(self.voters)), np.zeros(len(self.voters))
        for piece in blocks(confident[:: len(confident) // MOST_CHECKED + 1], len(self.typical)):
            design = np.array([self._departure(source, piece).ravel() for source in self.voters])
            gram += design @ design.T
            target += design @ (self.predicted[piece].toarray() - self.typical).ravel()
        fitted = nonnegative_solution(gram, target)
        return dict(zip(self.voters, fitted.tolist(), strict=True))


def _voters(links: Sparse, weight: Floats) -> Sparse:
    """Rows add up to less than one, and to much less where few neighbours are confident."""
    voters = scale_columns(degree_normalized(links), weight)
    voters.eliminate_zeros()
    one_more = voters.data.mean() if voters.nnz else 1
    return scale_rows(voters, 1 / (voters.sum(axis=1) + one_more))
