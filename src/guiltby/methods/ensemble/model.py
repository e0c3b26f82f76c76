"""A fitted ensemble: which stacker scores which protein."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit

from guiltby.core.arrays import (
    Floats,
    Indices,
    Sparse,
    binary,
    blocks,
    indicator,
    kept,
    placed_at,
    row_counts,
    top_of_rows,
)
from guiltby.core.jobs import run_jobs
from guiltby.methods.ensemble.attribution import attribute
from guiltby.methods.ensemble.background import VIEWS, Associations, Background, View, views_of
from guiltby.methods.ensemble.components import Components
from guiltby.methods.ensemble.features import Block
from guiltby.methods.ensemble.local_ridge import Mixture
from guiltby.methods.ensemble.stacker import BLOCK_CELLS, Stacker
from guiltby.methods.ensemble.tempering import tempered
from guiltby.methods.protocol import Shares, Trial

if TYPE_CHECKING:
    from guiltby.methods.ensemble.method import Ensemble

MOST_SIMILAR = 8
FEWER = {"informed": 2, "partial": 4}
"""These views cost more for each example, and gain less from many."""


@dataclass(frozen=True, eq=False)
class EnsembleModel:
    """One stacker for each view of a protein, trained when it is first needed."""

    method: "Ensemble"
    mixture: Mixture
    components: Components
    examples: Indices
    aside: Indices
    """Annotated proteins that nothing was tuned on."""
    stackers: dict[View, Stacker] = field(default_factory=dict)
    _backgrounds: dict[tuple[View, bool], Background] = field(default_factory=dict)

    def prepare(self, proteins: Indices) -> None:
        """Train side by side the stackers that `proteins` and their trials need."""
        views = {*self._views[proteins]}
        if not self.components.labels.known[proteins].all():
            views |= {*self._trial_views}
        needed = [view for number, view in enumerate(VIEWS) if number in views]
        list(run_jobs(self.stacker, needed[::-1], local=True))
        for view in needed:
            self.background(view)

    def score(self, proteins: Indices) -> Floats:
        scores = np.empty((len(proteins), len(self.components.labels.terms)), dtype=np.float32)
        for view, rows in self._pieces(self._views[proteins]):
            odds = self.stacker(view).log_odds(self.block(view, proteins[rows]))
            odds = tempered(odds, self.components.labels.prior, view)
            # NumPy's vectorised exp is several times as fast as SciPy's expit.
            scores[rows] = 1 / (1 + np.exp(-np.maximum(odds, -80)))
        return scores

    def trial(self, *, partial: bool) -> Trial:
        proteins, truth = self.aside, self.components.labels.matrix[self.aside]
        pieces = list(self._pieces(self._views[proteins] if partial else self._trial_views))
        stackers = {view: self.stacker(view) for view, _ in pieces}

        def rehearse(piece: tuple[View, Indices]) -> Floats:
            view, rows = piece
            return expit(stackers[view].log_odds(self.block(view, proteins[rows], rehearsed=True)))

        scores = np.empty(truth.shape, dtype=np.float32)
        for (_, rows), found in zip(pieces, run_jobs(rehearse, pieces, local=True), strict=True):
            scores[rows] = found
        if not partial:
            return Trial(scores, truth, probabilistic=True)
        held = self._held[proteins]
        return Trial(scores, binary(truth > held), held, probabilistic=True)

    def shares(self, proteins: Indices, terms: Indices) -> Shares:
        everyone, owner = np.unique(proteins, return_inverse=True)
        pairs_of = indicator(owner, np.arange(len(owner)), (len(everyone), len(owner)))

        def explain(piece: tuple[View, Indices]) -> tuple[Indices, Shares]:
            view, few = piece[0], everyone[piece[1]]
            pairs = pairs_of[piece[1]].indices
            rows = np.searchsorted(few, proteins[pairs])
            return pairs, attribute(self.stacker(view), self.block(view, few), rows, terms[pairs])

        baseline = np.zeros(len(proteins), dtype=np.float32)
        by_source: dict[str, Floats] = defaultdict(lambda: np.zeros_like(baseline))
        for pairs, found in run_jobs(explain, [*self._pieces(self._views[everyone])], local=True):
            baseline[pairs] = found.baseline
            for source, share in found.by_source.items():
                by_source[source][pairs] = share
        return Shares(baseline, dict(by_source))

    def similar(self, proteins: Indices) -> Sparse:
        voters, size = self.components.local.voters(proteins), len(self.components.study)
        return placed_at(top_of_rows(kept(voters, voters.data > 0), MOST_SIMILAR), proteins, size)

    def describe(self) -> dict[str, Any]:
        used = np.abs(self.components.local.weights).sum(axis=(0, 2), dtype=np.float64)
        shares: dict[str, float] = defaultdict(float)
        for kernel, weight in zip(self.components.kernels, used.tolist(), strict=True):
            shares[kernel.source] += weight / float(used.sum() or 1)
        return {"kernel_shares": {source: round(share, 4) for source, share in shares.items()}}

    def background(self, view: View, *, rehearsed: bool = False) -> Background:
        if view == "bare":
            return Background()
        if (view, rehearsed) not in self._backgrounds:
            rng = np.random.default_rng(self.method.seed)
            self._backgrounds[view, rehearsed] = (
                self._associations.rehearsed(view, np.r_[self.examples, self.aside], rng)
                if rehearsed
                else self._associations.background(view)
            )
        return self._backgrounds[view, rehearsed]

    def stacker(self, view: View) -> Stacker:
        if view not in self.stackers:
            method, examples = self.method, self.examples
            if view == "partial":
                gains = row_counts(self.components.labels.matrix) > row_counts(self._held)
                examples = examples[gains[examples]] if gains[examples].any() else examples
            if view != "bare":
                examples = examples[: max(method.examples // FEWER[view], 1)]
            self.stackers[view] = Stacker.fit(
                self.components,
                self.background(view, rehearsed=True),
                examples,
                candidates=method.candidates,
                trees=method.trees,
                seed=method.seed,
            )
        return self.stackers[view]

    @cached_property
    def _associations(self) -> Associations:
        return Associations.of(self.components.study)

    @cached_property
    def _views(self) -> Indices:
        return views_of(self.components.study)

    @cached_property
    def _trial_views(self) -> Indices:
        """For the proteins set aside: the same mix of views as the really unknown ones have."""
        study, size = self.components.study, len(self.aside)
        real = np.sort(self._views[~study.labels.known & study.evidence.covered])
        if not len(real):
            return np.zeros(size, dtype=int)
        mix = real[np.linspace(0, len(real) - 1, size).astype(int)]
        return np.random.default_rng(self.method.seed).permutation(mix)

    @property
    def _held(self) -> Sparse:
        return self.background("partial", rehearsed=True).held

    def _pieces(self, views: Indices) -> Iterator[tuple[View, Indices]]:
        width = len(self.components.labels.terms)
        for number in np.unique(views):
            for rows in blocks(np.flatnonzero(views == number), width, BLOCK_CELLS):
                yield VIEWS[number], rows

    def block(self, view: View, proteins: Indices, *, rehearsed: bool = False) -> Block:
        background = self.background(view, rehearsed=rehearsed)
        return Block.of(self.components, background, proteins, self.stacker(view).weights)
