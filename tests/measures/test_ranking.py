"""Measures per term and pooled, against scikit-learn and plain formulas."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn import metrics

from guiltby.measures.per_term import rank_terms, term_auc
from guiltby.measures.pooled import brier_score, micro_curve, reliability


def tied_case(seed, low=0.0):
    rng = np.random.default_rng(seed)
    truth = rng.random((40, 6)) < 0.3
    scores = (rng.uniform(low, 0.8, truth.shape) + 0.2 * truth).round(1)
    return (scores * (rng.random(truth.shape) < 0.6)).astype(np.float32), truth


def cells(mask):
    return sparse.csr_array(np.asarray(mask), dtype=np.float32)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("low", [0, -1])
def test_terms_agree_with_scikit_learn(form, low):
    scores, truth = tied_case(1, low)
    assert term_auc(form(scores), cells(truth)) == pytest.approx(
        metrics.roc_auc_score(truth, scores, average=None)
    )
    assert rank_terms(form(scores), cells(truth)).average_precision == pytest.approx(
        metrics.average_precision_score(truth, scores, average=None)
    )


def test_undefined_terms_are_nan():
    ranking = rank_terms(np.array([[0.2, 0.4], [0.1, 0.3]]), cells([[0, 1], [0, 1]]))
    assert np.isnan(ranking.auc).all()
    assert ranking.average_precision == pytest.approx([np.nan, 1], nan_ok=True)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_known_pairs_are_not_ranked(form):
    scores, truth = tied_case(2)
    known = np.random.default_rng(0).random(truth.shape) < 0.2
    ranking = rank_terms(form(scores), cells(truth), known=cells(known))
    for term, rows in enumerate(~known.T):
        case = truth[rows, term], scores[rows, term]
        assert ranking.auc[term] == pytest.approx(metrics.roc_auc_score(*case))
        assert ranking.average_precision[term] == pytest.approx(
            metrics.average_precision_score(*case)
        )


@pytest.mark.parametrize("seed", range(3))
def test_pooled_measures_agree_with_scikit_learn(seed):
    scores, truth = tied_case(seed)
    flat = truth.ravel(), scores.ravel()
    curve = micro_curve(sparse.csr_array(scores), cells(truth))
    assert curve.aupr == pytest.approx(metrics.average_precision_score(*flat))
    best = max(metrics.f1_score(flat[0], flat[1] >= cut) for cut in np.unique(scores))
    assert curve.fmax == pytest.approx(best)
    assert metrics.f1_score(flat[0], flat[1] >= curve.cutoff) == pytest.approx(best)
    assert brier_score(scores, cells(truth)) == pytest.approx(metrics.brier_score_loss(*flat))


def test_calibration_error_counts_pairs_from_five_percent():
    scores = np.array([[0.04, 0.05, 0.7, 0.79, 1.0]], dtype=np.float32)
    truth = cells([[1, 0, 1, 0, 1]])
    assert reliability(scores, truth).pairs.tolist() == [1, 0, 0, 0, 0, 0, 0, 2, 0, 1]
    assert reliability(scores, truth).error == pytest.approx((0.05 + 0.49 + 0) / 4)
    assert np.isnan(reliability(scores * 0, truth).error)


def test_matrices_may_come_from_a_pickle():
    scores, truth = (np.tile(each, (20, 1)) for each in tied_case(0))
    matrices = pickle.loads(pickle.dumps((sparse.csr_array(scores), cells(truth))))
    assert brier_score(*matrices) == pytest.approx(np.mean((scores - truth) ** 2))
