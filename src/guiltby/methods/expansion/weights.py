"""A logistic regression of a list against all other proteins, with bounded, shrunken weights."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from guiltby.core.arrays import Floats, Mask

SAMPLED_OTHERS = 1500


class Fit(NamedTuple):
    intercept: float
    weights: Floats


def fit(
    views: Floats, nuisance: Floats, listed: Mask, counts: Floats, *, usual: float, pull: float
) -> Fit:
    """Weights of the `views`, which are never negative and are pulled towards `usual`.

    The `nuisance` columns take what credit they can, and are then dropped. Each row stands for
    `counts` proteins.
    """
    rows, width = counts > 0, views.shape[1]
    design = np.column_stack([views[rows], nuisance[rows], np.ones(rows.sum())])
    truth, counts, free = listed[rows], counts[rows], nuisance.shape[1]
    start = np.r_[np.full(width, usual), np.zeros(free), np.log(truth.sum() / counts.sum())]
    pulls = np.r_[np.full(width, pull), np.ones(free), 0]

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, drift = design @ weights, weights - start
        value = counts @ (np.logaddexp(0, odds) - truth * odds) + pulls @ drift**2 / 2
        return value, (counts * (expit(odds) - truth)) @ design + pulls * drift

    bounds = [(0, None)] * width + [(None, None)] * (free + 1)
    found = minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-7}).x
    return Fit(float(found[-1]), found[:width].astype(np.float32))


def sampled(likeness: Floats, listed: Mask, others: Mask, rng: np.random.Generator) -> Floats:
    """How many proteins each stands for: the list and its nearest rivals for one, most for none."""
    ranked = np.flatnonzero(others)[np.argsort(-likeness[others], kind="stable")]
    rivals, rest = np.split(ranked, [SAMPLED_OTHERS // 3 + listed.sum()])
    drawn = rng.permutation(rest)[:SAMPLED_OTHERS]
    counts = listed.astype(float)
    counts[rivals], counts[drawn] = 1, len(rest) / max(len(drawn), 1)
    return counts
