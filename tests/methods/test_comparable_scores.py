"""Calibration is learnt on a fit with fewer labels, so both fits must score on one scale."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import expit

from guiltby.methods.calibration import TermAdjustment
from guiltby.methods.protocol import Trial, comparable_scores
from guiltby.methods.registry import make_method
from tests.studies import simulated


@pytest.mark.parametrize("name", ["fcml", "mlgf", "functional-flow", "linkage-local"])
def test_sums_over_known_proteins_depend_less_on_their_number(name):
    study = simulated(600)
    known, unknown = np.flatnonzero(study.labels.known), np.flatnonzero(~study.labels.known)
    method = make_method(name, study.evidence)
    whole, part = method.fit(study), method.fit(study.hide(known[::3]))
    raw = abs(part.score(unknown)).mean() / abs(whole.score(unknown)).mean()
    first, second = (abs(comparable_scores(each, unknown)).mean() for each in (part, whole))
    assert abs(first / second - 1) < 0.7 * abs(raw - 1)


@pytest.mark.parametrize("threshold", [0, 1])
def test_a_terms_scale_is_that_of_its_labels_whatever_its_threshold(threshold):
    study = simulated()
    model = make_method("label-knn", study.evidence, {"threshold": threshold}).fit(study)
    scores = comparable_scores(model, np.flatnonzero(study.labels.known))
    assert_allclose((scores**2).sum(axis=0), study.labels.sizes, rtol=1e-4)


def test_a_term_that_barely_varied_in_the_trial_does_not_make_every_score_unusual():
    rng = np.random.default_rng(0)
    scores = rng.exponential(size=(400, 8))
    truth = sparse.csr_array(scores + rng.normal(size=scores.shape) > 3, dtype=np.float32)
    scores[:, 0] *= 1e-4
    adjustment = TermAdjustment.fit(Trial(scores, truth), np.full(8, 0.1), rng)
    assert expit(adjustment.log_odds(np.full((1, 8), 0.1))).max() < 0.2
