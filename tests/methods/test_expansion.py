from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from guiltby.core.arrays import as_names, mask_of
from guiltby.core.evidence import Evidence, Network
from guiltby.evidence.kernels import kernels
from guiltby.methods.expansion import likeness
from guiltby.methods.expansion.likeness import Likeness
from guiltby.methods.expansion.ranking import FOLDS, Ranking
from guiltby.methods.expansion.result import Expansion
from guiltby.methods.expansion.weights import fit
from tests.studies import simulated


@pytest.fixture(scope="module")
def study():
    return simulated(400, 8, unknown=0)


def holders(study, term):
    return study.curated[:, [study.ontology.index[term]]].nonzero()[0]


def hubs_without_structure(rng, size=600):
    """Links that depend on nothing but a heavy-tailed weight of each protein."""
    weight = rng.pareto(1.6, size) + 1
    first, second = rng.choice(size, (2, size * 8), p=weight / weight.sum())
    network = Network.from_edges("net", first, second, np.ones(len(first)), size=size)
    return Evidence(as_names(map(str, range(size))), networks=(network,))


def test_likeness_is_the_dense_formula(study, monkeypatch):
    monkeypatch.setattr(likeness, "BLOCK_CELLS", 30_000)
    members, size = np.arange(0, 60, 5), len(study)
    found = Likeness.of(study.evidence, members, np.arange(12) % 3, np.random.default_rng(0))
    shown = members[np.arange(12) % 3 != 1]
    for kernel in (
        each for each in kernels(study.evidence) if each.source in ("domains", "features")
    ):
        rows = kernel.rows.toarray() if kernel.is_sparse else kernel.rows
        for step, power in enumerate((1, 2)):
            similar = (rows @ rows.T).clip(0).astype(float) ** power * (1 - np.eye(size))
            usual, variance = similar.mean(axis=1), similar.var(axis=1)
            chance = np.outer(usual, usual) / usual.mean() * (1 - np.eye(size))
            spread = np.sqrt(len(shown) * (variance + variance.mean()) / 2)
            excess = 3 * np.arcsinh((similar - chance)[:, shown].sum(axis=1) / spread / 3)
            view = found.sources.index(kernel.source) + step
            np.testing.assert_allclose(found.excess(1)[:, view], excess, atol=1e-4)


def test_the_regression_is_scikit_learns_until_a_weight_would_be_negative():
    rng = np.random.default_rng(0)
    x, counts = rng.normal(size=(500, 4)), rng.integers(1, 4, 500).astype(float)
    y = x @ [1, 0.5, -1, 0.7] + rng.logistic(size=500) > 1
    theirs = LogisticRegression(tol=1e-8).fit(x, y, counts)
    ours = fit(x[:, :2], x[:, 2:], y, counts, usual=0, pull=1)
    np.testing.assert_allclose(ours.weights, theirs.coef_[0, :2], atol=5e-3)
    assert fit(x, x[:, :0], y, counts, usual=0, pull=1).weights[2] == 0


def test_the_rest_of_a_module_is_found_with_figures_that_hold(study):
    module = holders(study, "leaf0")
    expansion = Expansion.of(study, module[::2], 0, {})
    ranking, listed, record = expansion.ranking, expansion.listed, expansion.record
    found = roc_auc_score(mask_of(module, len(study))[~listed], ranking.score[~listed])
    assert found > 0.8
    assert ranking.coherence.beyond_chance
    assert ranking.coherence.value == pytest.approx(found, abs=0.12)
    assert record["recovery"]["auc"] == pytest.approx(roc_auc_score(listed, ranking.score))
    assert ranking.probability.sum() == pytest.approx(listed.sum(), rel=0.01)
    np.testing.assert_allclose(sum(ranking.parts.values()), ranking.score, atol=1e-5)


def test_a_members_score_owes_nothing_to_its_being_listed(study):
    """It equals what the protein gets when its fold is really missing from the list."""
    members = holders(study, "leaf1")[:30]
    folds = np.random.default_rng(0).permutation(len(members)) % FOLDS
    hidden, rest = members[folds == 0], members[folds != 0]
    inside, outside = (Ranking.of(study.evidence, each).score[hidden] for each in (members, rest))
    np.testing.assert_allclose(inside, outside, atol=0.02)


def test_a_source_that_says_nothing_of_the_list_gets_little_credit(study):
    (network,), shuffled = study.evidence.networks, np.random.default_rng(0).permutation(len(study))
    noise = Network("noise", network.weights[shuffled][:, shuffled])
    members = holders(study, "leaf2")
    parts = Ranking.of(Evidence(study.proteins, networks=(network, noise)), members).parts
    assert np.abs(parts["noise"][members]).sum() < parts["net"][members].sum() / 5


def test_removing_the_named_links_lowers_the_score(study):
    members, (network,) = holders(study, "leaf3")[::2], study.evidence.networks
    study = replace(study, evidence=Evidence(study.proteins, networks=(network,)))
    before = Expansion.of(study, members, 0, {})
    best = before.order[~before.listed[before.order]][0]
    named = [i for i in members if study.proteins[i] in before.reasons[best]]
    weights = network.weights.tolil()
    weights[best, named] = weights[named, best] = 0
    evidence = Evidence(study.proteins, networks=(Network("net", weights.tocsr()),))
    assert named
    assert Ranking.of(evidence, members).score[best] < before.ranking.score[best] - 0.2


def test_random_lists_are_at_chance(study):
    rng = np.random.default_rng(0)
    lists = [np.sort(rng.choice(len(study), size, replace=False)) for size in (3, 5, 10, 40) * 8]
    found = [Ranking.of(study.evidence, each).coherence for each in lists]
    assert np.mean([each.value for each in found]) == pytest.approx(0.5, abs=0.08)
    assert sum(each.beyond_chance for each in found) <= 2


@pytest.mark.parametrize("seed", range(3))
def test_hubs_are_not_coherent_for_being_hubs(seed):
    rng = np.random.default_rng(seed)
    evidence = hubs_without_structure(rng)
    degree = evidence.networks[0].weights.sum(axis=1, dtype=float)
    biased = rng.choice(len(degree), 40, replace=False, p=degree**2 / (degree**2).sum())
    for members in (biased, np.argsort(-degree)[:20]):
        assert roc_auc_score(mask_of(members, len(degree)), degree) > 0.8
        assert not Ranking.of(evidence, np.sort(members)).coherence.beyond_chance
