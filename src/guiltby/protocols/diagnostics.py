"""What the papers plot to show why their methods should work, from a study's training labels."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask, Names
from guiltby.core.study import Study
from guiltby.methods.fcml.correlation import Correlation
from guiltby.methods.fcml.decisions import fit_boundaries
from guiltby.methods.linkage.edges import expression_edges
from guiltby.methods.linkage.levels import Similarity
from guiltby.methods.linkage.tables import EdgeTable, fit_tables

LANDMARKS = 18
BROAD = 0.1
LEAST_CORRELATION, BIN_WIDTH = 0.7, 0.05


def landmarks(study: Study) -> Indices:
    """The label columns of a few large terms, none above another. In GO, none is broad either."""
    labels, ontology = study.labels, study.ontology
    above = ontology.ancestors[labels.terms][:, labels.terms]
    related, chosen = (above + above.T).tocsr(), list[int]()
    free = ~((above.sum(axis=0) > 1) & (labels.prior > BROAD) & (ontology.kind == "go"))
    for column in np.argsort(-labels.sizes, kind="stable"):
        if free[column] and len(chosen) < LANDMARKS:
            chosen.append(column)
            free[related[[column]].indices] = False
    return np.array(chosen)


@dataclass(frozen=True, eq=False)
class Diagnostics:
    names: Names
    """Those of the `landmarks`, the largest first."""
    correlation: Floats
    """The cosines of their label columns (Wang et al. 2013)."""
    sharing: tuple[EdgeTable, ...]
    """For each expression set: the chance of a shared function by r (Chen and Xu 2004)."""
    background: Floats
    """That chance for any two proteins, at each level."""

    @classmethod
    def of(cls, study: Study) -> Self:
        labels, columns = study.labels, landmarks(study)
        similarity = Similarity.of(labels, study.ontology)
        background, sharing = similarity.background(), []
        for profiles in study.evidence.profiles_of("expression"):
            edges = expression_edges(study.evidence, profiles, LEAST_CORRELATION, BIN_WIDTH)
            (table, *_), _ = fit_tables(edges, similarity, background, fewest_pairs=1)
            sharing += [table] if table.pairs.any() else []
        names = study.ontology.names[labels.terms[columns]]
        return cls(names, Correlation(labels).rows(columns)[:, columns], tuple(sharing), background)


def balanced_boundary(scores: Floats, truth: Mask) -> float:
    """The cut with the least sum of the two error rates; infinite if none can be placed."""
    return float(fit_boundaries(scores[:, None], truth[:, None], "balanced")[0])
