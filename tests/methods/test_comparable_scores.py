"""Calibration is learnt on a fit with fewer labels, so both fits must score on one scale."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from guiltby.methods.protocol import comparable_scores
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
