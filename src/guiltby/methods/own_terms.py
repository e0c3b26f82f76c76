"""A protein's own annotations, as sources of evidence for the terms that it lacks."""

from guiltby.core.arrays import Mask
from guiltby.core.study import Study

SAME, OTHER, UNREVIEWED = "its known terms", "its other aspects", "its electronic annotations"


def own_statements(study: Study, aspect: str) -> dict[str, Mask]:
    """By source: the positive statements that belong to it, when `aspect` is predicted."""
    statements = study.annotations
    curated, positive = statements.with_codes(study.codes), ~statements.negated
    here = (study.ontology.aspects == aspect)[statements.term]
    return {
        SAME: positive & curated & here,
        OTHER: positive & curated & ~here,
        UNREVIEWED: positive & ~curated,
    }
