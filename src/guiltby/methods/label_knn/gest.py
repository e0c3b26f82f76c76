"""GEST (Yu et al. 2005): a neighbour votes for each term with the nearest of its own."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, binary
from guiltby.core.study import Study
from guiltby.methods.label_knn.knn import OntologyKnn
from guiltby.methods.label_knn.semantic import path_similarity
from guiltby.methods.parameters import parameter
from guiltby.methods.solvers import in_columns


@dataclass(frozen=True, kw_only=True)
class Gest(OntologyKnn):
    """Nearest neighbours that vote for terms by their distance in the ontology."""

    measure: Literal["pk-ts", "sb-ts"] = parameter(
        "pk-ts", "pk-ts, or sb-ts (a stand-in): the same, but only along one line of descent."
    )

    def fit_similar(self, study: Study, sources: Labels) -> "GestModel":
        ancestors, targets = study.ontology.ancestors, study.labels.terms
        above = ancestors[sources.terms][:, sources.terms] - sparse.eye_array(len(sources.terms))
        # With its ancestors too, a term would reach its siblings through their parent.
        specific = binary(sources.matrix > sources.matrix @ above)
        used = np.unique(specific.indices)
        terms = sources.terms[used]
        similar = path_similarity(study.ontology, terms, targets)
        if self.measure == "sb-ts":
            related = ancestors[terms][:, targets] + ancestors[targets][:, terms].T
            cells = related.nonzero()
            along, similar[:] = similar[cells], 0
            similar[cells] = along
        return GestModel(self.neighbours(study, study.labels.known), specific[:, used], similar)


@dataclass(frozen=True)
class GestModel:
    neighbours: Sparse
    specific: Sparse
    """Proteins by the terms that are the most specific of some protein."""
    similar: Floats
    """Those terms by the terms to score."""

    def score(self, proteins: Indices) -> Floats:
        return in_columns(self._score, proteins)

    def _score(self, proteins: Indices) -> Floats:
        weights = self.neighbours[proteins]
        voters = np.unique(weights.indices)
        nearest = np.empty((len(voters), self.similar.shape[1]), np.float32)
        starts, terms = self.specific.indptr, self.specific.indices
        for row, voter in zip(nearest, voters, strict=True):
            self.similar[terms[starts[voter] : starts[voter + 1]]].max(axis=0, initial=0, out=row)
        return weights[:, voters] @ nearest

    def held_out(self, proteins: Indices) -> Floats:
        # No protein is its own neighbour, and distances in the ontology owe nothing to labels.
        return self.score(proteins)
