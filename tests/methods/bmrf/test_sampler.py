from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import kstest

from guiltby.core.arrays import binary, mask_of
from guiltby.methods.bmrf import vector_math
from guiltby.methods.bmrf.field import Field
from guiltby.methods.bmrf.firth import Fit, fit_firth
from guiltby.methods.bmrf.sampler import Chain, log_ratio
from tests.studies import network_of

EDGES = "1-2 1-3 2-3 3-4 4-5 5-6 5-7 6-7 1-8 2-8 4-9 6-10 8-9 8-10 9-10"
LINKS = network_of([[int(end) - 1 for end in e.split("-")] for e in EDGES.split()], 10).weights
FIELD = Field.of([LINKS], mask_of(np.arange(7), 10))
THETA = np.array([-1, 1.5, -0.5])


def worked_design(unknown):
    state = np.array([1, 1, 1, 1, 0, 0, 0, *unknown], np.float32)
    return np.array([np.ones(10), LINKS @ state, LINKS.sum(axis=1)], np.float32), state


def gain(design, state, old, new):
    odds = np.empty((2, len(state)), np.float32)
    return log_ratio(design, state, old, new, *odds), odds[1]


def pseudo_likelihood(design, state, theta):
    return np.log(np.maximum(1e-12, expit((2 * state - 1) * (theta @ design)))).sum()


def test_worked_start_counts_known_neighbours_but_every_link():
    design, state = FIELD.design(np.arange(4), None)
    assert design[1:, 3:].tolist() == [[2, 2, 3, 1, 1, 0, 0], [3, 3, 3, 3, 3, 3, 2]]
    fit = fit_firth(design[:, 3:], state[3:])
    assert fit.coefficients == pytest.approx([-0.443155, 1.497257, -0.327728], abs=1e-5)
    errors = np.linalg.norm(fit.spread, axis=1)
    assert errors == pytest.approx([7.909946, 1.330203, 2.995855], abs=1e-5)


def test_worked_pseudo_likelihood():
    above_chance, odds = gain(*worked_design([1, 0, 0]), np.zeros(3), THETA)
    assert np.log(odds) == pytest.approx([2, 2, 2, -1, -1, -2.5, -2, 0, 0.5, -1], abs=1e-5)
    assert above_chance + 10 * np.log(0.5) == pytest.approx(-4.193611, abs=1e-5)


def test_worked_long_run_is_that_of_simultaneous_updates_and_not_of_gibbs():
    states = np.array(list(product([0, 1], repeat=3)))
    p = np.array([expit(THETA @ worked_design(state)[0])[7:] for state in states])
    moves = np.where(states, p[:, None], 1 - p[:, None]).prod(axis=2)
    exact = np.linalg.matrix_power(moves, 200)[0] @ states
    assert exact == pytest.approx([0.797591, 0.673570, 0.448865], abs=1e-5)

    fixed = Fit(THETA, np.zeros((3, 1)))
    sampled, _ = Chain(100, 400_000, 0.01).run(
        *FIELD.design(np.arange(4), None), FIELD.unknown_links, fixed, np.random.default_rng(0)
    )
    assert sampled[:3] == pytest.approx(exact, abs=0.003)
    assert np.abs(sampled[:3] - [0.783434, 0.665314, 0.451298]).max() > 0.01


@pytest.mark.parametrize("scale", [0.1, 1, 30])
def test_gain_is_the_plain_formula_floor_included(scale):
    rng = np.random.default_rng(0)
    design = np.vstack([np.ones(1003), rng.poisson(3, (4, 1003))]).astype(np.float32)
    state = rng.integers(2, size=1003).astype(np.float32)
    old, new = rng.normal(0, scale, (2, 5))
    expected = pseudo_likelihood(design, state, new) - pseudo_likelihood(design, state, old)
    assert gain(design, state, old, new)[0] == pytest.approx(expected, rel=1e-5, abs=1e-3)


def plain_chain(networks, design, state, unknown, start, chain, rng):
    """Dense and from scratch at every step, on the same random numbers."""
    steps = chain.burn_in + chain.iterations
    archive, filled = list(start.draw(30, rng)), 30 + np.arange(steps)
    u = rng.integers(filled)
    v = (u + rng.integers(1, filled)) % filled
    g, e = rng.uniform(0.2, 1, steps), rng.normal(0, chain.jitter, (steps, len(design)))
    bars, keys = -rng.exponential(size=steps), rng.integers(2**64, size=steps + 1, dtype=np.uint64)
    theta, design, state = start.coefficients, design.astype(float), state.copy()

    def redraw(key):
        uniform = [vector_math.uniform(key, i) for i in range(unknown)]
        state[:unknown] = uniform < expit(theta @ design)[:unknown]
        design[1 : 1 + len(networks)] = [network @ state for network in networks]

    redraw(keys[-1])
    records, accepted = [], 0
    for i, t in enumerate(range(1, steps + 1)):
        redraw(keys[i])
        if t > chain.burn_in and t % 5 == 1:
            records.append(expit(theta @ design))
        new = theta + g[i] * (archive[u[i]] - archive[v[i]]) + e[i]
        levels = [pseudo_likelihood(design, state, each) for each in (theta, new)]
        if levels[1] - levels[0] > bars[i]:
            theta, accepted = new, accepted + 1
        archive.append(theta)
    return np.mean(records, axis=0), accepted / steps


@pytest.mark.parametrize(("count", "unknown"), [(1, 21), (2, 32), (1, 0)])
def test_chain_follows_a_plain_dense_one_step_for_step(count, unknown):
    rng = np.random.default_rng(count)
    networks = [
        binary(network_of(rng.integers(90, size=(200, 2)), 90).weights) for _ in range(count)
    ]
    field = Field.of(networks, np.arange(90) >= unknown)
    members = rng.choice(np.arange(unknown, 90), 25, replace=False)
    design, state = field.design(members, rng.normal(size=90))
    start, chain = fit_firth(design[:, unknown:], state[unknown:]), Chain(23, 100, 0.01)
    dense = [network.toarray() for network in networks]
    expected = plain_chain(dense, design, state, unknown, start, chain, np.random.default_rng(5))
    posterior, rate = chain.run(design, state, field.unknown_links, start, np.random.default_rng(5))
    assert posterior == pytest.approx(expected[0], abs=1e-5)
    assert 0.05 < rate == expected[1]


def test_a_long_chain_on_separable_classes_stays_finite():
    fit = FIELD.fit(
        np.arange(4), np.arange(10.0), Chain(0, 200_000, 0.01), np.random.default_rng(0)
    )
    assert np.isfinite(fit.log_odds).all()
    assert fit.log_odds[:4].min() > fit.log_odds[4:7].max()


def test_uniform_is_splitmix64():
    first_outputs_from_seed_0 = 0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F
    drawn = [vector_math.uniform(np.uint64(0), i) for i in range(1, 5000)]
    assert drawn[:3] == [(output >> 40) / 2**24 for output in first_outputs_from_seed_0]
    assert kstest(drawn, "uniform").pvalue > 0.01
