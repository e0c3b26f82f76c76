"""What a protein's homologues, partners and fellow members are known to do, in outline.

A vote counts one term at a time, and only from those annotated in the aspect. An outline lets
related terms speak for each other, and gives a say to the neighbours' other annotations.
"""

from collections.abc import Iterator

import numpy as np

from guiltby.core.arrays import (
    Floats,
    Sparse,
    reciprocal,
    row_counts,
    scale_columns,
    unit_rows,
)
from guiltby.core.study import Study
from guiltby.evidence.kernels import DIFFUSION, HOMOLOGY, Kernel, homologues, leading_axes, links
from guiltby.evidence.networks import degree_normalized
from guiltby.methods.own_terms import OTHER, UNREVIEWED, own_statements
from guiltby.methods.solvers import product

DIMENSIONS, FEWEST_HOLDERS = 64, 5
EMPHASIS = 2
"""Beside the other kernels of the global ridge, whose rows have length 1."""
DOUBT = 20
"""Hits whose bit scores times identities add up to this are half believed."""


def hearsay(study: Study) -> Iterator[Kernel]:
    """For each source: the mean outline of a protein's neighbours, which is never its own."""
    evidence, own = study.evidence, own_statements(study)
    elsewhere = study.ontology.propagate(study.annotations.cells(own[OTHER] | own[UNREVIEWED]))
    outlines = _outlines(elsewhere)
    if hits := homologues(evidence):
        bits, identity = hits
        closeness = bits * identity
        # Only homologues tell of this aspect too: partners often got theirs from the same paper.
        for each in (_outlines(study.labels.matrix), outlines):
            if each.any():
                yield Kernel(HOMOLOGY, _of_partners(closeness, each, DOUBT))
    if not outlines.any():
        return
    if linked := [degree_normalized(each) for each in links(evidence).values()]:
        yield Kernel(DIFFUSION, _of_partners(sum(linked[1:], linked[0]), outlines))
    for groups in evidence.groups:
        yield Kernel(groups.name, _of_fellows(groups.members, outlines))


def _outlines(terms: Sparse) -> Floats:
    """Each protein's terms, weighted by rarity, along the axes on which proteins differ most."""
    holders, annotated = terms.sum(axis=0), np.flatnonzero(row_counts(terms))
    usable = np.flatnonzero(holders >= FEWEST_HOLDERS)
    rows = unit_rows(scale_columns(terms[:, usable], np.log1p(len(annotated) / holders[usable])))
    return product(rows, leading_axes(rows[annotated], DIMENSIONS) * EMPHASIS)


def _of_partners(weights: Sparse, outlines: Floats, doubt: float = 0) -> Floats:
    total = weights @ outlines.any(axis=1) + doubt
    return product(weights, outlines) * reciprocal(total)[:, None]


def _of_fellows(members: Sparse, outlines: Floats) -> Floats:
    """The mean over a protein's groups. As in their votes, a small group says less."""
    outlined, voters = outlines.any(axis=1), members.copy()
    others = (outlined @ members)[members.indices] - np.repeat(outlined, row_counts(members))
    voters.data = ((others > 0) / (others + 1)).astype(np.float32)
    sums = voters @ (members.T @ outlines) - voters.sum(axis=1)[:, None] * outlines
    return sums * reciprocal(row_counts(members).astype(np.float32))[:, None]
