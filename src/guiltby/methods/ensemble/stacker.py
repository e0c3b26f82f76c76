"""The ensemble's second level: boosted trees correct the blend on each protein's candidates."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self

import lightgbm
import numpy as np
from scipy.optimize import nnls
from scipy.special import expit

from guiltby.core.arrays import Floats, Indices, Mask, blocks
from guiltby.core.jobs import run_jobs, workers
from guiltby.methods.calibration import Logistic, sample_pairs
from guiltby.methods.ensemble.background import Background
from guiltby.methods.ensemble.components import Components
from guiltby.methods.ensemble.features import FLOOR, SIZE, Block, Column, as_table
from guiltby.methods.ensemble.tallies import gather

BLOCK_CELLS = 1_000_000
BLEND_CELLS = 4_000_000
TREES = {
    "objective": "binary",
    "learning_rate": 0.1,
    "num_leaves": 24,
    "min_sum_hessian_in_leaf": 30,
    "lambda_l2": 100,
    "feature_fraction": 0.6,
    "max_bin": 63,
    "bin_construct_sample_cnt": 30_000,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
ALWAYS_KEPT = 0.15
"""Pairs that the blend finds less likely than this are thinned out for training."""


@dataclass(frozen=True)
class Stacker:
    weights: Mapping[str, float]
    """Of the components in the blend."""
    base: Logistic
    """From the blend to log odds, which is all that terms outside the candidates get."""
    trees: lightgbm.Booster | None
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
        stacker = cls(*_fit_blend(components, background, sample, seed), None, candidates)
        job = partial(stacker._examples, components, background, seed)
        pieces = list(run_jobs(job, blocks(proteins, width, BLOCK_CELLS), local=True))
        table, truth, weights, start = map(
            np.concatenate, zip(*(p[1:] for p in pieces), strict=True)
        )
        if not trees or truth.all() or not truth.any():
            return stacker
        settings = TREES | {"monotone_constraints": pieces[0][0], "seed": seed}
        data = lightgbm.Dataset(table, truth, weight=weights, init_score=start)
        booster = lightgbm.train(settings | {"num_threads": workers()}, data, trees)
        return cls(stacker.weights, stacker.base, booster, candidates)

    def probabilities(
        self, components: Components, background: Background, proteins: Indices
    ) -> Floats:
        """Proteins by terms."""
        block = Block.of(components, background, proteins, self.weights)
        odds = self.base_odds(block.blend, components.labels.sizes)
        terms = block.candidates(self.candidates)
        corrected = np.take_along_axis(odds, terms, axis=1)
        everything = np.ones(terms.shape, dtype=bool)
        corrected += self.corrections(block.columns(terms), everything).reshape(terms.shape)
        np.put_along_axis(odds, terms, corrected, axis=1)
        return expit(odds)

    def base_odds(self, blend: Floats, sizes: Floats) -> Floats:
        return self.base.log_odds(*_views(blend, sizes))

    def corrections(self, columns: list[Column], keep: Mask) -> Floats:
        if self.trees is None or not keep.any():
            return np.zeros(np.count_nonzero(keep))
        table = as_table(columns, keep)
        return np.asarray(self.trees.predict(table, raw_score=True, num_threads=workers()))

    def _examples(
        self, components: Components, background: Background, seed: int, proteins: Indices
    ) -> tuple[list[int], Floats, Mask, Floats, Floats]:
        labels, rng = components.labels, np.random.default_rng([seed, proteins[0]])
        block = Block.of(components, background, proteins, self.weights)
        terms = block.candidates(self.candidates)
        truth = gather(labels.matrix[proteins], terms) > 0
        start = self.base_odds(np.take_along_axis(block.blend, terms, axis=1), labels.sizes[terms])
        chance = np.where(truth, 1, np.clip(expit(start) / ALWAYS_KEPT, 0.05, 1))
        # A term that only this protein has would not be on offer to a new one.
        keep = (rng.random(terms.shape) < chance) & (labels.sizes[terms] > truth)
        if background.held is not None:
            keep &= gather(background.held[proteins], terms) == 0
        # Exact sizes would let the trees tell who had been subtracted from them.
        blur = np.exp(rng.normal(0, 0.1, terms.shape))
        columns = [
            Column(SIZE, column.values * blur) if column.name == SIZE else column
            for column in block.columns(terms)
        ]
        rising = [int(column.rising) for column in columns]
        return rising, as_table(columns, keep), truth[keep], 1 / chance[keep], start[keep]


def _views(blend: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    return np.arcsinh(blend / FLOOR), np.log(sizes)


def _fit_blend(
    components: Components, background: Background, proteins: Indices, seed: int
) -> tuple[dict[str, float], Logistic]:
    labels, block = components.labels, Block.of(components, background, proteins, {})
    truth = labels.matrix[proteins].toarray() > 0
    open_pairs = labels.sizes > truth
    if background.held is not None:
        open_pairs &= background.held[proteins].toarray() == 0
    # For partial knowledge the prior is far too high, so it gets a weight like the rest.
    parts = {**block.departures}
    design = np.array([(part * open_pairs).ravel() for part in parts.values()])
    gram = (design @ design.T).astype(np.float64) + np.eye(len(design))
    root = np.linalg.cholesky(gram)
    target = design @ (truth - block.blend).ravel()
    fitted, _ = nnls(root.T, np.linalg.solve(root, target))
    weights = dict(zip(parts, fitted.tolist(), strict=True))
    blend = block.blend + sum(np.float32(weights[name]) * part for name, part in parts.items())
    cells, counts = sample_pairs(blend, truth & open_pairs, open_pairs, np.random.default_rng(seed))
    views = _views(blend[cells], labels.sizes[cells[1]])
    return weights, Logistic.fit(views, truth[cells], counts)
