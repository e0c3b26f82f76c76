import numpy as np
import pytest
from scipy.stats import rankdata

from guiltby.core.arrays import as_names
from guiltby.evidence.coexpression import mutual_ranks
from guiltby.evidence.composition import composition
from guiltby.evidence.diffusion import diffusion_coordinates
from tests.studies import network_of, simulated


def test_mutual_ranks_match_the_dense_formula():
    values = np.random.default_rng(0).normal(size=(70, 12)).astype(np.float32)
    values[3, 4] = np.nan
    correlation = np.corrcoef(np.where(np.isnan(values), np.nanmean(values[3]), values))
    np.fill_diagonal(correlation, -2)
    ranks = rankdata(-correlation, axis=1)
    mutual = np.sqrt(ranks * ranks.T)
    assert mutual_ranks(values, 10).toarray() == pytest.approx(mutual * (mutual <= 10), abs=1e-5)


def test_genes_without_a_usable_profile_have_no_partners():
    values = np.random.default_rng(0).normal(size=(20, 6)).astype(np.float32)
    values[0], values[1], values[2, 2:] = 7, np.nan, np.nan
    assert np.flatnonzero(mutual_ranks(values).sum(axis=1) == 0).tolist() == [0, 1, 2]


def test_diffusion_puts_linked_proteins_together_and_leaves_out_the_isolated():
    cliques = [(i, j) for i in range(60) for j in range(i) if i // 15 == j // 15]
    network = network_of([*cliques, (0, 15), (16, 30), (31, 45)], 61).weights
    places = diffusion_coordinates([network])
    assert not places[60].any()
    assert places[2] @ places[3] > 0 > places[2] @ places[50]


def test_groups_diffuse_like_the_links_among_their_members():
    evidence = simulated(120).evidence
    network, members = evidence.networks[0].weights, evidence.groups[0].members
    fellows = (members @ members.T).tolil()
    fellows.setdiag(0)
    by_groups = diffusion_coordinates([network], [members])
    by_links = diffusion_coordinates([network, fellows.tocsr()])
    assert by_groups @ by_groups.T == pytest.approx(by_links @ by_links.T, abs=1e-4)


def test_composition_notices_a_membrane_span():
    soluble, membrane, empty = composition(as_names(["DEKS" * 30, "DEKS" * 24 + "LIVA" * 6, ""]))
    assert (soluble[-1], membrane[-1] > 0) == (0, True)
    assert np.isnan(empty).all()
