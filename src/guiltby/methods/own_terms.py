"""A protein's own annotations, as sources of evidence for the terms that it lacks."""

from guiltby.core.arrays import Mask
from guiltby.core.study import Study

SAME, OTHER, UNREVIEWED = "its known terms", "its other aspects", "its electronic annotations"


def own_statements(study: Study, aspect: str | None = None) -> dict[str, Mask]:
    """By source: the positive statements that belong to it, for `aspect` or the one in focus."""
    statements = study.annotations
    curated, positive = statements.with_codes(study.codes), ~statements.negated
    here = (study.ontology.aspects == (aspect or study.aspect or study.aspects[0]))[statements.term]
    return {
        SAME: positive & curated & here,
        OTHER: positive & curated & ~here,
        UNREVIEWED: positive & ~curated,
    }
