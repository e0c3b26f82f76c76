"""The three stages, each of which is also a method by itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import binary, scale_rows
from guiltby.core.errors import GuiltbyError
from guiltby.core.study import Study
from guiltby.evidence.homology import homology
from guiltby.evidence.redundancy import representatives
from guiltby.methods.cascade.composition import CompositionVotes, directions
from guiltby.methods.cascade.model import CascadeModel, LinkVotes, SelfFreeModel, Stage
from guiltby.methods.network_options import LinkOptions
from guiltby.methods.parameters import parameter


@dataclass(frozen=True, kw_only=True)
class Staged(ABC):
    """What the stages and their cascade have in common."""

    share: bool = parameter(True, "Divide the votes by the voters' weight (paper: false).")
    orders: int = parameter(3, "Ranked terms that are called for each protein.", low=1)
    identity: float | None = parameter(
        None, "Of sequences this identical, only the longest votes (paper: 0.7).", low=0, high=1
    )

    @abstractmethod
    def stages(self, study: Study, voters: Labels) -> dict[str, Stage]:
        """By name, in the order in which they are asked."""

    @property
    def self_free(self) -> bool:
        # Which sequences stand for a cluster depends on which are annotated.
        return self.identity is None

    def fit(self, study: Study) -> CascadeModel:
        voters = study.labels if self.identity is None else _nonredundant(study, self.identity)
        model = SelfFreeModel if self.self_free else CascadeModel
        return model(study.labels, self.stages(study, voters), self.share, self.orders)


@dataclass(frozen=True, kw_only=True)
class Homology(Staged):
    """Let annotated homologues vote, weighted by bit score."""

    evalue: float = parameter(1e-3, "Highest E-value of a hit that votes.", low=0)

    def stages(self, study: Study, voters: Labels) -> dict[str, Stage]:
        hits = homology(study.evidence)
        # Hits that were given without E-values all count.
        return {"homology": LinkVotes(hits.where(~(hits.evalue > self.evalue)).matrix(), voters)}


@dataclass(frozen=True, kw_only=True)
class Interaction(LinkOptions, Staged):
    """Let annotated partners vote, weighted by the strength of the interaction."""

    @property
    def self_free(self) -> bool:
        return super().self_free and not self.augment

    def stages(self, study: Study, voters: Labels) -> dict[str, Stage]:
        return {"interaction": LinkVotes(self.network(study), voters)}


@dataclass(frozen=True, kw_only=True)
class Pseaac(Staged):
    """Let proteins of similar pseudo amino acid composition vote, weighted by cosine."""

    neighbours: int | None = parameter(20, "Proteins that vote; none for all (the paper).", low=1)
    lags: int = parameter(
        50, "Longest distance of a residue correlation (lambda).", low=0, high=1000
    )
    weight: float = parameter(0.15, "Weight of the correlations (w).", low=0, high=1000)

    def stages(self, study: Study, voters: Labels) -> dict[str, Stage]:
        vectors = directions(study.evidence, self.lags, self.weight)
        return {"pseaac": CompositionVotes(vectors, voters, self.neighbours)}


def _nonredundant(study: Study, identity: float) -> Labels:
    """The labels of the annotated proteins that stand for a cluster; the others become unknown."""
    labels, sequences = study.labels, study.evidence.sequences
    if sequences is None:
        raise GuiltbyError("redundancy reduction (identity) needs --sequences")
    hits = homology(study.evidence)
    leader = representatives(sequences, hits, identity=identity, among=labels.known)
    keep = labels.known & (leader == np.arange(len(study)))
    return Labels(binary(scale_rows(labels.matrix, keep)), labels.terms, keep)
