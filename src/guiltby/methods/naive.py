"""The baseline that ignores all evidence."""

from dataclasses import dataclass

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices
from guiltby.core.study import Study


@dataclass(frozen=True)
class Naive:
    """Give every protein each term's frequency."""

    def fit(self, study: Study) -> "NaiveModel":
        return NaiveModel(study.labels)


@dataclass(frozen=True)
class NaiveModel:
    labels: Labels

    def score(self, proteins: Indices) -> Floats:
        return np.tile(self.labels.prior, (len(proteins), 1))
