"""Who speaks for a term on a protein's behalf: partners, homologues, groups and its own terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import Mask, mask_of
from guiltby.core.run import Run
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


def listed(statements: Annotations) -> dict[int, list[Statement]]:
    """By protein: each stated term once, with its evidence codes."""
    ontology = statements.ontology
    codes: dict[int, dict[int, set[str]]] = {}
    columns = (getattr(statements, name).tolist() for name in ("protein", "term", "code"))
    for protein, term, code in zip(*columns, strict=True):
        codes.setdefault(protein, {}).setdefault(term, set()).add(code)
    return {
        protein: [
            Statement(ontology.ids[t], ontology.names[t], ontology.aspects[t], sorted(each))
            for t, each in sorted(terms.items())
        ]
        for protein, terms in codes.items()
    }


class Witnesses:
    """Those around one protein that have some term of one aspect, and so have a say."""

    def __init__(self, run: Run, protein: int, aspect: str, training: Annotations) -> None:
        study, ontology, trails = run.study, run.study.ontology, list(run.trails)
        self.study, self.prior, self.symbols = study, run.prior, study.display_names
        here = mask_of(ontology.terms_of(aspect), len(ontology))[training.term]
        self.theirs = training.where(here & (training.protein != protein))
        annotated = mask_of(self.theirs.protein, len(study))
        if run.record["aspects"][aspect]["shares"] == "model":
            trails += [
                Trail(source, OWN, study.annotations.cells(chosen), ontology.ids)
                for source, chosen in own_statements(study, aspect).items()
            ]
        self.circles = {trail: _circle(trail, protein, annotated) for trail in trails}
        linked = [list(each) for trail, each in self.circles.items() if trail.groups is None]
        self.of_partners = self.theirs.where(np.isin(self.theirs.protein, list(chain(*linked))))

    def reasons(self, term: int, below: Mask, shares: Mapping[str, float]) -> list[Reason]:
        """One for each source with a share or a witness; the largest share or majority first.

        `below` marks the term and its descendants.
        """
        holders = mask_of(self.theirs.protein[below[self.theirs.term]], len(self.study))
        stated, found = listed(self.of_partners.where(below[self.of_partners.term])), []
        for trail, circle in self.circles.items():
            partners, groups = [], []
            if trail.groups is None:
                partners = [
                    Partner(self.study.proteins[each], self.symbols[each], weight, stated[each])
                    for each, weight in circle.items()
                    if holders[each]
                ]
            else:
                groups = self._groups(trail, holders, self.prior[term])
            if (share := shares.get(trail.source)) or (circle and trail.kind != OWN):
                found.append(Reason(trail.source, trail.kind, share, len(circle), partners, groups))
        traced = {trail.source for trail in self.circles}
        found += [Reason(s, None, v, 0, [], []) for s, v in shares.items() if v and s not in traced]
        return sorted(found, key=_rank)

    def _groups(self, trail: Trail, holders: Mask, prior: float) -> list[Group]:
        assert trail.groups is not None
        names, found = self.study.ontology.names if trail.kind == OWN else trail.groups, []
        for group, members in self.circles[trail].items():
            holding = members[holders[members]]
            if len(holding) >= prior * len(members):
                counted = len(members), len(holding), self.symbols[holding[:3]].tolist()
                found.append(Group(trail.groups[group], names[group], *counted))
        # One of one says less than nine of ten.
        return sorted(found, key=lambda group: -group.supporting / (group.annotated + 2))


def _circle(trail: Trail, protein: int, annotated: Mask) -> dict[int, Any]:
    """Each annotated partner's weight, strongest first; or each group's annotated members."""
    ties = trail.ties[[protein]].sorted_indices()
    if trail.groups is None:
        order = np.argsort(-ties.data, kind="stable")
        weights = zip(ties.indices[order].tolist(), ties.data[order].tolist(), strict=True)
        return {partner: round(weight, 4) for partner, weight in weights if annotated[partner]}
    among = np.flatnonzero(annotated)
    members = trail.ties[:, ties.indices][among].T.tolil().rows
    return {group: among[each] for group, each in zip(ties.indices, members, strict=True) if each}


def _rank(reason: Reason) -> tuple[bool, float, float]:
    majority = len(reason.partners or reason.groups) / max(reason.heard, 1)
    return reason.share is None, -(reason.share or 0), -majority
