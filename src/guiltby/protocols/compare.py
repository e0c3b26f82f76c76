"""Any methods on the same splits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Indices
from guiltby.core.errors import GuiltbyError
from guiltby.core.jobs import run_jobs
from guiltby.core.ontology import ASPECT_NAMES, Ontology
from guiltby.core.scores import Scores
from guiltby.measures.information import information_accretion
from guiltby.methods.protocol import HoldsOut, Method
from guiltby.protocols.cost import metered
from guiltby.protocols.diagnostics import landmarks
from guiltby.protocols.outcome import Fold, Outcome, Yardstick, outcome_of
from guiltby.protocols.scoring import Answers, score_split
from guiltby.protocols.split import Split



class CannotHoldOut(GuiltbyError):
    """Leave-one-out was asked of a model that would have to be fitted again for each protein."""


@dataclass(frozen=True, eq=False)
class Contest:
    """Splits, and how to measure on them. With `raw`, a method's own scores are ranked by term."""

    splits: Sequence[Split]
    raw: bool = False
    bootstrap: int = 1000
    seed: int = 0
    _examples: dict[str, int] = field(default_factory=dict, init=False)

    def run(self, name: str, method: Method, aspect: str) -> list[Outcome]:
        """Fit a method to each split, and measure it on each group of targets."""
        splits, whole = self._testing(aspect), None
        with metered() as cost:
            if splits[0].whole is not None:
                whole = method.fit(splits[0].whole.focus(aspect))
                if not isinstance(whole, HoldsOut):
                    raise CannotHoldOut(f"{name} has no cheap leave-one-out scores; use --folds")
            score = partial(
                score_split, method, aspect=aspect, raw=self.raw, seed=self.seed, whole=whole
            )
            job = partial(_answer, score, self._reader(aspect), aspect)
            answers = list(run_jobs(job, splits, f"{name}, {ASPECT_NAMES[aspect]}"))
        return [replace(each, cost=cost) for each in self._measure(name, aspect, answers)]

    def judge(self, name: str, scores: Mapping[str, Scores], aspect: str) -> list[Outcome]:
        """Measure scores that were made elsewhere for each split, propagated as in CAFA."""
        read = partial(self._reader(aspect), propagate=not self.raw)
        job = partial(_answer, lambda split: scores[split.name], read, aspect)
        return list(self._measure(name, aspect, map(job, self._testing(aspect))))

    def example(self, aspect: str) -> int:
        """The term whose scores are kept whole."""
        if aspect not in self._examples:
            study = self.splits[0].study.focus(aspect)
            self._examples[aspect] = int(study.labels.terms[landmarks(study)[0]])
        return self._examples[aspect]

    @cached_property
    def _yardstick(self) -> Yardstick:
        study = self.splits[0].study
        information = information_accretion(study.ontology, study.curated)
        sizes = study.curated.sum(axis=0).astype(np.int64)
        return Yardstick(information, sizes, self.raw, self.bootstrap, self.seed)

    def _reader(self, aspect: str) -> Callable[..., Answers]:
        return partial(Answers.of, example=self.example(aspect), raw=self.raw)

    def _testing(self, aspect: str) -> list[Split]:
        return [split for split in self.splits if aspect in split.aspects]

    def _measure(
        self, name: str, aspect: str, answers: Iterable[list[Answers]]
    ) -> Iterator[Outcome]:
        groups: dict[str, list[Fold]] = {}
        for split, given in zip(self._testing(aspect), answers, strict=True):
            tests = [each for each in split.tests if each.aspect == aspect]
            for targets, answer in zip(tests, given, strict=True):
                groups.setdefault(targets.group, []).append(Fold(split.repeat, targets, answer))
        example = self.example(aspect)
        return (outcome_of(name, folds, example, self._yardstick) for folds in groups.values())


def _answer(
    score: Callable[[Split], Scores], read: Callable[..., Answers], aspect: str, split: Split
) -> list[Answers]:
    scores = score(split)
    return [read(scores, each) for each in split.tests if each.aspect == aspect]
