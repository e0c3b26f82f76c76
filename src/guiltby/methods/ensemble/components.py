"""The ensemble's first level: every component's held-out view of a protein and a term."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import (
    Floats,
    Indices,
    Mask,
    Sparse,
    kept,
    reciprocal,
    row_counts,
    row_of_each_entry,
    scale_columns,
)
from guiltby.core.evidence import Opinion
from guiltby.core.study import Study
from guiltby.evidence.kernels import (
    DIFFUSION,
    HOMOLOGY,
    SPECIES,
    Kernel,
    homologues,
    kernels,
    links,
    relatives,
)
from guiltby.methods.ensemble.background import Background
from guiltby.methods.ensemble.global_ridge import GlobalRidge
from guiltby.methods.ensemble.hearsay import hearsay
from guiltby.methods.ensemble.local_ridge import LocalRidge, Mixture
from guiltby.methods.ensemble.species import SpeciesPriors
from guiltby.methods.ensemble.tallies import Census, Tally
from guiltby.methods.own_terms import UNREVIEWED

LOCAL, LEAN, GLOBAL = "local ridge", "lean ridge", "global ridge"
SUGGESTED = f"{UNREVIEWED}: outright"
FEWEST_PRECEDENTS = 10


@dataclass(frozen=True)
class Components:
    study: Study
    kernels: tuple[Kernel, ...]
    local: LocalRidge
    trend: GlobalRidge
    tallies: tuple[Tally, ...]
    species: SpeciesPriors | None
    opinions: tuple[Opinion, ...]

    @classmethod
    def build(cls, study: Study, mixture: Mixture, proteins: Indices, neighbours: int) -> Self:
        """Components that can score `proteins`."""
        labels, found = study.labels, kernels(study.evidence)
        return cls(
            study,
            found,
            LocalRidge.solve(found, mixture, labels, proteins, neighbours),
            GlobalRidge.fit([*(k for k in found if not k.is_sparse), *hearsay(study)], labels),
            _tallies(study),
            SpeciesPriors.of(study.evidence, labels),
            study.evidence.opinions,
        )

    @property
    def labels(self) -> Labels:
        return self.study.labels

    @cached_property
    def parents(self) -> Sparse:
        """Terms by terms: the nearest terms above each, among those that are predicted."""
        return self.study.ontology.links_among(self.labels.terms)

    @cached_property
    def lean(self) -> LocalRidge:
        return self.local.favouring_the_lean()

    @cached_property
    def unprecedented(self) -> Mask:
        """Proteins for which nobody votes, if too few annotated ones are so to learn from."""
        alone = np.all([tally.strength == 0 for tally in self.tallies], axis=0)
        few = np.count_nonzero(alone & self.labels.known) < FEWEST_PRECEDENTS
        return alone & ~self.labels.known & (few and not self.opinions)

    def priors(self, proteins: Indices) -> Floats:
        """Proteins by terms: each term's frequency among the other annotated proteins."""
        priors = np.tile(self.labels.prior, (len(proteins), 1))
        priors[self.labels.matrix[proteins].nonzero()] -= 1 / self.labels.known.sum()
        return priors

    def departures(self, proteins: Indices, background: Background) -> dict[str, Floats]:
        """The components that score every term, each as a block of proteins by terms."""
        blocks = {LOCAL: self.local.departures(proteins), GLOBAL: self.trend.departures(proteins)}
        blocks[LEAN] = self.lean.departures(proteins)
        if self.species:
            blocks[SPECIES] = self.species.frequencies(proteins, self.labels) - self.priors(
                proteins
            )
        for tally in background.tallies:
            heard = (tally.strength[proteins] > 0)[:, None]
            blocks[tally.source] = tally.everywhere(proteins) - heard * self.labels.prior
        for each in self.opinions:
            said = each.probabilities[proteins][:, self.labels.terms].toarray()
            blocks[each.name] = said - said.any(axis=1, keepdims=True) * self.labels.prior
        if background.suggested is not None:
            blocks[SUGGESTED] = background.suggested[proteins].toarray()
        return blocks

    def parts(self, proteins: Indices, terms: Indices) -> dict[str, dict[str, Floats]]:
        """For some pairs: the departures that mix several sources, each split by source."""
        local = self.local.parts(proteins, terms)
        fused = self._fused(proteins, local)

        def by_source(kernels: Sequence[Kernel], parts: Iterable[Floats]) -> dict[str, Floats]:
            sums: dict[str, Any] = defaultdict(float)
            for kernel, part in zip(kernels, parts, strict=True):
                shares = fused if kernel.source == DIFFUSION else {kernel.source: 1}
                for source, share in shares.items():
                    sums[source] += share * part
            return sums

        return {
            LOCAL: by_source(self.kernels, local),
            LEAN: by_source(self.kernels, self.lean.parts(proteins, terms)),
            GLOBAL: by_source(self.trend.kernels, self.trend.parts(proteins, terms)),
        }

    def _fused(self, proteins: Indices, parts: Floats) -> dict[str, Floats]:
        """Diffusion fuses the sparse kernels' sources: credit each by its own part in the pair."""
        credit: dict[str, Any] = defaultdict(float)
        for kernel, part in zip(self.kernels, parts, strict=True):
            if kernel.is_sparse:
                credit[kernel.source] += np.abs(part) + 1e-9 * row_counts(kernel.rows)[proteins]
        total = reciprocal(np.sum(list(credit.values()), axis=0))
        return {source: each * total for source, each in credit.items()}


def _tallies(study: Study) -> tuple[Tally, ...]:
    evidence, labels = study.evidence, study.labels
    # A partner with many partners says less about each.
    tallies = [
        Tally.of_partners(name, scale_columns(each, reciprocal(np.sqrt(each.sum(axis=0)))), labels)
        for name, each in links(evidence).items()
    ]
    tallies += [
        Census.of(each.members, labels).tally(each.name, each.members) for each in evidence.groups
    ]
    if hits := homologues(evidence):
        bits, identity = hits
        tallies.append(Tally.of_partners(HOMOLOGY, bits, labels))
        tallies.append(Tally.of_partners(HOMOLOGY, (identity.power(2) * bits).power(1.5), labels))
        tallies.append(Tally.of_partners(HOMOLOGY, identity, labels))
        if kin := relatives(evidence):
            # Paralogues are often annotated together, and orthologues are not.
            same = kin.species[row_of_each_entry(bits)] == kin.species[bits.indices]
            tallies.append(Tally.of_partners(HOMOLOGY, kept(bits, same), labels))
    return tuple(tallies)
