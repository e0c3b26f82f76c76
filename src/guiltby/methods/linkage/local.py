"""Local prediction: a noisy-OR over a protein's annotated partners."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse
from guiltby.core.evidence import Evidence, Network
from guiltby.core.study import Study
from guiltby.evidence.orthologs import conservation
from guiltby.methods.linkage.edges import (
    Edges,
    binary_edges,
    complex_edges,
    expression_edges,
    pooled_edges,
)
from guiltby.methods.linkage.levels import Similarity, term_levels
from guiltby.methods.linkage.links import Links, Pairs
from guiltby.methods.linkage.tables import EdgeTable, fit_tables
from guiltby.methods.network_options import LabelLinks
from guiltby.methods.parameters import parameter
from guiltby.methods.protocol import Calls


@dataclass(frozen=True, kw_only=True)
class LinkageLocal(LabelLinks):
    """Combine the chances that a protein shares a function with each annotated partner."""

    least_correlation: float = parameter(0.7, "Pearson r that links two genes.", low=0.01, high=1)
    bin_width: float = parameter(0.05, "Width of a bin of r.", low=0.001, high=1)
    weight_bins: int = parameter(5, "Bins of a weighted network (paper: 1).", low=1, high=100)
    pool: bool = parameter(False, "Make one source of all networks, and one of all complexes.")
    strata: bool = parameter(True, "Split edges by localization and by co-evolution, if given.")
    fewest_pairs: int = parameter(50, "Annotated pairs that a stratum needs.", low=1)
    proteomes: tuple[str, ...] = parameter(
        (), "Other species' FASTA files, to find orthologues in."
    )
    ortholog_evalue: float = parameter(1e-10, "Highest E-value of a reciprocal best hit.", low=0)
    same_species: bool = parameter(True, "Co-evolved proteins are conserved in the same species.")
    partners: int | None = parameter(None, "Most partners of a protein in one source.", low=1)
    largest_complex: int | None = parameter(None, "Leave out complexes of more proteins.", low=2)
    cutoff: float = parameter(0.5, "Reliability score that makes a call.", low=0, high=1)

    def fit(self, study: Study) -> "LocalModel":
        return self._fit_local(study)[0]

    def _fit_local(self, study: Study) -> tuple["LocalModel", list[Pairs]]:
        # Two proteins are as similar whichever terms are wanted.
        everything = study if study.wanted is None else replace(study, wanted=None)
        similarity = Similarity.of(everything.labels, study.ontology)
        background = similarity.background()
        tables: list[EdgeTable] = []
        sources = []
        for edges in self._edges(study.evidence, self.label_networks(study)):
            fitted, row = fit_tables(edges, similarity, background, self.fewest_pairs)
            sources.append((edges.first, edges.second, row + sum(len(t.bounds) for t in tables)))
            tables += fitted
        probability = np.vstack([table.probability for table in tables])
        labels = study.labels
        links = Links.towards(labels.known, sources, probability, self.partners)
        levels = term_levels(study.ontology)[labels.terms]
        return LocalModel(labels, levels, links, tuple(tables), background, self.cutoff), sources

    def _edges(self, evidence: Evidence, added: tuple[Network, ...]) -> list[Edges]:
        binary = [binary_edges(network, self.weight_bins) for network in evidence.networks + added]
        complexes = [
            complex_edges(groups, self.largest_complex)
            for groups in evidence.groups_of("complexes")
        ]
        contacts = binary + complexes
        if self.pool:
            contacts = pooled_edges(binary, len(evidence)) + pooled_edges(complexes, len(evidence))
        expression = [
            expression_edges(evidence, profiles, self.least_correlation, self.bin_width)
            for profiles in evidence.profiles_of("expression")
        ]
        if self.strata and (places := evidence.groups_of("localization")):
            compartments = sparse.hstack([groups.members for groups in places], format="csr")
            expression = [edges.by_compartment(compartments) for edges in expression]
        if self.strata and (self.proteomes or evidence.groups_of("orthologs")):
            species = conservation(evidence, tuple(self.proteomes), self.ortholog_evalue)
            contacts = [
                e.by_conservation(species, same_species=self.same_species) for e in contacts
            ]
        return contacts + expression


@dataclass(frozen=True)
class LocalModel:
    """Scores are -log(1 - G), which keep their order where the reliability score G rounds to 1."""

    labels: Labels
    levels: Indices
    """The level of each of `labels.terms`."""
    annotated: Links
    tables: tuple[EdgeTable, ...]
    background: Floats
    """P(S_k) of any two annotated proteins; a table's probability over it is the enrichment."""
    cutoff: float

    @cached_property
    def holders(self) -> dict[int, Sparse]:
        """For each level, proteins by the terms at that level."""
        return {int(k): self.labels.matrix[:, self.levels == k] for k in np.unique(self.levels)}

    def score_level(self, proteins: Indices, level: int) -> Floats:
        return (self.annotated.of(proteins).evidence(level) @ self.holders[level]).toarray()

    def score(self, proteins: Indices) -> Floats:
        by_term = np.empty((len(self.levels), len(proteins)), np.float32)
        for level in self.holders:
            by_term[self.levels == level] = self.score_level(proteins, level).T
        return by_term.T

    def unit(self) -> float:
        return float(self.labels.known.mean())

    def reliability(self, proteins: Indices) -> Floats:
        """The paper's score G, between 0 and 1."""
        return -np.expm1(-self.score(proteins))

    def decide(self, proteins: Indices) -> Calls:
        reliability = self.reliability(proteins)
        called = (reliability >= self.cutoff) & (reliability > 0)
        return Calls(called, {"reliability": reliability, "level": self.levels})

    def describe(self) -> dict[str, Any]:
        return {
            "background": self.background.round(6).tolist(),
            "tables": [table.describe() for table in self.tables],
        }
