"""Intervals and paired comparisons, by resampling proteins."""

from dataclasses import dataclass

import numpy as np

from guiltby.core.arrays import Floats, blocks
from guiltby.measures.per_protein import Curve


def resample(curve: Curve, *, rounds: int = 1000, seed: int = 0) -> dict[str, Floats]:
    """The "fmax" and "smin" of each round, each at that round's best threshold.

    The draws depend only on the seed and the number of proteins, so the rounds of two
    predictors on the same proteins are paired.
    """
    rng, size = np.random.default_rng(seed), len(curve.tallies.true)
    found: dict[str, list[Floats]] = {"fmax": [], "smin": []}
    for block in blocks(np.arange(rounds), size, cells=1_000_000):
        counts = [np.bincount(rng.integers(size, size=size), minlength=size) for _ in block]
        curves = curve.resampled(np.array(counts, dtype=float))
        for measure, values in found.items():
            values.append(curves.extreme(measure))
    return {measure: np.concatenate(values) for measure, values in found.items()}


def interval(rounds: Floats) -> tuple[float, float]:
    """The 95% percentile interval."""
    low, high = np.percentile(rounds, [2.5, 97.5])
    return float(low), float(high)


@dataclass(frozen=True)
class Difference:
    """The first predictor's figure less the second's, with its 95% interval."""

    difference: float
    low: float
    high: float
    p: float
    """Two-sided: twice the share of rounds on the rarer side of zero."""


def paired_difference(difference: float, first: Floats, second: Floats) -> Difference:
    """Judge an observed `difference` by the rounds of two predictors, drawn with one seed."""
    rounds = first - second
    rarer = min(np.count_nonzero(rounds <= 0), np.count_nonzero(rounds >= 0))
    return Difference(difference, *interval(rounds), min(1.0, 2 * (rarer + 1) / (len(rounds) + 1)))
