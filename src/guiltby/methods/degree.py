"""The baseline that knows how many links a protein has, but not to whom."""

from dataclasses import dataclass

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices
from guiltby.core.study import Study
from guiltby.evidence.networks import merged_network


@dataclass(frozen=True)
class Degree:
    """Rank proteins by their weighted degree, the same for every term.

    Hubs have many functions, so this alone gives a high AUC per term (Gillis and Pavlidis 2011).
    A term's frequency scales its scores, which leaves that ranking as it is.
    """

    def fit(self, study: Study) -> "DegreeModel":
        degree = merged_network(study.evidence).sum(axis=1, dtype=np.float64)
        rank = np.searchsorted(np.sort(degree), degree, side="right") / len(degree)
        return DegreeModel(rank.astype(np.float32), study.labels)


@dataclass(frozen=True)
class DegreeModel:
    rank: Floats
    """The share of proteins whose degree is no higher."""
    labels: Labels

    def score(self, proteins: Indices) -> Floats:
        return np.outer(self.rank[proteins], self.labels.prior)
