from itertools import combinations

import numpy as np
import pytest

from guiltby.evidence.networks import all_networks, degree_normalized
from guiltby.methods.degree import Degree
from guiltby.methods.genemania import GeneMania, network_weights
from tests.studies import network_of, simulated, study_of


def test_degree_ranks_by_weighted_degree_within_every_term():
    network = network_of([(0, 1, 0.2), (0, 2, 0.3), (2, 3, 1.0)], 5)
    study = study_of(5, {0: "ab", 1: "a"}, networks=(network,))
    expected = np.outer([3, 2, 5, 4, 1], [1, 0.5]) / 5
    np.testing.assert_allclose(Degree().fit(study).score(np.arange(5)), expected, rtol=1e-6)


@pytest.fixture(scope="module")
def study():
    return simulated(70, 4)


@pytest.mark.parametrize("ridge", [0.0, 1.0, 100.0])
def test_genemania_weights_are_those_of_a_regression_with_a_row_for_each_term_and_pair(
    study, ridge
):
    labels = study.labels
    networks = [degree_normalized(each.weights) for each in all_networks(study.evidence)]
    dense, has = [each.toarray() for each in networks], labels.matrix.toarray().astype(float)
    rows = np.array(
        [
            (1, *(each[i, j] for each in dense), (has[i, t] - p) * (has[j, t] - p))
            for t, p in enumerate(labels.prior)
            for i, j in combinations(np.flatnonzero(labels.known), 2)
            if has[i, t] or has[j, t]
        ]
    )
    size = len(networks)
    penalty = np.sqrt(ridge) * np.c_[np.zeros(size), np.eye(size), np.full(size, 1 / size)]
    rows = np.vstack([rows, penalty])
    weights = np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0][1:]
    assert (weights > 0).all()
    found = network_weights(networks, labels, ridge)
    np.testing.assert_allclose(found, weights / weights.sum(), rtol=1e-4)


def test_genemania_drops_a_network_that_links_unlike_proteins():
    labels = {i: "ab"[i % 2] for i in range(12)}
    alike = network_of([(i, i + 2) for i in range(10)], 12, "alike")
    unlike = network_of([(i, i + 1) for i in range(11)], 12, "unlike")
    model = GeneMania(ridge=0).fit(study_of(12, labels, networks=(alike, unlike)))
    assert model.weights == {"alike": 1, "unlike": 0}


def test_genemania_solves_the_papers_system(study):
    model, labels = GeneMania().fit(study), study.labels
    combined = sum(
        model.weights[each.name] * degree_normalized(each.weights)
        for each in all_networks(study.evidence)
    )
    links = degree_normalized(combined).toarray()
    bias = 2 * labels.matrix.toarray() - 1
    bias[~labels.known] = mean = bias[labels.known].mean(axis=0)
    f = np.linalg.solve(np.diag(1 + links.sum(axis=1)) - links, bias)
    np.testing.assert_allclose(model.score(np.arange(len(study))), (f - mean) / 2, atol=2e-3)
