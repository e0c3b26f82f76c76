import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import precision_recall_curve, roc_auc_score

from guiltby.core.arrays import as_names
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import collecting_notices
from guiltby.core.evidence import Groups
from guiltby.core.jobs import parallel
from guiltby.methods.bmrf import method
from guiltby.methods.bmrf.calls import best_cutoff, calibrated
from guiltby.methods.bmrf.method import Bmrf
from guiltby.methods.registry import make_method
from tests.studies import network_of, simulated, study_of

STUDY = simulated()
EVERYONE = np.arange(len(STUDY))


def scores_of(study=STUDY, **parameters):
    return Bmrf(**parameters).fit(study).score(np.arange(len(study)))


def with_networks(*networks):
    return replace(STUDY, evidence=replace(STUDY.evidence, networks=networks, profiles=()))


def test_worked_cutoff():
    rule = best_cutoff(np.array([0.9, 0.8, 0.6, 0.4, 0.2]), np.array([1, 0, 1, 1, 0]) > 0)
    assert rule == pytest.approx((0.4, 0.75, 1))


@pytest.mark.parametrize("seed", range(20))
def test_cutoff_is_the_highest_best_point_of_the_precision_recall_curve(seed):
    rng = np.random.default_rng(seed)
    scores, truth = rng.integers(6, size=12), rng.permutation(12) < 4
    precision, recall, cutoffs = precision_recall_curve(truth, scores)
    f = (precision * recall / np.maximum(precision + recall, 1e-9)).round(9)
    best = np.flatnonzero(f == f.max())[-1]
    assert best_cutoff(scores, truth) == pytest.approx(
        (cutoffs[best], precision[best], recall[best])
    )


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"combine": "multi"},
        {"networks": "net", "domains": "false"},
        {"sample": "false"},
        {"domain_folds": "5"},
    ],
)
def test_every_variant_finds_hidden_members(settings):
    hidden = np.flatnonzero(STUDY.labels.known)[::3]
    model = make_method("bmrf", STUDY.evidence, settings).fit(STUDY.hide(hidden))
    assert roc_auc_score(STUDY.labels.matrix[hidden].toarray(), model.score(hidden)) > 0.68


def test_a_term_depends_on_the_seed_but_not_on_other_terms_jobs_or_workers(monkeypatch):
    whole = scores_of()
    assert np.array_equal(scores_of(replace(STUDY, wanted=STUDY.labels.terms[4:6])), whole[:, 4:6])
    monkeypatch.setattr(method, "TERMS_PER_JOB", 3)
    with parallel(2):
        assert np.array_equal(scores_of(), whole)
    assert not np.array_equal(scores_of(seed=1), whole)
    assert np.array_equal(scores_of(seed=1, sample=False), scores_of(sample=False))


def test_union_counts_a_shared_link_once_and_ignores_weights():
    (net,) = STUDY.evidence.networks
    weaker = replace(net, name="copy", weights=net.weights / 2)
    both = with_networks(net, weaker)
    assert np.array_equal(scores_of(both), scores_of(with_networks(net)))
    strong = replace(net, weights=sparse.csr_array(net.weights * (net.weights >= 0.6)))
    assert np.array_equal(scores_of(both, min_weight=0.6), scores_of(with_networks(strong)))


def test_multi_lets_a_good_network_outweigh_a_random_one():
    noise = network_of(np.random.default_rng(0).integers(240, size=(4000, 2)), 240, "noise")
    study, hidden = with_networks(*STUDY.evidence.networks, noise), EVERYONE[::3]
    hidden = hidden[STUDY.labels.known[hidden]]
    truth = STUDY.labels.matrix[hidden].toarray()
    union, multi = (
        roc_auc_score(truth, scores_of(study.hide(hidden), combine=how, domains=False)[hidden])
        for how in ("union", "multi")
    )
    assert multi > union + 0.02


