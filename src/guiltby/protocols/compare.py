"""Any methods on the same splits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from guiltby.core.arrays import Sparse
from guiltby.core.errors import GuiltbyError
from guiltby.core.jobs import run_jobs
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.core.scores import Scores
from guiltby.measures.information import information_accretion
from guiltby.methods.protocol import HoldsOut, Method
from guiltby.protocols.cost import metered
from guiltby.protocols.diagnostics import landmarks
from guiltby.protocols.outcome import Fold, Outcome, Yardstick, outcome_of
from guiltby.protocols.scoring import Answers, answers, method_blocks, outside_block
from guiltby.protocols.split import Split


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
        splits, example = self._testing(aspect), self.example(aspect)
        with metered() as cost:
            whole = _whole_model(method, splits[0], aspect)
            score = partial(
                method_blocks, method, aspect, raw=self.raw, seed=self.seed, whole=whole
            )
            job = partial(_answer, score, aspect, example, self.raw)
            given = list(run_jobs(job, splits, f"{name}, {ASPECT_NAMES[aspect]}"))
        return [replace(each, cost=cost) for each in self._measure(name, aspect, given)]

    def judge(self, name: str, scores: Mapping[str, Scores], aspect: str) -> list[Outcome]:
        """Measure scores that were made elsewhere, which are given by the name of each split."""

        def score(split: Split) -> list[Sparse]:
            return [outside_block(scores[split.name], aspect, split, raw=self.raw)]

        job = partial(_answer, score, aspect, self.example(aspect), self.raw)
        return self._measure(name, aspect, map(job, self._testing(aspect)))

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

    def _testing(self, aspect: str) -> list[Split]:
        return [split for split in self.splits if aspect in split.aspects]

    def _measure(self, name: str, aspect: str, given: Iterable[list[Answers]]) -> list[Outcome]:
        groups: dict[str, list[Fold]] = {}
        for split, of_split in zip(self._testing(aspect), given, strict=True):
            for targets, answer in zip(split.groups(aspect), of_split, strict=True):
                groups.setdefault(targets.group, []).append(Fold(split.repeat, targets, answer))
        example = self.example(aspect)
        return [outcome_of(name, folds, example, self._yardstick) for folds in groups.values()]


def _whole_model(method: Method, split: Split, aspect: str) -> HoldsOut | None:
    if split.whole is None:
        return None
    if not isinstance(model := method.fit(split.whole.focus(aspect)), HoldsOut):
        raise GuiltbyError("it has no cheap leave-one-out scores; use --folds")
    return model


def _answer(
    score: Callable[[Split], Iterable[Sparse]], aspect: str, example: int, raw: bool, split: Split
) -> list[Answers]:
    return list(answers(score(split), aspect, split, example=example, raw=raw))
