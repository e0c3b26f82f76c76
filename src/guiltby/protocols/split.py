"""A training study, and the proteins and truth by which to judge what was learnt from it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import Indices, Sparse, row_counts
from guiltby.core.study import Study
from guiltby.measures.pairs import without
from guiltby.measures.truth import Truth
from guiltby.protocols.circular import circular_codes

EVERYONE = "all"
NOT_CIRCULAR = "without circular codes"


@dataclass(frozen=True, eq=False)
class Targets:
    """One group of test proteins in one aspect."""

    aspect: str
    group: str
    proteins: Indices
    truth: Truth
    """A row for each of `proteins`."""

    def __len__(self) -> int:
        return len(self.proteins)


@dataclass(frozen=True, eq=False)
class Split:
    study: Study
    """All that a method sees."""
    tests: tuple[Targets, ...]
    """The first group of each aspect is the main one."""
    name: str = "test"
    repeat: int = 0
    """The folds of one repeat are pooled before they are measured."""
    whole: Study | None = None
    """For leave-one-out: a model of this study holds each target out, and `study` calibrates."""

    @property
    def aspects(self) -> list[str]:
        return list(dict.fromkeys(targets.aspect for targets in self.tests))

    def groups(self, aspect: str) -> list[Targets]:
        return [targets for targets in self.tests if targets.aspect == aspect]

    def targets(self, aspect: str, group: str | None = None) -> Targets:
        """The named group of an aspect, or its main one."""
        first, *_ = (t for t in self.groups(aspect) if group in (None, t.group))
        return first

    def proteins(self, aspect: str | None = None) -> Indices:
        """Every protein that is tested in an aspect, or in any."""
        groups = [t.proteins for t in self.tests if aspect in (None, t.aspect)]
        return np.unique(np.concatenate([np.empty(0, np.int64), *groups]))


def judged(
    study: Study,
    aspect: str,
    groups: Mapping[str, Indices],
    true: Sparse,
    known: Sparse | None = None,
) -> Iterator[Targets]:
    """Of each group, the proteins with a `true` term that is wanted and not `known`, if any.

    Both matrices are propagated, and have all the study's proteins and all terms.
    """
    terms = study.ontology.terms_of(aspect)
    terms = terms if study.wanted is None else np.intersect1d(terms, study.wanted)
    matrix = (true if known is None else without(true, known))[:, terms]
    for group, members in groups.items():
        if len(rows := np.sort(members[row_counts(matrix)[members] > 0])):
            held = None if known is None else known[rows][:, terms]
            truth = Truth(study.proteins[rows], terms, matrix[rows].sorted_indices(), held)
            yield Targets(aspect, group, rows, truth)


def without_circular(
    study: Study, truth: Annotations, main: Iterable[Targets]
) -> Iterator[Targets]:
    """The `main` groups again, if any of the truth is circular; such pairs then do not count."""
    circular = circular_codes(study.evidence) & study.codes
    if truth.with_codes(circular).any():
        true = truth.positives(study.codes - circular)
        ignored = without(truth.positives(circular), true)
        for each in main:
            yield from judged(study, each.aspect, {NOT_CIRCULAR: each.proteins}, true, ignored)


def holdout(study: Study, proteins: Indices, groups: Mapping[str, Indices] | None = None) -> Split:
    """Hide every statement about `proteins`, in all aspects, and test on them and any `groups`."""
    groups = {EVERYONE: proteins, **(groups or {})}
    tests = [t for aspect in study.aspects for t in judged(study, aspect, groups, study.curated)]
    main = [each for each in tests if each.group == EVERYONE]
    return Split(study.hide(proteins), (*tests, *without_circular(study, study.annotations, main)))
