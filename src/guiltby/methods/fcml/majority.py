"""Majority vote (Schwikowski et al. 2000)."""

from dataclasses import dataclass
from typing import Any

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices
from guiltby.core.study import Study
from guiltby.methods.fcml.wiring import Wiring
from guiltby.methods.network_options import NetworkOptions
from guiltby.methods.parameters import parameter
from guiltby.methods.protocol import Calls
from guiltby.methods.selection import best_terms


@dataclass(frozen=True, kw_only=True)
class Majority(NetworkOptions):
    """Add up the weights of the neighbours that have each term."""

    calls: int = parameter(3, "Terms called for each protein.", low=1)

    def fit(self, study: Study) -> "MajorityModel":
        model = MajorityModel if self.augment else SelfFreeMajority
        return model(self.wiring(study), study.labels, self.calls)


@dataclass(frozen=True)
class MajorityModel:
    wiring: Wiring
    labels: Labels
    calls: int

    def score(self, proteins: Indices) -> Floats:
        return self.wiring.votes(proteins, self.labels)

    def decide(self, proteins: Indices) -> Calls:
        return Calls(best_terms(self.score(proteins), self.labels, self.calls))

    def describe(self) -> dict[str, Any]:
        return self.wiring.describe()


class SelfFreeMajority(MajorityModel):
    """On a network that owes nothing to the labels."""

    def held_out(self, proteins: Indices) -> Floats:
        return self.score(proteins)
