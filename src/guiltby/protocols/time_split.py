"""Train on what was known at one date, and test on what was learnt afterwards, as CAFA does."""

from dataclasses import replace

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import row_counts
from guiltby.core.errors import GuiltbyError
from guiltby.core.study import Study
from guiltby.protocols.split import Split, Targets, judged, without_circular

FIRST_TERM = "first term"
NO_KNOWLEDGE = "no knowledge"
LIMITED_KNOWLEDGE = "limited knowledge"
PARTIAL_KNOWLEDGE = "partial knowledge"


def time_split(study: Study, later: Annotations) -> Split:
    """Test on the terms that the study's proteins gained in `later`.

    The main group of an aspect is the proteins that gained their first term there. It consists
    of those with no term in any aspect (no knowledge) and those with some in another (limited
    knowledge). Proteins that gained more terms (partial knowledge) are judged on those alone.
    """
    gained, before = later.positives(study.codes), study.curated
    known = {a: row_counts(before[:, study.ontology.terms_of(a)]) > 0 for a in study.aspects}
    anywhere = np.any(list(known.values()), axis=0)
    tests: list[Targets] = []
    for aspect, here in known.items():
        masks = {FIRST_TERM: ~here}
        if len(known) > 1:
            masks |= {NO_KNOWLEDGE: ~anywhere, LIMITED_KNOWLEDGE: anywhere & ~here}
        tests += judged(study, aspect, {k: np.flatnonzero(v) for k, v in masks.items()}, gained)
        tests += judged(study, aspect, {PARTIAL_KNOWLEDGE: np.flatnonzero(here)}, gained, before)
    main = [each for each in tests if each.group == FIRST_TERM]
    return Split(study, (*tests, *without_circular(study, later, main)))


def cut_at(study: Study, date: int) -> Study:
    """The study with only the statements made on or before `date` (YYYYMMDD).

    Electronic and negative statements are cut like any other. An undated one might be later,
    so there must be none.
    """
    dates = study.annotations.date
    if undated := int((dates == 0).sum()):
        raise GuiltbyError(
            f"{undated:,} of {len(dates):,} annotations have no date, so they cannot be cut by "
            "date; give the newer ones as a file, with --later"
        )
    return replace(study, annotations=study.annotations.where(dates <= date))
