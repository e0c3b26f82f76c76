from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import shortest_path

from guiltby.core.errors import GuiltbyError
from guiltby.core.jobs import parallel
from guiltby.methods.fcml.chi_square import ChiSquare
from guiltby.methods.fcml.flow import FunctionalFlow
from guiltby.methods.fcml.global_majority import GlobalMajority
from guiltby.methods.fcml.majority import Majority
from guiltby.methods.protocol import HoldsOut
from tests.methods.fcml.graphs import UNKNOWN, dense, everyone, random_study, worked_example
from tests.studies import network_of, simulated, study_of


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        (Majority(), [[2, 2, 1], [0, 1, 2]]),
        (ChiSquare(), [[0.166667, 0.166667, -0.166667], [-1, 0, 1]]),
        (ChiSquare(signed=False), [[0.166667, 0.166667, 0.166667], [1, 0, 1]]),
        (FunctionalFlow(steps=2), [[4, 4, 2], [0, 2, 4]]),
        (FunctionalFlow(), [[12, 13, 7.753086], [1.588477, 6, 12]]),
    ],
)
def test_worked_example(method, expected):
    assert_allclose(method.fit(worked_example()).score(UNKNOWN), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        (Majority(), [[1, 1, 1], [0, 1, 1]]),
        (Majority(calls=1), [[1, 0, 0], [0, 0, 1]]),
        (ChiSquare(), [[1, 0, 0], [0, 0, 1]]),
        (FunctionalFlow(), [[1, 1, 0], [0, 0, 1]]),
        (GlobalMajority(), [[0, 0, 1]]),
    ],
)
def test_calls(method, expected):
    assert (
        method.fit(worked_example()).decide(UNKNOWN[-len(expected) :]).called.tolist() == expected
    )


def test_majority_settles_ties_by_frequency():
    study = worked_example({0: "ab", 4: "b"})
    assert Majority(calls=1).fit(study).decide(UNKNOWN[:1]).called.tolist() == [[0, 1]]


@pytest.mark.parametrize("augment", [False, True])
def test_majority_is_a_product(augment):
    study = random_study(1, 30)
    weights, labels, _ = dense(study, augment)
    scores = Majority(augment=augment).fit(study).score(everyone(study))
    assert_allclose(scores, weights @ labels, atol=1e-5)
    assert_array_equal(scores > 0, weights @ labels > 0)


@pytest.mark.parametrize("radius", [1, 2, 3])
def test_chi_square_agrees_with_shortest_paths(radius):
    study = random_study(radius)
    weights, labels, known = dense(study)
    steps = shortest_path(weights, unweighted=True)
    near = (steps > 0) & (steps <= radius) & known
    expected = np.outer(near.sum(axis=1), labels[known].mean(axis=0))
    excess = near @ labels - expected
    scores = ChiSquare(radius=radius).fit(study).score(everyone(study))
    assert_allclose(scores, excess * abs(excess) / np.maximum(expected, 1e-30), atol=1e-5)


@pytest.mark.parametrize("method", [Majority, ChiSquare])
def test_held_out_is_a_refit_and_is_withheld_when_labels_shape_the_network(method):
    study = random_study(2)
    for protein in np.flatnonzero(study.labels.known)[:4, None]:
        refit = method().fit(study.hide(protein)).score(protein)
        assert_allclose(method().fit(study).held_out(protein), refit, atol=1e-5)
    assert not isinstance(method(augment=True).fit(study), HoldsOut)


@pytest.mark.parametrize("augment", [False, True])
def test_flow_agrees_with_a_loop_over_links(augment):
    study = random_study(3)
    weights, labels, _ = dense(study, augment)
    expected = np.zeros(labels.shape)
    for term in range(labels.shape[1]):
        level = np.where(labels[:, term], np.inf, 0)
        for _ in range(6):
            flow = np.zeros_like(weights)
            for u, v in zip(*weights.nonzero(), strict=True):
                if level[u] > level[v] + 1e-12:
                    flow[u, v] = min(weights[u, v], level[u] * weights[u, v] / weights[u].sum())
            level += flow.sum(axis=0) - flow.sum(axis=1)
            expected[:, term] += flow.sum(axis=0)
    model = FunctionalFlow(augment=augment).fit(study)
    assert_allclose(model.score(everyone(study)), expected, atol=1e-4)


def test_global_majority_samples_the_boltzmann_distribution():
    edges = [(0, 1, 1), (1, 2, 0.8), (0, 2, 0.5), (0, 3, 0.9), (2, 4, 0.6), (1, 5, 0.2)]
    study = study_of(7, {3: "a", 4: "b", 5: "ab", 6: "c"}, networks=(network_of(edges, 7),))
    weights, labels, _ = dense(study)
    expected = np.zeros((3, 3))
    for state in map(np.array, product(range(3), repeat=3)):
        agreement = (weights[:3, :3] * (state[:, None] == state)).sum() / 2
        expected[range(3), state] += np.exp(agreement + (weights @ labels)[range(3), state].sum())
    model = GlobalMajority(runs=4000, hot=1.02, cold=1, cooling=0.999).fit(study)
    assert_allclose(model.score(np.arange(3)), expected / expected[0].sum(), atol=0.025)


def test_global_majority_reaches_along_unknown_proteins_but_not_across_components():
    study = study_of(7, {0: "a", 6: "b"}, networks=(network_of([(0, 1), (1, 2), (3, 4)], 7),))
    model = GlobalMajority().fit(study)
    assert model.score(np.array([1, 2]))[:, 0].min() > 0.9
    assert not model.decide(np.array([3, 4, 5])).called.any()


def test_global_majority_depends_on_the_seed_alone():
    study = simulated(80)
    with parallel(2):
        first, other = (GlobalMajority(cold=1, seed=s).fit(study).shares.toarray() for s in (0, 1))
    assert_array_equal(GlobalMajority(cold=1).fit(study).shares.toarray(), first)
    assert (first != other).any()


def test_global_majority_refuses_to_warm_up():
    with pytest.raises(GuiltbyError, match="must not exceed hot"):
        GlobalMajority(cold=3).fit(worked_example())