def test_only_sampling_passes_evidence_through_unknown_proteins():
    ring = [(i, (i + 1) % 60) for i in range(60)]
    paths = [(60, 5), (60, 6), (60, 61), (62, 35), (62, 36), (62, 63)]
    labels = {i: ["a" if (i < 30) != (i % 15 == 12) else "b"] for i in range(60)}
    study = study_of(64, labels, networks=(network_of(ring + paths, 64),))
    start, sampled = scores_of(study, sample=False)[:, 0], scores_of(study)[:, 0]
    assert start[61] == start[63]
    assert sampled[61] > sampled[63] + 0.1


def test_out_of_fold_domain_scores_do_not_credit_noise():
    rng = np.random.default_rng(0)
    members = sparse.csr_array(rng.random((200, 400)) < 0.02, dtype=np.float32)
    study = study_of(
        200,
        {i: ["a" if i < 20 else "b"] for i in range(200)},
        networks=(network_of(rng.integers(200, size=(400, 2)), 200),),
        groups=(Groups("d", members, as_names(map(str, range(400)))),),
    )
    inside, outside = (scores_of(study, sample=False, domain_folds=k)[:, 0] for k in (1, 10))
    truth = np.arange(200) < 20
    assert roc_auc_score(truth, inside) > 0.8 > 0.7 > roc_auc_score(truth, outside)


def test_calls_are_for_unknown_proteins_and_carry_the_rates_among_known_ones():
    model = pickle.loads(pickle.dumps(Bmrf().fit(STUDY)))
    scores, calls, known = model.score(EVERYONE), model.decide(EVERYONE), STUDY.labels.known
    for term, truth in enumerate(STUDY.labels.matrix[known].toarray().T > 0):
        cutoff, *rates = best_cutoff(scores[known, term], truth)
        assert np.array_equal(calls.called[:, term], (scores[:, term] >= cutoff) & ~known)
        assert [calls.details[name][term] for name in ("precision", "recall")] == rates
    assert calls.called.any()
    assert np.array_equal(calls.details["calibrated"], calibrated(scores, STUDY.labels.prior))
    assert np.array_equal(calls.details["calibrated"], scores_of(calibrate=True))
    assert 0.05 < model.describe()["acceptance rate"]["median"] < 0.6


def test_skipped_terms_score_their_prior_and_isolated_proteins_are_flagged():
    labels = {i: ["all", "many" if i else "one"] for i in range(12)}
    study = study_of(14, labels, networks=(network_of([(i, i + 1) for i in range(12)], 14),))
    with collecting_notices() as notices:
        model = Bmrf().fit(study)
    assert "score their prior" in notices[0]
    assert list(model.describe()["skipped"].values()) == [1, 0, 1]
    assert model.score(np.array([13]))[0, [0, 2]] == pytest.approx([1, 1 / 12])
    calls = model.decide(np.array([12, 13]))
    assert calls.details["isolated"].tolist() == [[False], [True]]
    assert not calls.called[:, [0, 2]].any()
    assert np.allclose(scores_of(study, smallest=100), study.labels.prior)


def test_consistent_scores_are_the_highest_among_descendants():
    terms, plain = STUDY.labels.terms, scores_of()
    below = STUDY.ontology.ancestors[terms][:, terms].toarray()
    assert np.array_equal(scores_of(consistent=True), (plain[:, :, None] * below).max(axis=1))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [({"networks": ("nett",)}, "did you mean 'net'"), ({"largest": 5}, "above largest")],
)
def test_bad_parameters(parameters, message):
    with pytest.raises(GuiltbyError, match=message):
        Bmrf(**parameters).fit(STUDY)


def test_a_large_study_stops_at_firths_fit_and_says_so_unless_told_to_sample(monkeypatch):
    sampled = scores_of()
    monkeypatch.setattr(method, "MOST_SAMPLED_PAIRS", 1)
    assert np.array_equal(scores_of(sample=True), sampled)
    with collecting_notices() as notices:
        assert np.array_equal(scores_of(), scores_of(sample=False))
    assert any("sample=true" in notice for notice in notices)
