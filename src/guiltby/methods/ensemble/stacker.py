"""The ensemble's second level: boosted trees correct the blend on each protein's candidates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from scipy.special import expit, logit

from guiltby.core.arrays import Floats, Indices, Mask, blocks
from guiltby.core.jobs import run_jobs
from guiltby.methods.calibration import Logistic, nonnegative_solution, sample_pairs
from guiltby.methods.ensemble.background import Background
from guiltby.methods.ensemble.components import GLOBAL, LOCAL, Components
from guiltby.methods.ensemble.features import FLOOR, SIZE, Block, Column, as_table
from guiltby.methods.ensemble.forest import Forest
from guiltby.methods.ensemble.tallies import gather

BLOCK_CELLS = 1_000_000
BLEND_CELLS = 1_000_000
LEAST_CHANCE = 0.008
"""Pairs are drawn for training by how wrong the blend is about them, and weighted back."""


@dataclass(frozen=True)
class Stacker:
    weights: Mapping[str, float]
    """Of the components in the blend."""
    base: Logistic
    """From the blend to log odds, which is all that terms outside the candidates get."""
    trees: Forest
    candidates: int

    @classmethod
    def fit(
        cls,
        components: Components,
        background: Background,
        proteins: Indices,
        *,
        candidates: int,
        trees: int,
        seed: int,
    ) -> Self:
        width = len(components.labels.terms)
        sample = np.sort(proteins[: max(300, BLEND_CELLS // width)])
        stacker = cls(*_fit_blend(components, background, sample, seed), Forest.of([]), candidates)
        job = partial(stacker._examples, components, background, seed)
        pieces = list(run_jobs(job, blocks(proteins, width, BLOCK_CELLS), local=True))
        rising, *examples = zip(*pieces, strict=True)
        forest = Forest.grow(*map(np.hstack, examples), rising=rising[0], trees=trees, seed=seed)
        return replace(stacker, trees=forest)

    def log_odds(self, block: Block) -> Floats:
        """Proteins by terms."""
        odds = self.base_odds(block.blend, block.departures[GLOBAL], block.components.labels.sizes)
        terms = block.candidates(self.candidates)
        corrected = np.take_along_axis(odds, terms, axis=1)
        corrected += self.trees.log_odds(as_table(block.columns(terms))).reshape(terms.shape)
        np.put_along_axis(odds, terms, corrected, axis=1)
        new = block.unprecedented
        odds[new] = modest_odds(block.components.labels.prior, block.departures[LOCAL][new])
        return odds

    def base_odds(self, blend: Floats, trend: Floats, sizes: Floats) -> Floats:
        return self.base.log_odds(*_views(blend, trend, sizes))

    def _examples(
        self, components: Components, background: Background, seed: int, proteins: Indices
    ) -> tuple[list[bool], Floats, Mask, Floats, Floats]:
        labels, rng = components.labels, np.random.default_rng([seed, proteins[0]])
        block = Block.of(components, background, proteins, self.weights)
        terms = block.candidates(self.candidates)
        truth = gather(labels.matrix[proteins], terms) > 0
        others = labels.sizes[terms] - truth
        blend, trend = (
            np.take_along_axis(each, terms, 1) for each in (block.blend, block.departures[GLOBAL])
        )
        start = self.base_odds(blend, trend, np.maximum(others, 1))
        chance = np.clip(np.abs(truth - expit(start)), LEAST_CHANCE, 1)
        # A term that only this protein has would not be on offer to a new one.
        keep = (rng.random(terms.shape) < chance) & (others > 0)
        if background.held is not None:
            keep &= gather(background.held[proteins], terms) == 0
        # Exact sizes would let the trees tell who had been subtracted from them.
        blur = np.exp(rng.normal(0, 0.1, terms.shape))
        columns = [
            Column(SIZE, column.values * blur) if column.name == SIZE else column
            for column in block.columns(terms)
        ]
        rising = [column.rising for column in columns]
        return (
            rising,
            as_table(columns).compress(keep.ravel(), axis=1),
            truth[keep],
            1 / chance[keep],
            start[keep],
        )


def modest_odds(prior: Floats, local: Floats) -> Floats:
    """By the local ridge alone, for proteins unlike any example, of which trees say anything."""
    return logit(np.clip(prior + local, prior / 10, 0.99))


def _views(blend: Floats, trend: Floats, sizes: Floats) -> tuple[Floats, ...]:
    """The global ridge adds little to the blend, but it ranks the pairs that no neighbour has."""
    return np.arcsinh(blend / FLOOR), trend * sizes ** np.float32(-0.75), np.log(sizes)


def _fit_blend(
    components: Components, background: Background, proteins: Indices, seed: int
) -> tuple[dict[str, float], Logistic]:
    labels, block = components.labels, Block.of(components, background, proteins, {})
    truth = labels.matrix[proteins].toarray() > 0
    open_pairs = labels.sizes > truth
    if background.held is not None:
        open_pairs &= background.held[proteins].toarray() == 0
    parts = block.departures
    design = np.array([(part * open_pairs).ravel() for part in parts.values()])
    gram = (design @ design.T).astype(np.float64) + np.eye(len(design))
    fitted = nonnegative_solution(gram, design @ (truth - block.blend).ravel())
    weights = dict(zip(parts, fitted.tolist(), strict=True))
    blend = block.blend + sum(np.float32(weights[name]) * part for name, part in parts.items())
    cells, counts = sample_pairs(blend, truth & open_pairs, open_pairs, np.random.default_rng(seed))
    views = _views(blend[cells], parts[GLOBAL][cells], labels.sizes[cells[1]] - truth[cells])
    return weights, Logistic.fit(views, truth[cells], counts)
