"""The ensemble's first level: every component's held-out view of a protein and a term."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, reciprocal, scale_columns
from guiltby.core.study import Study
from guiltby.evidence.kernels import HOMOLOGY, Kernel, homologues, kernels, links
from guiltby.methods.ensemble.background import Background
from guiltby.methods.ensemble.global_ridge import GlobalRidge
from guiltby.methods.ensemble.local_ridge import LocalRidge, Mixture
from guiltby.methods.ensemble.species import SpeciesPriors
from guiltby.methods.ensemble.tallies import Tally
from guiltby.methods.own_terms import UNREVIEWED

LOCAL, GLOBAL, SUGGESTED = "local ridge", "global ridge", f"{UNREVIEWED}: outright"


@dataclass(frozen=True)
class Components:
    study: Study
    kernels: tuple[Kernel, ...]
    local: LocalRidge
    trend: GlobalRidge
    tallies: tuple[Tally, ...]
    species: SpeciesPriors | None

    @classmethod
    def build(cls, study: Study, mixture: Mixture, proteins: Indices, neighbours: int) -> Self:
        """Components that can score `proteins`."""
        labels, found = study.labels, kernels(study.evidence)
        return cls(
            study,
            found,
            LocalRidge.solve(found, mixture, labels, proteins, neighbours),
            GlobalRidge.fit([kernel for kernel in found if not kernel.is_sparse], labels),
            _tallies(study),
            SpeciesPriors.of(study.evidence, labels),
        )

    @property
    def labels(self) -> Labels:
        return self.study.labels

    @cached_property
    def parents(self) -> Sparse:
        """Terms by terms: the nearest terms above each, among those that are predicted."""
        return self.study.ontology.links_among(self.labels.terms)

    def departures(self, proteins: Indices, background: Background) -> dict[str, Floats]:
        """The components that score every term, each as a block of proteins by terms."""
        blocks = {LOCAL: self.local.departures(proteins), GLOBAL: self.trend.departures(proteins)}
        for tally in background.tallies:
            heard = (tally.strength(proteins) > 0)[:, None]
            blocks[tally.source] = tally.everywhere(proteins) - heard * self.labels.prior
        for each in self.study.evidence.opinions:
            said = each.probabilities[proteins][:, self.labels.terms].toarray()
            blocks[each.name] = said - said.any(axis=1, keepdims=True) * self.labels.prior
        if background.suggested is not None:
            blocks[SUGGESTED] = background.suggested[proteins].toarray()
        return blocks

    def parts(self, proteins: Indices, terms: Indices) -> dict[str, dict[str, Floats]]:
        """For some pairs: the departures that mix several sources, each split by source."""
        local, trend = self.local.parts(proteins, terms), self.trend.parts(proteins, terms)
        return {
            LOCAL: {k.source: part for k, part in zip(self.kernels, local, strict=True)},
            GLOBAL: {k.source: part for k, part in zip(self.trend.kernels, trend, strict=True)},
        }


def _tallies(study: Study) -> tuple[Tally, ...]:
    evidence, labels = study.evidence, study.labels
    # A partner with many partners says less about each.
    tallies = [
        Tally.of_partners(name, scale_columns(each, reciprocal(np.sqrt(each.sum(axis=0)))), labels)
        for name, each in links(evidence).items()
    ]
    tallies += [Tally.of_groups(each.name, each.members, labels) for each in evidence.groups]
    if hits := homologues(evidence):
        bits, identity = hits
        tallies.append(Tally.of_partners(HOMOLOGY, bits, labels))
        tallies.append(Tally.of_partners(HOMOLOGY, (identity.power(2) * bits).power(1.5), labels))
        tallies.append(Tally.of_partners(HOMOLOGY, identity, labels))
    return tuple(tallies)
