"""From any method's scores to probabilities, learnt on held-out pairs.

The log odds are a sum of rising, piecewise-linear curves, so the order within a term is kept.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numba import njit
from scipy.optimize import nnls
from scipy.special import expit, logit

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Mask, reciprocal
from guiltby.methods.protocol import Trial

Lift = Callable[[Floats], Floats]

SAMPLED_PAIRS = 40_000
LEAST_RISE = 0.01
SHRINKAGE = 0.05


@dataclass(frozen=True)
class Logistic:
    """A logistic model with one strictly rising curve for each view of a pair."""

    knots: tuple[Floats, ...]
    heights: tuple[Floats, ...]

    def log_odds(self, *views: Floats) -> Floats:
        """Each view broadcasts to the first."""
        total = np.zeros(views[0].shape, dtype=np.float32)
        for view, knots, heights in zip(views, self.knots, self.heights, strict=True):
            values = np.empty(view.shape, dtype=np.float32)
            exact = np.ravel(view).astype(np.result_type(view, np.float32), copy=False)
            _curve(exact, knots.astype(exact.dtype), heights, values.ravel())
            total += values
        return total

    @classmethod
    def fit(cls, views: Sequence[Floats], truth: Mask, weights: Floats) -> Self:
        knots = tuple(_knots(view, truth) for view in views)
        ramps = [
            np.clip((view[:, None] - at[:-1]) / np.diff(at), 0, 1)
            for view, at in zip(views, knots, strict=True)
        ]
        design = np.hstack([np.ones((len(truth), 1)), *ramps])
        fitted = _rises(design, truth, weights)
        rises = np.split(fitted[1:], np.cumsum([len(at) - 1 for at in knots])[:-1])
        heights = [np.concatenate([[0], np.cumsum(rise)]) for rise in rises]
        return cls(knots, (heights[0] + fitted[0], *heights[1:]))


@njit(nogil=True, cache=True, error_model="numpy")
def _curve(x: Floats, knots: Floats, heights: Floats, y: Floats) -> None:
    """Interpolate as a sum of ramps, which vectorises and never falls through rounding."""
    span = max(knots[-1] - knots[0], np.float32(1e-30))
    for start in range(0, len(x), 1024):
        xs, ys = x[start : start + 1024], y[start : start + 1024]
        for i in range(len(xs)):
            # Beyond the knots the curve flattens, but makes no ties.
            beyond = xs[i] - min(max(xs[i], knots[0]), knots[-1])
            ys[i] = np.float32(heights[0]) + np.float32(0.5) * beyond / (span + abs(beyond))
        for k in range(len(knots) - 1):
            low, high = knots[k], knots[k + 1]
            rise, width = np.float32(heights[k + 1] - heights[k]), high - low
            for i in range(len(xs)):
                ys[i] += rise * ((min(max(xs[i], low), high) - low) / width)


def _knots(view: Floats, truth: Mask) -> Floats:
    """Mostly where the true pairs lie, since nearly all pairs are false and score low."""
    if not len(view):
        return np.zeros(1)
    inner = np.linspace(0, 1, int(np.clip(truth.sum() // 100, 2, 10)) + 1)
    everywhere = np.quantile(view, [0, 0.02, 0.2, 0.5, 1], method="nearest")
    among_true = np.quantile(view[truth], inner, method="nearest") if truth.any() else inner[:0]
    # Knots must stay apart in single precision, in which most scores come.
    knots = np.concatenate([everywhere, among_true])
    return knots[np.unique(knots.astype(np.float32), return_index=True)[1]].astype(np.float64)


def _rises(design: Floats, truth: Mask, weights: Floats) -> Floats:
    """Logistic regression by Newton's method, with every weight but the first kept positive."""
    size, rate = design.shape[1], (weights @ truth + 0.5) / (weights.sum() + 1)
    start = rises = np.r_[logit(rate) - 3, np.full(size - 1, 6 / size)]
    lowest = np.r_[-100, np.full(size - 1, LEAST_RISE)]

    def loss(rises: Floats) -> float:
        odds = design @ rises
        penalty = SHRINKAGE * np.sum((rises - start) ** 2) / 2
        return weights @ (np.logaddexp(0, odds) - truth * odds) + penalty

    best = loss(rises)
    for _ in range(50):
        chance = expit(design @ rises)
        slope = (weights * (chance - truth)) @ design + SHRINKAGE * (rises - start)
        curvature = (design.T * (weights * chance * (1 - chance))) @ design
        curvature += SHRINKAGE * np.eye(size)
        step = (
            lowest + nonnegative_solution(curvature, curvature @ (rises - lowest) - slope) - rises
        )
        if -slope @ step < 1e-6 * best:
            break
        while (tried := loss(rises + step)) > best:
            step /= 2
        rises, best = rises + step, tried
    return rises


