"""A fitted BMRF."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Mask
from guiltby.methods.bmrf.calls import calibrated
from guiltby.methods.protocol import Calls


@dataclass(frozen=True)
class BmrfModel:
    labels: Labels
    columns: Indices
    """The fitted terms, among `labels.terms`."""
    log_odds: Floats
    """Fitted terms by proteins."""
    rules: Floats
    """Fitted terms by cut-off, precision and recall."""
    isolated: Mask
    calibrate: bool
    lift: Callable[[Floats], Floats] | None
    facts: dict[str, Any]

    def posterior(self, proteins: Indices) -> Floats:
        block = np.tile(self.labels.prior.astype(float), (len(proteins), 1))
        block[:, self.columns] = expit(self.log_odds[:, proteins].T, dtype=float)
        return block

    def score(self, proteins: Indices) -> Floats:
        block = self.posterior(proteins)
        if self.calibrate:
            block = calibrated(block, self.labels.prior)
        return self.lift(block) if self.lift else block

    def decide(self, proteins: Indices) -> Calls:
        """Calls for unknown proteins, each with its term's precision and recall on known ones."""
        called = np.zeros((len(proteins), len(self.labels.terms)), bool)
        called[:, self.columns] = (self.log_odds[:, proteins] >= self.rules[:, :1]).T
        precision, recall = np.zeros((2, len(self.labels.terms)))
        precision[self.columns], recall[self.columns] = self.rules[:, 1:].T
        details = {
            "precision": precision,
            "recall": recall,
            "calibrated": calibrated(self.posterior(proteins), self.labels.prior),
            "isolated": self.isolated[proteins, None],
        }
        return Calls(called & ~self.labels.known[proteins, None], details)

    def describe(self) -> dict[str, Any]:
        return self.facts | {"proteins without links": int(self.isolated.sum())}
