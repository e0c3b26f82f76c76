"""The choice among the protocols."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, fields
from os import PathLike
from typing import Any

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import Indices
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.core.study import FEWEST_PROTEINS, Study
from guiltby.formats.files import Readable
from guiltby.formats.identifiers.lookup import match_names, read_protein_list
from guiltby.formats.study import annotations_for
from guiltby.protocols.folds import annotated, cross_validation, leave_one_out, masked_by_network
from guiltby.protocols.split import Split, holdout
from guiltby.protocols.time_split import cut_at, time_split

FOLDS = 5
FLATTERS = (
    "Hiding known proteins flatters every method: they have more evidence than unknown ones, and "
    "their terms were often drawn from it. A time split (--later or --date) is the harder test."
)
LATER_EVIDENCE = "The evidence is taken as given: any that is newer than the training labels leaks."
REVISED_DATES = (
    "An annotation's date is that of its last revision, so a cut by date is approximate."
)


@dataclass(frozen=True)
class Plan:
    splits: list[Split]
    words: str
    caveat: str = FLATTERS

    def testable(self, aspects: Sequence[str]) -> list[str]:
        """Those of the aspects that have targets, and enough proteins left to train on."""
        problems = {}
        for aspect in aspects:
            left = min(split.study.focus(aspect).labels.known.sum() for split in self.splits)
            if not any(split.groups(aspect) for split in self.splits):
                problems[aspect] = f"{ASPECT_NAMES[aspect]} has no protein to test on"
            elif left < FEWEST_PROTEINS // 2:
                problems[aspect] = f"{ASPECT_NAMES[aspect]} has {left} proteins left to train on"
        if len(problems) == len(aspects):
            raise GuiltbyError(f"nothing can be measured: {', '.join(problems.values())}")
        if problems:
            notify(f"skipped: {', '.join(problems.values())}")
        return [aspect for aspect in aspects if aspect not in problems]


@dataclass(frozen=True, kw_only=True)
class Design:
    """Fields are named after the command's options. Without any, five folds."""

    folds: int | None = None
    repeats: int = 1
    homologues: bool = False
    leave_one_out: bool = False
    test: str | PathLike[str] | list[str] | None = None
    mask: int | None = None
    later: Readable | Sequence[Readable] | Annotations | None = None
    date: str | datetime.date | None = None

    def __post_init__(self) -> None:
        chosen = {
            "--folds": self.folds is not None,
            "--leave-one-out": self.leave_one_out,
            **{f"--{name}": getattr(self, name) is not None for name in ("test", "mask", "later")},
            "--date": self.date is not None and self.later is None,
        }
        given = [name for name, is_given in chosen.items() if is_given]
        if len(given) > 1:
            raise GuiltbyError(f"{' and '.join(given)} are different protocols; give one")
        if (self.repeats != 1 or self.homologues) and given not in ([], ["--folds"]):
            raise GuiltbyError(f"--repeats and --homologues go with --folds, not with {given[0]}")
        if self.repeats < 1 or (self.mask is not None and self.mask < 1):
            raise GuiltbyError("--repeats and --mask must be at least 1")

    def describe(self) -> dict[str, Any]:
        """The options that were given, ready for JSON."""

        def plain(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return list(map(plain, value))
            if isinstance(value, Annotations):
                return f"{len(value):,} annotations"
            return value if isinstance(value, int) else str(value)

        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: plain(value) for name, value in given.items() if value}

    def plan(self, study: Study, seed: int = 0) -> Plan:
        if self.later is not None or self.date is not None:
            return self._time_split(study)
        if self.test is not None:
            return Plan(
                [holdout(study, _listed(self.test, study))], "A given list of test proteins."
            )
        if self.mask is not None:
            words = f"Up to {self.mask:,} proteins hidden for each combination of networks."
            return Plan([masked_by_network(study, self.mask, seed=seed)], words)
        if self.leave_one_out:
            return Plan(leave_one_out(study, seed=seed), "Leave-one-out.")
        folds = FOLDS if self.folds is None else self.folds
        splits = cross_validation(
            study, folds, repeats=self.repeats, homologues=self.homologues, seed=seed
        )
        words = f"{folds}-fold cross-validation"
        words += f", repeated {self.repeats} times" * (self.repeats > 1)
        return Plan(splits, words + ", with homologues in one fold" * self.homologues + ".")

    def _time_split(self, study: Study) -> Plan:
        later = study.annotations if self.later is None else self.later
        if not isinstance(later, Annotations):
            later = annotations_for(study, later)
        elif not np.array_equal(later.proteins, study.proteins):
            raise GuiltbyError("later annotations must have the study's proteins; give their file")
        if self.date is None:
            words = "A time split: tested on what the later annotations add."
            return Plan([time_split(study, later)], words, LATER_EVIDENCE)
        try:
            day = datetime.date.fromisoformat(str(self.date))
        except ValueError:
            raise GuiltbyError(f"--date takes YYYY-MM-DD, but got {self.date!r}") from None
        split = time_split(cut_at(study, day.year * 10_000 + day.month * 100 + day.day), later)
        words = f"A time split: trained on annotations up to {day}, and tested on newer ones."
        return Plan([split], words, f"{REVISED_DATES} {LATER_EVIDENCE}")


def _listed(test: str | PathLike[str] | list[str], study: Study) -> Indices:
    if isinstance(test, str | PathLike):
        proteins, unmatched = read_protein_list(test, study)
    else:
        proteins, unmatched = match_names(list(test), study)
    if unmatched:
        notify(f"{len(unmatched):,} test proteins are not in the study, such as {unmatched[0]}")
    if untestable := len(np.setdiff1d(proteins, annotated(study))):
        notify(f"{untestable:,} test proteins have no annotation, and so cannot be judged")
    return proteins