def nonnegative_solution(gram: Floats, target: Floats) -> Floats:
    """The x >= 0 that minimises x' gram x / 2 - target' x."""
    root = np.linalg.cholesky(gram)
    return nnls(root.T, np.linalg.solve(root, target), maxiter=50 * len(target))[0]


def sample_pairs(
    scores: Floats, truth: Mask, open_pairs: Mask, rng: np.random.Generator
) -> tuple[tuple[np.ndarray, ...], Floats]:
    """Cells that stand for all open pairs, and their weights: mostly true or high-scoring ones."""
    chance = np.full(scores.shape, min(1, SAMPLED_PAIRS / 3 / scores.size), dtype=np.float32)
    glimpse = rng.choice(scores.ravel(), 200_000)
    for share in (30, 6):
        high = scores > np.quantile(glimpse, max(0, 1 - share * truth.mean()))
        chance[high] = np.maximum(chance[high], SAMPLED_PAIRS / 3 / max(high.sum(), 1))
    chance[truth] = SAMPLED_PAIRS / 3 / max(truth.sum(), 1)
    cells = np.nonzero(open_pairs & (rng.random(scores.shape, dtype=np.float32) < chance))
    return cells, 1 / np.minimum(chance[cells], 1).astype(np.float64)


@dataclass(frozen=True)
class TermAdjustment:
    """Weighs a raw score against its term's usual scores and its term's frequency."""

    centre: Floats
    scale: Floats
    prior: Floats
    curves: Logistic

    def log_odds(self, scores: Floats) -> Floats:
        unusual = (scores - self.centre) * self.scale
        return self.curves.log_odds(scores, unusual, np.log(self.prior))

    @classmethod
    def fit(cls, trial: Trial, prior: Floats, rng: np.random.Generator) -> Self:
        scores, truth = trial.scores, trial.truth.toarray() > 0
        centre, spread = scores.mean(axis=0, dtype=np.float64), scores.std(axis=0, dtype=np.float64)
        varies = spread > 1e-6 * np.abs(centre)
        # A rare term barely varies if the trial hid its members, so every score would be unusual.
        least = np.quantile(spread[varies], 0.25) if varies.any() else 0
        scale = reciprocal(spread + least) * varies
        (row, term), weights = sample_pairs(scores, truth, trial.open_pairs, rng)
        raw = scores[row, term]
        views = raw, (raw - centre[term]) * scale[term], np.log(prior[term])
        return cls(centre, scale, prior, Logistic.fit(views, truth[row, term], weights))


@dataclass(frozen=True)
class Calibration:
    by_term: TermAdjustment | None
    """None for scores that are probabilities already."""
    overall: Logistic
    """Mends what is left, once scores are consistent with the hierarchy."""

    def probabilities(self, scores: Floats, lift: Lift, lowest: float = 0) -> Floats:
        """Those below `lowest` may be given as 0, which spares most of the work."""
        if self.by_term or not lowest:
            return expit(self.overall.log_odds(lift(_log_odds(scores, self.by_term))))
        steps = np.geomspace(1e-12, 1, 200, dtype=np.float32)[None]
        too_low = steps[self.probabilities(steps, np.asarray) < lowest].max(initial=0)
        lifted = lift(scores).astype(np.float32, copy=False)
        likely = np.flatnonzero(lifted >= too_low)
        found = np.zeros(lifted.shape, np.float32)
        found.flat[likely] = self.probabilities(lifted.take(likely), np.asarray)
        return found

    @classmethod
    def fit(cls, trial: Trial, labels: Labels, lift: Lift, rng: np.random.Generator) -> Self:
        by_term = None
        if not trial.probabilistic:
            # Frequencies that counted the trial's own labels would betray them.
            others = max(labels.known.sum() - len(trial.scores), 1)
            prior = (labels.sizes - trial.truth.sum(axis=0) + 0.5) / others
            by_term = TermAdjustment.fit(trial, prior, rng)
        odds, truth = lift(_log_odds(trial.scores, by_term)), trial.truth.toarray() > 0
        cells, weights = sample_pairs(odds, truth, trial.open_pairs, rng)
        overall = Logistic.fit([odds[cells]], truth[cells], weights)
        if by_term:
            return cls(replace(by_term, prior=labels.prior), overall)
        # The model has learnt its probabilities from more proteins than the trial has.
        nudged = (2 * overall.knots[0] + overall.heights[0]) / 3
        return cls(None, replace(overall, heights=(nudged,)))


def _log_odds(scores: Floats, by_term: TermAdjustment | None) -> Floats:
    return by_term.log_odds(scores) if by_term else logit(np.clip(scores, 1e-12, 1 - 1e-6))
