"""The ensemble as a method: who is set aside, and which stacker scores which protein."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from guiltby.core.arrays import (
    Floats,
    Indices,
    Sparse,
    binary,
    blocks,
    indicator,
    kept,
    row_counts,
    top_of_rows,
)
from guiltby.core.jobs import run_jobs
from guiltby.core.study import Study
from guiltby.evidence.kernels import kernels
from guiltby.methods.ensemble.attribution import attribute
from guiltby.methods.ensemble.background import VIEWS, Background, View, views_of
from guiltby.methods.ensemble.components import Components
from guiltby.methods.ensemble.features import Block
from guiltby.methods.ensemble.local_ridge import Mixture
from guiltby.methods.ensemble.mixing import learn_mixture
from guiltby.methods.ensemble.stacker import BLOCK_CELLS, Stacker
from guiltby.methods.parameters import parameter
from guiltby.methods.protocol import Shares, Trial

MOST_SET_ASIDE = 1200
MOST_SIMILAR = 8


@dataclass(frozen=True, kw_only=True)
class Ensemble:
    """Kernel ridge regression and votes on all the evidence, combined by boosted trees."""

    neighbours: int = parameter(48, "annotated neighbours in a protein's kernel ridge", low=1)
    candidates: int = parameter(150, "terms a protein that the trees score", low=1)
    trees: int = parameter(100, "boosted trees; 0 leaves the linear blend", low=0)
    examples: int = parameter(5000, "annotated proteins that the trees learn from, at most", low=10)
    seed: int = 0

    def fit(self, study: Study, *, scored: Indices | None = None) -> "EnsembleModel":
        """If only some proteins will be `scored`, naming them saves time."""
        rng = np.random.default_rng(self.seed)
        known = rng.permutation(np.flatnonzero(study.labels.known))
        aside, examples = np.split(known, [min(MOST_SET_ASIDE, len(known) // 5 + 1)])
        mixture = learn_mixture(kernels(study.evidence), study.labels, examples, rng)
        scored = np.arange(len(study)) if scored is None else scored
        needed = np.unique(np.r_[scored, aside, examples[: self.examples]])
        components = Components.build(study, mixture, needed, self.neighbours)
        return EnsembleModel(self, mixture, components, examples[: self.examples], np.sort(aside))


@dataclass(frozen=True, eq=False)
class EnsembleModel:
    """One stacker for each view of a protein, trained when the first such protein is scored."""

    method: Ensemble
    mixture: Mixture
    components: Components
    examples: Indices
    aside: Indices
    """Annotated proteins that nothing was tuned on."""
    stackers: dict[View, Stacker] = field(default_factory=dict)
    _backgrounds: dict[tuple[View, bool], Background] = field(default_factory=dict)

    def score(self, proteins: Indices) -> Floats:
        return self._scores(proteins, views_of(self.components.study)[proteins], rehearsed=False)

    def trial(self, *, partial: bool) -> Trial:
        study, proteins = self.components.study, self.aside
        truth, views = study.labels.matrix[proteins], views_of(study)
        if partial:
            scores = self._scores(proteins, views[proteins], rehearsed=True)
            held = self._held()[proteins]
            return Trial(scores, binary(truth > held), held, probabilistic=True)
        # The trial has the same mix of views as the proteins that are really unknown.
        real = np.sort(views[~study.labels.known & study.evidence.covered])
        like_real = np.zeros(len(proteins), dtype=int)
        if len(real):
            like_real = real[np.linspace(0, len(real) - 1, len(proteins)).astype(int)]
        like_real = np.random.default_rng(self.method.seed).permutation(like_real)
        return Trial(self._scores(proteins, like_real, rehearsed=True), truth, probabilistic=True)

    def shares(self, proteins: Indices, terms: Indices) -> Shares:
        views, everyone = views_of(self.components.study), np.unique(proteins)
        pieces = [
            (VIEWS[number], piece)
            for number in np.unique(views[everyone])
            for piece in blocks(everyone[views[everyone] == number], self._width, BLOCK_CELLS)
        ]

        def explain(job: tuple[View, Indices]) -> tuple[Indices, Shares]:
            view, piece = job
            stacker, pairs = self.stacker(view), np.flatnonzero(np.isin(proteins, piece))
            block = Block.of(self.components, self.background(view), piece, stacker.weights)
            rows = np.searchsorted(piece, proteins[pairs])
            return pairs, attribute(stacker, block, rows, terms[pairs])

        baseline = np.zeros(len(proteins), dtype=np.float32)
        by_source: dict[str, Floats] = defaultdict(lambda: np.zeros_like(baseline))
        for pairs, found in run_jobs(explain, pieces, local=True):
            baseline[pairs] = found.baseline
            for source, share in found.by_source.items():
                by_source[source][pairs] = share
        return Shares(baseline, dict(by_source))

    def similar(self, proteins: Indices) -> Sparse:
        voters, size = self.components.local.voters(proteins), len(self.components.study)
        placed = indicator(proteins, np.arange(len(proteins)), (size, len(proteins)))
        return placed @ top_of_rows(kept(voters, voters.data > 0), MOST_SIMILAR)

    @property
    def _width(self) -> int:
        return len(self.components.labels.terms)

    def describe(self) -> dict[str, Any]:
        shares: dict[str, float] = {}
        used = np.abs(self.components.local.weights).sum(axis=(0, 2), dtype=np.float64)
        for kernel, share in zip(self.components.kernels, used / (used.sum() or 1), strict=True):
            shares[kernel.source] = round(shares.get(kernel.source, 0) + share, 4)
        return {"kernel_shares": shares}

    def background(self, view: View, *, rehearsed: bool = False) -> Background:
        if (view, rehearsed) not in self._backgrounds:
            study, rng = self.components.study, np.random.default_rng(self.method.seed)
            self._backgrounds[view, rehearsed] = (
                Background.rehearsed(study, view, np.r_[self.examples, self.aside], rng)
                if rehearsed
                else Background.of(study, view)
            )
        return self._backgrounds[view, rehearsed]

    def stacker(self, view: View) -> Stacker:
        if view not in self.stackers:
            method, examples = self.method, self.examples
            if view == "partial":
                all_terms = row_counts(self.components.labels.matrix)[examples]
                gains = all_terms > row_counts(self._held())[examples]
                examples = examples[gains] if gains.any() else examples
            self.stackers[view] = Stacker.fit(
                self.components,
                self.background(view, rehearsed=True),
                examples,
                candidates=method.candidates,
                trees=method.trees,
                seed=method.seed,
            )
        return self.stackers[view]

    def _held(self) -> Any:
        return self.background("partial", rehearsed=True).held

    def _scores(self, proteins: Indices, views: Indices, *, rehearsed: bool) -> Floats:
        width = len(self.components.labels.terms)
        scores = np.empty((len(proteins), width), dtype=np.float32)
        for number in np.unique(views):
            view = VIEWS[number]
            stacker, background = self.stacker(view), self.background(view, rehearsed=rehearsed)
            for rows in blocks(np.flatnonzero(views == number), width, BLOCK_CELLS):
                scores[rows] = stacker.probabilities(self.components, background, proteins[rows])
        return scores
