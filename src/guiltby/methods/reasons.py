"""Why a pair was called: each source's share in its probability, and the proteins behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from guiltby.core.arrays import (
    Floats,
    Indices,
    Names,
    Sparse,
    as_names,
    kept,
    mask_of,
    ranks_in_row,
    reciprocal,
    row_counts,
    row_of_each_entry,
    top_of_rows,
)
from guiltby.core.evidence import Evidence
from guiltby.core.study import Study
from guiltby.core.trails import SIMILAR, Trail
from guiltby.evidence.kernels import HOMOLOGY, homologues, links
from guiltby.methods.needs import Need
from guiltby.methods.protocol import Shares

MOST_TIES = 50
MOST_REASONS, MOST_NAMED, SMALLEST_REASON = 3, 2, 0.15
UNEXPLAINED = "other evidence"


def usable(evidence: Evidence, needs: Sequence[Need]) -> Evidence:
    """The part of the evidence that a method with these needs can use."""
    if set(needs) in (set(), set(Need)):
        return evidence
    kinds = {need.name.lower() for need in needs}
    return replace(
        evidence,
        networks=evidence.networks if Need.NETWORK in needs else (),
        groups=tuple(each for each in evidence.groups if each.kind in kinds),
        profiles=tuple(each for each in evidence.profiles if each.kind in kinds),
        sequences=evidence.sequences if Need.SEQUENCES in needs else None,
        hits=evidence.hits if Need.HITS in needs else None,
    )


def trails_of(study: Study, needs: Sequence[Need], targets: Indices) -> list[Trail]:
    """From each target to its closest annotated partners and homologues, and to its groups."""
    evidence, used = study.evidence, usable(study.evidence, needs)
    kinds: dict[str, str] = {each.name: each.kind for each in used.networks}
    kinds |= {each.name: "coexpression" for each in used.profiles_of("expression")}
    ties = {name: links(evidence)[name] for name in kinds}
    if Need.HITS in needs and (hits := homologues(evidence)):
        kinds[HOMOLOGY], ties[HOMOLOGY] = HOMOLOGY, hits[1]
    wanted, annotated = mask_of(targets, len(study)), row_counts(study.curated) > 0

    def closest(ties: Sparse) -> Sparse:
        useful = wanted[row_of_each_entry(ties)] & annotated[ties.indices]
        return top_of_rows(kept(ties, useful), MOST_TIES)

    return [
        *(Trail(name, kind, closest(ties[name])) for name, kind in kinds.items()),
        *(Trail(each.name, each.kind, each.members, each.labels) for each in used.groups),
    ]


def shares_by_votes(
    trails: Sequence[Trail], known: Sparse, proteins: Indices, terms: Indices, gain: Floats
) -> dict[str, Floats]:
    """For a model that cannot explain itself: split each `gain` by the sources' votes."""
    votes = {}
    for trail in trails:
        voters = trail.ties if trail.groups is None else trail.ties @ _group_sizes(trail)
        support = trail.support(known, proteins, terms).sum(axis=1)
        votes[trail.source] = support * reciprocal(voters.sum(axis=1)[proteins])
    votes[UNEXPLAINED] = 1.0 * (sum(votes.values(), np.zeros(len(gain))) == 0)
    return {name: gain * each / sum(votes.values()) for name, each in votes.items() if each.any()}


def _group_sizes(trail: Trail) -> Sparse:
    return Sparse(trail.ties.sum(axis=0)[:, None])


def scaled_to(shares: Shares, probabilities: Floats) -> Shares:
    """Carry a model's own shares over to the calibrated probabilities."""
    factor = probabilities * reciprocal(sum(shares.by_source.values(), shares.baseline))
    return Shares(shares.baseline * factor, {s: v * factor for s, v in shares.by_source.items()})


def short_reasons(
    study: Study,
    trails: Sequence[Trail],
    shares: Mapping[str, Floats],
    proteins: Indices,
    terms: Indices,
) -> Names:
    """For each pair its main sources, as in "string: RPL3, RPL5 +4; pfam: PF00297"."""
    sources, by_source = list(shares), {trail.source: trail for trail in trails}
    table = np.column_stack([*shares.values(), np.zeros(len(proteins))])
    leading = np.argsort(-table, axis=1, kind="stable")[:, :MOST_REASONS]
    least = np.maximum(SMALLEST_REASON * np.maximum(table, 0).sum(axis=1), 0.005)
    least = np.minimum(least, np.maximum(table.max(axis=1), 0.005))
    worthy = np.take_along_axis(table, leading, axis=1) >= least[:, None]

    def named(source: str, pairs: Indices) -> Names:
        if source not in by_source:
            return as_names([""] * len(pairs))
        return _supporters(study, by_source[source], proteins[pairs], terms[pairs])

    phrases = np.full(leading.shape, "", dtype=object)
    for number, source in enumerate(sources):
        pairs, place = np.nonzero(worthy & (leading == number))
        names = named(source, pairs)
        phrases[pairs, place] = np.where(names == "", source, f"{source}: " + names)
    # Where no source has a direct witness, name the proteins that the model found alike.
    vague = np.flatnonzero(worthy[:, 0] & ~(worthy & ~np.isin(phrases, sources)).any(axis=1))
    texts, alike = as_names("; ".join(filter(None, row)) for row in phrases), named(SIMILAR, vague)
    texts[vague] += np.where(alike == "", "", "; like " + alike)
    return np.where(texts == "", "a common term", texts)


def _supporters(study: Study, trail: Trail, proteins: Indices, terms: Indices) -> Names:
    support = trail.support(study.curated, proteins, terms)
    names = study.display_names if trail.groups is None else trail.groups
    texts, ranks = as_names([""] * len(proteins)), ranks_in_row(support)
    for rank in range(MOST_NAMED):
        pairs = row_of_each_entry(support)[ranks == rank]
        texts[pairs] += ", " * bool(rank) + names[support.indices[ranks == rank]]
    more = row_counts(support) - MOST_NAMED
    texts[more > 0] += as_names(f" +{count}" for count in more[more > 0])
    return texts
