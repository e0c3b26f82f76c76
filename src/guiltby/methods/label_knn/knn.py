"""Weighted k nearest neighbours, on which the other methods here build."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Mask, Sparse
from guiltby.core.events import notify
from guiltby.core.study import Study
from guiltby.methods.label_knn.neighbours import Measure, similarity, suited_measure
from guiltby.methods.parameters import parameter
from guiltby.methods.protocol import Model
from guiltby.methods.votes import Votes

PUBLISHED_K = {"pearson": 20, "h-confidence": 5, "cosine": 10}


@dataclass(frozen=True, kw_only=True)
class Knn:
    """Add up the similarities of the nearest annotated proteins that have each term."""

    similarity: Measure = parameter(
        "auto", "pearson (for expression), h-confidence (for networks), or cosine (for the rest)."
    )
    k: int | None = parameter(None, "Neighbours; by default 20, 5 or 10, in that order.", low=1)
    profile_weight: float = parameter(
        1.0, "With cosine: the weight of expression and feature columns against links.", low=0
    )

    def fit(self, study: Study) -> Model:
        return Votes(self.neighbours(study, study.labels.known), study.labels)

    def neighbours(self, study: Study, voters: Mask) -> Sparse:
        """Proteins by proteins: the weights of the votes. An empty row means no evidence."""
        measure = suited_measure(study.evidence) if self.similarity == "auto" else self.similarity
        alike = similarity(study.evidence, measure, self.profile_weight)
        return alike.nearest(voters, self.k or PUBLISHED_K[measure])


@dataclass(frozen=True, kw_only=True)
class OntologyKnn(Knn, ABC):
    """What the methods share in which a neighbour also votes for terms near its own."""

    whole_ontology: bool = parameter(
        False, "When only some terms are wanted, let all the others vote too."
    )

    def fit(self, study: Study) -> Model:
        if study.ontology.kind == "flat":
            notify("flat labels have no similarity, so this is plain knn; give --ontology for more")
            return super().fit(study)
        everything = replace(study, wanted=None) if self.whole_ontology else study
        return self.fit_similar(study, everything.labels)

    @abstractmethod
    def fit_similar(self, study: Study, sources: Labels) -> Model:
        """`sources` are the terms that vote."""
