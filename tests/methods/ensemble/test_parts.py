"""Each fast part of the ensemble against a plain formula or the library that it replaces."""

import lightgbm
import numpy as np
import pytest

from guiltby.core.arrays import Sparse, unit_rows
from guiltby.evidence.kernels import Kernel, kernels
from guiltby.methods.ensemble import global_ridge, hearsay
from guiltby.methods.ensemble.forest import SETTINGS, Forest
from guiltby.methods.ensemble.local_ridge import LocalRidge, Mixture
from guiltby.methods.ensemble.mixing import even_mixture, loss_gradient
from guiltby.methods.ensemble.neighbourhoods import NeighbourSearch, cosines
from guiltby.methods.ensemble.tallies import Census
from tests.studies import simulated


@pytest.fixture(scope="module")
def study():
    return simulated(80, seed=3)


def dense(kernel):
    return kernel.rows.toarray() if kernel.is_sparse else kernel.rows


def undirected(study):
    return [Kernel(each.source, each.rows) for each in kernels(study.evidence)]


def test_with_every_neighbour_the_local_ridge_is_exact_leave_one_out(study):
    labels = study.labels
    noise = np.abs(np.random.default_rng(0).normal(size=(len(study), 5))).astype("f")
    # This kernel makes every two proteins somewhat alike, so that all are neighbours.
    found = [*undirected(study)[:3], Kernel("", noise / np.linalg.norm(noise, axis=1)[:, None])]
    mixture, known = even_mixture(found), np.flatnonzero(labels.known)
    similar = np.array([dense(each) @ dense(each).T for each in found], dtype=float)
    kernel = np.tensordot(mixture.linear, similar, 1) + np.tensordot(mixture.square, similar**2, 1)
    kernel += np.tensordot(mixture.joint, similar, 1) ** 2
    centred = labels.matrix[known].toarray() - labels.prior
    inverse = np.linalg.inv(kernel[np.ix_(known, known)] + np.eye(len(known)))
    expected = kernel[:, known] @ inverse @ centred
    expected[known] = centred - inverse @ centred / np.diag(inverse)[:, None]

    everyone = np.arange(len(study))
    ridge = LocalRidge.solve(found, mixture, labels, everyone, len(study))
    assert ridge.departures(everyone) == pytest.approx(expected, abs=1e-4)
    terms = everyone % len(labels.terms)
    parts = ridge.parts(everyone, terms)
    assert parts.sum(axis=0) == pytest.approx(expected[everyone, terms], abs=1e-4)


def test_the_search_finds_the_most_similar_annotated_others(study):
    found, known = undirected(study), np.flatnonzero(study.labels.known)
    importance = np.linspace(1, 2, len(found))
    similar = sum(w * dense(k) @ dense(k).T for k, w in zip(found, importance, strict=True))
    np.fill_diagonal(similar, -np.inf)
    nearest = NeighbourSearch.among(found, importance, known).nearest(np.arange(len(study)), 5)
    best = -np.sort(-similar[:, known], axis=1)[:, :5]
    assert np.take_along_axis(similar, nearest, axis=1) == pytest.approx(best, abs=1e-5)


def test_a_protein_is_judged_without_the_hits_that_others_have_to_it(study):
    rows = unit_rows(study.evidence.networks[0].weights)
    members = np.array([0, *rows[[0]].indices[:3]])
    blind = rows.toarray()[members]
    blind[:, 0] = 0
    found = cosines([Kernel("", rows, directional=True)], members[:1], members[None, 1:])
    assert found[0, 0] == pytest.approx(blind @ blind.T, abs=1e-6)


def test_the_mixtures_gradient_matches_finite_differences():
    rng = np.random.default_rng(1)
    vectors, labels = rng.normal(size=(4, 2, 6, 3)) / 2, rng.normal(size=(4, 6, 5))
    similar, weights = vectors @ vectors.swapaxes(2, 3), rng.uniform(0.5, 1, (3, 2))

    def loss(weights):
        mixture = Mixture(*weights)
        votes = np.linalg.solve(mixture.system(similar), mixture.combined(similar)[:, 1:, :1])
        return np.sum(((votes * labels[:, 1:]).sum(axis=1) - labels[:, 0]) ** 2) / 2

    steps = np.eye(6).reshape(6, 3, 2) * 1e-6
    expected = [(loss(weights + step) - loss(weights - step)) / 2e-6 for step in steps]
    found = loss_gradient(Mixture(*weights), similar, labels @ labels.swapaxes(1, 2))
    assert found.ravel() == pytest.approx(expected, rel=1e-4)


def test_the_global_ridge_holds_each_protein_out(study):
    found, labels = [each for each in kernels(study.evidence) if not each.is_sparse], study.labels
    known = np.flatnonzero(labels.known)
    design = np.hstack(global_ridge._columns(found, known)).astype(float)
    design -= design.mean(axis=0)
    centred = labels.matrix[known].toarray() - labels.prior
    penalty = global_ridge.RIDGE * np.eye(design.shape[1])
    expected = design[0] @ np.linalg.solve(
        design[1:].T @ design[1:] + penalty, design[1:].T @ centred[1:]
    )
    held_out = global_ridge.GlobalRidge.fit(found, labels).departures(known[:1])
    assert held_out[0] == pytest.approx(expected, abs=1e-4)


def test_a_groups_vote_leaves_the_protein_itself_out(study):
    labels, members = study.labels, study.evidence.groups[0].members
    fellows = (members @ members.T).toarray() * labels.known * (1 - np.eye(len(study)))
    expected = fellows @ labels.matrix.toarray() / (fellows.sum(axis=1, keepdims=True) + 1)
    tally, everyone = Census.of(members, labels).tally("", members), np.arange(len(study))
    terms = np.tile(np.arange(len(labels.terms)), (len(study), 1))
    assert tally.everywhere(everyone) == pytest.approx(expected, abs=1e-6)
    assert tally.at(everyone, terms)[0] == pytest.approx(expected, abs=1e-6)


def test_the_forest_gives_lightgbms_own_scores():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(5, 20_001)).round(1).astype(np.float32)
    truth = table[0] * table[1] + table[2] > rng.normal(size=table.shape[1])
    booster = lightgbm.train(SETTINGS | {"num_threads": 1}, lightgbm.Dataset(table.T, truth), 10)
    trees = booster.dump_model()["tree_info"]
    assert max(tree["num_leaves"] for tree in trees) == SETTINGS["num_leaves"]
    expected = booster.predict(table.T, raw_score=True)
    assert Forest.of(trees).log_odds(table) == pytest.approx(expected, abs=1e-5)


def test_hearsay_is_the_mean_of_the_neighbours_and_never_the_proteins_own():
    rng = np.random.default_rng(0)
    outlines = rng.normal(size=(30, 4)).astype("f") * (rng.random((30, 1)) < 0.7)
    outlined, members = outlines.any(axis=1), (rng.random((30, 6)) < 0.2).astype("f")
    weights = (rng.random((30, 30)) * (rng.random((30, 30)) < 0.2)).astype("f")
    partners = hearsay._of_partners(Sparse(weights), outlines)
    fellows = hearsay._of_fellows(Sparse(members), outlines)
    for protein in range(30):
        heard = weights[protein] * outlined
        assert partners[protein] == pytest.approx(heard @ outlines / (heard.sum() or 1), abs=1e-5)
        others = members[:, members[protein] > 0].T * outlined * (np.arange(30) != protein)
        means = others @ outlines / (others.sum(axis=1, keepdims=True) + 1)
        assert fellows[protein] == pytest.approx(means.sum(axis=0) / (len(means) or 1), abs=1e-5)
