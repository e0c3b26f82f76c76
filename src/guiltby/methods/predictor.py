"""The step that all methods share: from a fitted model to probabilities that can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Sparse, blocks
from guiltby.core.jobs import run_jobs
from guiltby.core.scores import Scores
from guiltby.core.study import Study
from guiltby.methods.assessment import Assessment
from guiltby.methods.calibration import Lift
from guiltby.methods.protocol import Method, Model, Prepares, comparable_scores
from guiltby.methods.trials import run_trial

BLOCK_CELLS = 4_000_000


def fit_predictor(method: Method, study: Study, seed: int = 0) -> "Predictor":
    """Fit `method` to the aspect in focus."""
    return Predictor(study, method, method.fit(study), seed)


@dataclass(frozen=True, eq=False)
class Predictor:
    """Proteins with and without terms in the aspect are calibrated apart, each on first use."""

    study: Study
    method: Method
    model: Model
    seed: int = 0
    assessments: dict[bool, Assessment] = field(default_factory=dict)
    """By whether knowledge is partial. A stored model brings its own."""

    def assessment(self, *, partial: bool = False) -> Assessment:
        if partial not in self.assessments:
            trial = run_trial(self.method, self.model, self.study, partial=partial, seed=self.seed)
            labels = self.study.labels
            self.assessments[partial] = Assessment.of(trial, labels, self._lift, self.seed)
        return self.assessments[partial]

    @property
    def cutoff(self) -> float:
        """The probability from which calls gave the best F on held-out proteins."""
        return self.assessment().cutoff

    def probabilities(self, proteins: Indices, lowest: float = 0) -> Floats:
        """A dense block by `labels.terms`: never above a parent, and 0 under a NOT statement.

        Those below `lowest` may be given as 0.
        """
        scores, known = comparable_scores(self.model, proteins), self.study.labels.known[proteins]
        denied = self._denied[proteins].nonzero()
        scores = np.array(scores)
        scores[denied] = np.minimum(scores[denied], 0)
        probabilities = np.empty(scores.shape, dtype=np.float32)
        for kind in np.unique(known).tolist():
            calibration = self.assessment(partial=kind).calibration
            rows = slice(None) if (known == kind).all() else known == kind
            probabilities[rows] = calibration.probabilities(scores[rows], self._lift, lowest)
        probabilities[denied] = 0
        return probabilities

    def scores(self, proteins: Indices, min_score: float = 0.01, raw: bool = False) -> Scores:
        """New pairs from `min_score` up: none that is known already, and none that is denied.

        With `raw`, the scores are the method's own, and `min_score` does not apply.
        """
        empty = sparse.csr_array((0, len(self.study.ontology)), dtype=np.float32)
        parts = [block.matrix for block in self.score_blocks(proteins, min_score, raw)]
        matrix = sparse.vstack([empty, *parts], format="csr")
        return Scores(self.study.proteins[proteins], self.study.ontology, matrix)

    def score_blocks(
        self, proteins: Indices, min_score: float = 0.01, raw: bool = False
    ) -> Iterator[Scores]:
        """The same scores, a few proteins at a time."""
        if isinstance(self.model, Prepares):
            self.model.prepare(proteins)
        for kind in [] if raw else np.unique(self.study.labels.known[proteins]).tolist():
            self.assessment(partial=kind)
        pieces = blocks(proteins, len(self.study.labels.terms), BLOCK_CELLS)
        return run_jobs(partial(self._block, min_score, raw), pieces)

    def closed(self, proteins: Indices) -> Sparse:
        """The pairs that are known or denied, and so are never predicted."""
        return self.study.labels.matrix[proteins] + self._denied[proteins]

    def _block(self, min_score: float, raw: bool, proteins: Indices) -> Scores:
        labels = self.study.labels
        values = self.model.score(proteins) if raw else self.probabilities(proteins, min_score)
        keep = np.ones(values.shape, dtype=bool) if raw else values >= min_score
        keep[self.closed(proteins).nonzero()] = False
        rows, columns = np.nonzero(keep)
        starts = np.searchsorted(rows, np.arange(len(proteins) + 1)).astype(np.int32)
        entries = values[keep], labels.terms[columns].astype(np.int32), starts
        matrix = sparse.csr_array(entries, shape=(len(proteins), len(self.study.ontology)))
        return Scores(self.study.proteins[proteins], self.study.ontology, matrix)

    @cached_property
    def _lift(self) -> Lift:
        return self.study.ontology.lifter(self.study.labels.terms)

    @cached_property
    def _denied(self) -> Sparse:
        return self.study.annotations.negatives()[:, self.study.labels.terms]
