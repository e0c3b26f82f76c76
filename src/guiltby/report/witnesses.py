"""Who speaks for a term on a protein's behalf: partners, homologues, groups and its own terms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from guiltby.core.arrays import Mask, Sparse, binary, mask_of
from guiltby.core.run import Run
from guiltby.core.study import Study
from guiltby.core.trails import Trail
from guiltby.methods.own_terms import own_statements

OWN = "own annotations"


@dataclass(frozen=True)
class Statement:
    term: str
    name: str
    aspect: str
    codes: list[str]


@dataclass(frozen=True)
class Partner:
    """A linked or homologous protein that is known to have the term."""

    protein: str
    symbol: str
    weight: float
    annotations: list[Statement]
    """Its training annotations at or below the term."""


@dataclass(frozen=True)
class Group:
    """A domain, complex or other group of the protein, or one of its own terms."""

    group: str
    name: str
    annotated: int
    """The other members that have some term in the aspect."""
    supporting: int
    """Those of them that have this term."""
    examples: list[str]


@dataclass(frozen=True)
class Reason:
    source: str
    kind: str | None
    """None for a source that compares whole profiles, and so has no witnesses of its own."""
    share: float | None
    """What it adds to the probability, where the run kept that."""
    heard: int
    """The protein's partners with some term in the aspect, or its groups with such a member."""
    partners: list[Partner]
    groups: list[Group]
    """Those in which the term is at least as common as in the whole study."""


def listed_statements(study: Study, chosen: Mask) -> dict[int, list[Statement]]:
    """By protein: each term of the `chosen` statements once, with its evidence codes."""
    statements, ontology = study.annotations, study.ontology
    codes: dict[int, dict[int, set[str]]] = {}
    columns = (getattr(statements, name)[chosen].tolist() for name in ("protein", "term", "code"))
    for protein, term, code in zip(*columns, strict=True):
        codes.setdefault(protein, {}).setdefault(term, set()).add(code)
    return {
        protein: [
            Statement(ontology.ids[t], ontology.names[t], ontology.aspects[t], sorted(each))
            for t, each in sorted(terms.items())
        ]
        for protein, terms in codes.items()
    }


@dataclass(frozen=True, eq=False)
class Witnesses:
    """Of one protein, in one aspect."""

    run: Run
    protein: int
    aspect: str
    training: Mask
    """The statements that were learnt from."""

    def reasons(self, term: int, shares: Mapping[str, float]) -> list[Reason]:
        """One for each source with a share or a witness; the largest share or majority first."""
        study, found = self.run.study, []
        statements, below = study.annotations, study.ontology.ancestors[:, [term]].toarray()[:, 0]
        stating = self.training & (below > 0)[statements.term]
        holders = mask_of(statements.protein[stating], len(study))
        for trail, heard in self._heard:
            support, share = self._support(trail, holders), shares.get(trail.source)
            partners, groups = [], []
            if trail.groups is None:
                partners = list(self._partners(support, stating))
            else:
                groups = list(self._groups(trail, support, heard, holders))
                groups = [g for g in groups if g.supporting >= self.run.prior[term] * g.annotated]
            if share or (heard.nnz and trail.kind != OWN):
                found.append(Reason(trail.source, trail.kind, share, heard.nnz, partners, groups))
        traced = {trail.source for trail, _ in self._heard}
        found += [Reason(s, None, v, 0, [], []) for s, v in shares.items() if v and s not in traced]
        return sorted(found, key=_rank)

    @cached_property
    def _heard(self) -> list[tuple[Trail, Sparse]]:
        """Each trail, with the protein's ties to those that could speak for a term."""
        study, trails = self.run.study, list(self.run.trails)
        statements, ontology = study.annotations, study.ontology
        if self.run.record["aspects"][self.aspect]["shares"] == "model":
            trails += [
                Trail(source, OWN, statements.cells(chosen), ontology.ids)
                for source, chosen in own_statements(study, self.aspect).items()
            ]
        here = mask_of(ontology.terms_of(self.aspect), len(ontology))[statements.term]
        annotated = mask_of(statements.protein[self.training & here], len(study))
        return [(trail, self._support(trail, annotated)) for trail in trails]

    def _support(self, trail: Trail, holders: Mask) -> Sparse:
        known = binary(Sparse(holders[:, None]))
        return trail.support(known, np.array([self.protein]), np.array([0])).sorted_indices()

    def _partners(self, support: Sparse, stating: Mask) -> Iterator[Partner]:
        study = self.run.study
        theirs = mask_of(support.indices, len(study))[study.annotations.protein]
        annotations, symbols = listed_statements(study, stating & theirs), study.display_names
        for place in np.argsort(-support.data, kind="stable"):
            partner, weight = support.indices[place], round(float(support.data[place]), 4)
            yield Partner(study.proteins[partner], symbols[partner], weight, annotations[partner])

    def _groups(
        self, trail: Trail, support: Sparse, heard: Sparse, holders: Mask
    ) -> Iterator[Group]:
        assert trail.groups is not None
        study, annotated = self.run.study, heard.toarray()[0, support.indices]
        names = study.ontology.names if trail.kind == OWN else trail.groups
        others = np.setdiff1d(np.flatnonzero(holders), self.protein)
        members, symbols = trail.ties[others][:, support.indices].T.tolil(), study.display_names
        # One of one says less than nine of ten.
        for place in np.argsort(-support.data / (annotated + 2), kind="stable"):
            group, supporting = support.indices[place], int(support.data[place])
            examples = symbols[others[members.rows[place][:3]]].tolist()
            yield Group(
                trail.groups[group], names[group], int(annotated[place]), supporting, examples
            )


def _rank(reason: Reason) -> tuple[bool, float, float]:
    majority = len(reason.partners or reason.groups) / max(reason.heard, 1)
    return reason.share is None, -(reason.share or 0), -majority
