import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from guiltby.core.arrays import as_names
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Groups
from guiltby.methods.bmrf.domain_path import PATH, DomainPath
from guiltby.methods.bmrf.elastic_net import ElasticNet
from tests.studies import simulated, study_of


def path_of(domains, lasso_share=0.5):
    members = sparse.csr_array(domains, dtype=np.float32)
    return DomainPath.of(members, lasso_share=lasso_share, fewest_proteins=2)


def problem(seed):
    rng = np.random.default_rng(seed)
    domains = (rng.random((200, 30)) < rng.uniform(0.04, 0.3, 30)).astype(float)
    domains[:, 1] = domains[:, 0]
    truth = rng.random(200) < expit(domains[:, :6] @ [2, 2, 3, -2, 1, 2] - 2.5)
    return domains, truth.astype(float)


def by_scikit_learn(domains, truth, penalty, lasso_share=0.5):
    mean, deviation = domains.mean(axis=0), domains.std(axis=0)
    strength = 1 / (len(truth) * penalty)
    fit = LogisticRegression(
        C=strength, l1_ratio=lasso_share, solver="saga", tol=1e-9, max_iter=10_000, random_state=0
    ).fit((domains - mean) / deviation, truth)
    weights = fit.coef_[0] / deviation
    return fit.intercept_[0] - weights @ mean, weights


def test_worked_example():
    rows = "110 100 111 010 101 001 011 000 001 000"
    domains = np.array([list(row) for row in rows.split()], dtype=float)
    path, overlaps = path_of(domains), domains[:4].sum(axis=0)
    assert path.largest_penalty(overlaps, 4) == pytest.approx(0.571548, abs=1e-5)
    intercept, weights = path.fit(overlaps, 4, most=10, penalties=np.array([0.3]))
    assert [intercept, *weights] == pytest.approx(
        [-0.818851, 0.654712, 0.654712, -0.265677], abs=1e-5
    )


@pytest.mark.parametrize(("seed", "share"), [(0, 0.5), (1, 0.5), (2, 0.1), (3, 0.9)])
def test_the_chosen_model_is_scikit_learns_last_with_ten_domains(seed, share):
    domains, truth = problem(seed)
    path, overlaps = path_of(domains, share), truth @ domains
    chosen = None
    for penalty in path.largest_penalty(overlaps, truth.sum()) * PATH[1:]:
        fit = by_scikit_learn(domains, truth, penalty, share)
        if np.count_nonzero(fit[1]) > 10:
            break
        if chosen is None or np.count_nonzero(fit[1]) >= np.count_nonzero(chosen[1]):
            chosen = fit
    intercept, weights = path.fit(overlaps, truth.sum(), most=10)
    assert np.array_equal(weights != 0, chosen[1] != 0)
    assert [intercept, *weights] == pytest.approx([chosen[0], *chosen[1]], abs=1e-3)


def test_a_rare_term_that_a_domain_separates_meets_the_optimality_conditions():
    domains = np.zeros((20_000, 3))
    domains[:3, 0] = domains[2:40, 1] = domains[100:5000, 2] = 1
    truth, path = domains[:, 0], path_of(domains)
    penalty = path.largest_penalty(truth @ domains, 3) / 100
    intercept, weights = path.fit(truth @ domains, 3, most=10, penalties=np.array([penalty]))
    residual, deviation = truth - expit(intercept + domains @ weights), domains.std(axis=0)
    slopes = (residual @ domains / 20_000 / deviation / penalty - weights * deviation / 2) * 2
    assert residual.sum() == pytest.approx(0, abs=1e-5)
    assert slopes[weights != 0] == pytest.approx(np.sign(weights[weights != 0]), abs=1e-3)
    assert weights[0] > 5
    assert (np.abs(slopes[weights == 0]) <= 1).all()


def test_only_domains_that_vary_among_several_known_proteins_count():
    members = np.zeros((40, 4), np.float32)
    members[:8, 0] = members[:30, 1] = members[[9, *range(31, 40)], 2] = members[30, [0, 3]] = 1
    domains = Groups("d", sparse.csr_array(members), as_names("wxyz"))
    labels = {i: ["a", "all"] if i < 10 else ["b", "all"] for i in range(30)}
    model = ElasticNet(smallest=1).fit(study_of(40, labels, groups=(domains,)))
    assert (model.weights.toarray() != 0).tolist() == [[1, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0]]
    carrier, other = model.score(np.array([30, 31]))
    assert carrier[0] > 0.9 > 0.2 > other[0]
    assert carrier[1] == other[1] == 1
    assert model.describe()["skipped"]["every known protein has it"] == 1


def test_terms_outside_the_range_score_their_prior():
    study = simulated()
    outside = study.labels.sizes > 50
    scores = ElasticNet(largest=50).fit(study).score(np.arange(240))
    assert 0 < outside.sum() < len(outside)
    assert np.allclose(scores[:, outside], study.labels.prior[outside])
    assert (scores[:, ~outside].std(axis=0) > 0.01).all()


def test_missing_domains_name_the_option():
    with pytest.raises(GuiltbyError, match="--domains"):
        ElasticNet().fit(study_of(2, {0: ["a"]}))
