"""The authors' chain: redraw every unknown protein at once, then one differential-evolution move.

A step costs one vectorised pass over the proteins, which weighs the current and the proposed
coefficients together and leaves the odds for the next draw, plus the links of the few proteins
whose state flipped.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats, Indices, Sparse
from guiltby.methods.bmrf.firth import Fit
from guiltby.methods.bmrf.vector_math import F32, exp, log, uniform

FIRST_ARCHIVE = 30
THINNING = 5
LOGIT_LIMIT = F32(np.log(1e12))
"""Keeps every factor of the pseudo-likelihood at 1e-12 or more."""
COEFFICIENT_LIMIT = 1e15
"""The edge of the flat prior. If the classes separate, a long chain would outgrow float32."""

_compiled = njit(nogil=True, cache=True, fastmath=True, error_model="numpy")


@dataclass(frozen=True)
class Chain:
    burn_in: int
    iterations: int
    jitter: float

    def run(
        self, design: Floats, state: Floats, links: Sparse, start: Fit, rng: np.random.Generator
    ) -> tuple[Floats, float]:
        """Each protein's mean recorded probability, and the share of proposals accepted.

        The unknown proteins come first, with a `state` of 0. `design` is covariates by proteins:
        ones, then for each network the count of known neighbours with the term, then the rest.
        `links` has a row for each unknown protein: its neighbours in each network, side by side.
        """
        steps = self.burn_in + self.iterations
        archive = np.empty((FIRST_ARCHIVE + steps, len(design)))
        archive[:FIRST_ARCHIVE] = start.draw(FIRST_ARCHIVE, rng)
        filled = FIRST_ARCHIVE + np.arange(steps)
        first = rng.integers(filled)
        pairs = np.column_stack([first, (first + rng.integers(1, filled)) % filled])
        posterior = np.zeros(len(state))
        accepted = _run(
            np.array(design, F32, order="C"),
            np.array(state, F32),
            links.indptr.astype(np.uint64),
            links.indices.astype(np.int32, copy=False).view(np.uint32),
            start.coefficients.copy(),
            archive,
            pairs,
            rng.uniform(0.2, 1, steps),
            rng.normal(0, self.jitter, (steps, len(design))) * start.free,
            -rng.exponential(size=steps),
            rng.integers(2**64, size=steps + 1, dtype=np.uint64),
            self.burn_in,
            posterior,
        )
        return posterior, accepted / steps


@_compiled
def _run(
    design: Floats,
    state: Floats,
    starts: Indices,
    neighbours: Indices,
    theta: Floats,
    archive: Floats,
    pairs: Indices,
    strides: Floats,
    jitters: Floats,
    log_uniforms: Floats,
    keys: Indices,
    burn_in: int,
    posterior: Floats,
) -> int:
    counts = design.reshape(-1)[len(state) :]
    odds, proposed_odds = np.empty(len(state), F32), np.empty(len(state), F32)
    flips = np.zeros((len(starts) + 6) // 8 * 8, np.int8)
    proposal = np.empty(len(theta))
    accepted = records = 0

    log_ratio(design, state, theta, theta, odds, proposed_odds)
    _redraw(odds, keys[-1], state, flips, starts, neighbours, counts)
    log_ratio(design, state, theta, theta, odds, proposed_odds)
    for step in range(len(strides)):
        _redraw(odds, keys[step], state, flips, starts, neighbours, counts)
        reach = 0.0
        for j in range(len(theta)):
            direction = archive[pairs[step, 0], j] - archive[pairs[step, 1], j]
            proposal[j] = theta[j] + strides[step] * direction + jitters[step, j]
            reach = max(reach, abs(proposal[j]))
        gain = log_ratio(design, state, theta, proposal, odds, proposed_odds)
        if step >= burn_in and step % THINNING == 0:
            records += 1
            for i in range(len(state)):
                posterior[i] += odds[i] / (1.0 + odds[i])
        if gain > log_uniforms[step] and reach < COEFFICIENT_LIMIT:
            accepted += 1
            theta, proposal, odds, proposed_odds = proposal, theta, proposed_odds, odds
        for j in range(len(theta)):
            archive[FIRST_ARCHIVE + step, j] = theta[j]
    for i in range(len(state)):
        posterior[i] /= records
    return accepted


@_compiled
def log_ratio(
    design: Floats, state: Floats, old: Floats, new: Floats, old_odds: Floats, new_odds: Floats
) -> float:
    """The gain in log pseudo-likelihood from `old` coefficients to `new`. Fills in the odds."""
    # Until the last loop, the two arrays hold log odds.
    old_base, new_base, old_slope, new_slope = F32(old[0]), F32(new[0]), F32(old[1]), F32(new[1])
    for i in range(len(state)):
        old_odds[i] = old_base + old_slope * design[1, i]
        new_odds[i] = new_base + new_slope * design[1, i]
    for j in range(2, len(old)):
        old_slope, new_slope = F32(old[j]), F32(new[j])
        for i in range(len(state)):
            old_odds[i] += old_slope * design[j, i]
            new_odds[i] += new_slope * design[j, i]
    gain = F32(0)
    for i in range(len(state)):
        before = min(max(old_odds[i], -LOGIT_LIMIT), LOGIT_LIMIT)
        after = min(max(new_odds[i], -LOGIT_LIMIT), LOGIT_LIMIT)
        old_odds[i], new_odds[i] = exp(before), exp(after)
        gain += state[i] * (after - before) + log((F32(1) + old_odds[i]) / (F32(1) + new_odds[i]))
    return float(gain)


@_compiled
def _redraw(
    odds: Floats,
    key: np.uint64,
    state: Floats,
    flips: Indices,
    starts: Indices,
    neighbours: Indices,
    counts: Floats,
) -> None:
    for i in range(len(starts) - 1):
        drawn = F32(1) if uniform(key, i) * (F32(1) + odds[i]) < odds[i] else F32(0)
        flips[i], state[i] = np.int8(drawn - state[i]), drawn
    # Flips are rare, so look for them eight at a time.
    words = flips.view(np.uint64)
    for word in range(len(words)):
        if words[word]:
            for i in range(8 * word, 8 * word + 8):
                if flips[i]:
                    change = F32(flips[i])
                    for link in range(starts[i], starts[i + 1]):
                        counts[neighbours[link]] += change
