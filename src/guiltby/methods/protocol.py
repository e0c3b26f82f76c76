"""What a method is. A user's own needs only `fit`, and a model with `score`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask, Sparse
from guiltby.core.study import Study


class Model(Protocol):
    def score(self, proteins: Indices) -> Floats:
        """A dense block of `proteins` by the fitted study's `labels.terms`.

        Scores are finite, higher for likelier pairs, and on the method's own scale. A protein's
        scores do not depend on which others are asked for with it.
        """


class Method(Protocol):
    """A frozen dataclass of parameters. Random methods have a field named `seed`."""

    def fit(self, study: Study) -> Model:
        """Learn `study.labels`, the labels of one aspect."""


@runtime_checkable
class HoldsOut(Protocol):
    """A model that spares the shared calibration step a second fit."""

    def held_out(self, proteins: Indices) -> Floats:
        """Like `score`, for known proteins, each as if its own labels had been hidden."""


@runtime_checkable
class Rescales(Protocol):
    """A model whose scores change their scale from fit to fit, as sums over known proteins do."""

    def unit(self) -> Floats | float:
        """The positive number, for all terms or for each, by which calibration divides scores."""


def comparable_scores(model: Model, proteins: Indices) -> Floats:
    """Scores on a scale that a trial's fit shares with the final one."""
    scores = model.score(proteins)
    return scores / model.unit() if isinstance(model, Rescales) else scores


@dataclass(frozen=True)
class Trial:
    """Scores that were made without the labels beside them. All are proteins by terms."""

    scores: Floats
    truth: Sparse
    held: Sparse | None = None
    """For partial knowledge: the pairs that stayed visible, and so do not count."""
    probabilistic: bool = False

    def of_rows(self, rows: Mask) -> "Trial":
        held = None if self.held is None else self.held[rows]
        return Trial(self.scores[rows], self.truth[rows], held, self.probabilistic)

    @property
    def open_pairs(self) -> Mask:
        return np.ones(self.scores.shape, bool) if self.held is None else self.held.toarray() == 0


@runtime_checkable
class Validates(Protocol):
    """A model that sets proteins aside as it learns, and so brings its own trials."""

    def trial(self, *, partial: bool) -> Trial: ...


@dataclass(frozen=True)
class Calls:
    """A paper's own yes/no decisions, for a block of proteins by terms."""

    called: Mask
    details: Mapping[str, np.ndarray] = field(default_factory=dict)
    """What the paper attaches to a call, such as "confidence"; each broadcasts to the block."""


@runtime_checkable
class Decides(Protocol):
    """A model with its paper's own decision rule, which `--raw` writes to `calls.tsv`."""

    def decide(self, proteins: Indices) -> Calls: ...


@dataclass(frozen=True)
class Shares:
    """For some pairs: the score without any evidence, and what each source adds to it."""

    baseline: Floats
    by_source: Mapping[str, Floats]


@runtime_checkable
class Explains(Protocol):
    """A model whose scores are probabilities that it can take apart by source."""

    def shares(self, proteins: Indices, terms: Indices) -> Shares:
        """For pairs, in order of their proteins. Terms are columns of the labels."""

    def similar(self, proteins: Indices) -> Sparse:
        """All proteins by all proteins: the few on which each of `proteins` relies most."""


@runtime_checkable
class Prepares(Protocol):
    """A model that puts off some learning until it knows whom it will score."""

    def prepare(self, proteins: Indices) -> None: ...


@runtime_checkable
class Describes(Protocol):
    def describe(self) -> dict[str, Any]:
        """A few fitted facts for `run.json`, such as each source's weight."""
