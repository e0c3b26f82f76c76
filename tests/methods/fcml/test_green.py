from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from guiltby.measures.splits import kfold
from guiltby.methods.fcml import kernels
from guiltby.methods.fcml.correlation import Correlation
from guiltby.methods.fcml.decisions import Sigmoids, fit_boundaries
from guiltby.methods.fcml.green import Fcml, Mlgf
from guiltby.methods.fcml.kernels import GreensFunction, unit_columns
from tests.methods.fcml.graphs import (
    UNKNOWN,
    cosines,
    dense,
    everyone,
    laplacian,
    random_study,
    worked_example,
)
from tests.studies import simulated

QUARTER = 0.25 * 1.707107


def test_parts_of_the_worked_example():
    study = worked_example()
    row = GreensFunction(Mlgf().wiring(study))(unit_columns(np.array([2]), 6))[:, 0]
    assert_allclose(row, [0.194444, 0.194444, 0.361111, -0.138889, -0.305556, -0.305556], atol=1e-5)
    correlation = Correlation(study.labels)
    assert_allclose(correlation.rows(np.arange(2)), [[1, 0.5, 0], [0.5, 1, 0.5]], atol=1e-5)
    assert correlation.largest_eigenvalue == pytest.approx(1.707107, abs=1e-5)
    facts = Fcml(alpha=QUARTER).fit(study).describe()
    assert (facts["gamma"], facts["alpha"]) == pytest.approx((0.906089, 0.25), abs=1e-5)


@pytest.mark.parametrize("center", [False, True])
@pytest.mark.parametrize(
    ("method", "expected"),
    [
        (Mlgf(), [[0.833333, 0.166667, -0.833333], [-1.5, -0.166667, 1.5]]),
        (
            Fcml(alpha=QUARTER, augment=False),
            [[1.150327, 0.235294, -1.071895], [-2.039216, -0.235294, 1.960784]],
        ),
        (Fcml(alpha=QUARTER), [[0.132426, 0.043824, -0.117818], [-0.339769, 0.028314, 0.349207]]),
    ],
)
def test_worked_example(method, expected, center):
    model = replace(method, center=center).fit(worked_example())
    assert_allclose(model.score(UNKNOWN), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("center", "expected"), [(False, [0.444444, -0.555556]), (True, [0.416667, -0.75])]
)
def test_worked_example_of_a_rare_term(center, expected):
    study = worked_example({0: "abd", 1: "a", 3: "bc", 4: "c"})
    assert_allclose(Mlgf(center=center).fit(study).score(UNKNOWN)[:, 3], expected, atol=1e-5)


@pytest.mark.parametrize("terms", [1, 4, 30], ids=["one term", "by term", "by protein"])
@pytest.mark.parametrize("augment", [False, True])
@pytest.mark.parametrize("center", [False, True])
def test_agrees_with_the_pseudo_inverse(terms, augment, center):
    study = random_study(terms, terms)
    weights, labels, known = dense(study, augment)
    signs = (2 * labels - 1) * known[:, None]
    signs[known] -= center * signs[known].mean(axis=0)
    correlation = cosines(labels.T)
    mixing = np.eye(len(correlation)) - 0.6 * correlation / np.linalg.eigvalsh(correlation)[-1]
    expected = np.linalg.pinv(laplacian(weights), 1e-10) @ signs @ np.linalg.inv(mixing)
    model = Fcml(alpha=0.6, augment=augment, center=center).fit(study)
    assert_allclose(model.score(everyone(study)), expected, atol=2e-4)


def test_a_large_study_keeps_every_terms_scores_only_for_many_targets(monkeypatch):
    monkeypatch.setattr(kernels, "FEW_CELLS", 0)
    study = random_study(4, 4)
    model = Fcml().fit(study)
    few = model.score(np.arange(3))
    assert "whole" not in vars(model.spread)
    model.prepare(everyone(study))
    assert "whole" in vars(model.spread)
    assert_allclose(model.score(np.arange(3)), few, atol=1e-4)


def test_proteins_without_evidence_score_zero_and_are_never_called():
    study = random_study(0)
    model = Fcml().fit(study)
    cut_off = everyone(study)[-4:-1]
    assert (model.boundaries < 0).any()
    assert not model.reached[cut_off].any()
    assert not model.score(cut_off).any()
    assert not model.decide(cut_off).called.any()


def test_mlgf_calls_positive_scores():
    assert Mlgf().fit(worked_example()).decide(UNKNOWN).called.tolist() == [[1, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize("in_sample", [False, True])
def test_only_boundaries_may_be_fitted_in_sample(in_sample):
    study = simulated(120)
    method = Fcml(boundary="f1", in_sample=in_sample, folds=3)
    model, known = method.fit(study), np.flatnonzero(study.labels.known)
    truth = study.labels.matrix[known].toarray() > 0
    unseen = np.zeros(study.labels.matrix.shape)
    for fold in kfold(known, 3):
        unseen[fold] = method.fit(study.hide(fold)).score(fold)
    basis = model.score(known) if in_sample else unseen[known]
    assert_allclose(model.boundaries, fit_boundaries(basis, truth, "f1"))
    calls = model.decide(known)
    assert_array_equal(calls.called, model.score(known) > model.boundaries)
    expected = Sigmoids.fit(unseen[known], truth)(model.score(known))
    assert_allclose(calls.details["confidence"], expected, atol=1e-5)


def test_decides_with_one_known_protein():
    calls = Fcml().fit(worked_example({0: "a"})).decide(UNKNOWN)
    assert not calls.called.any()
    assert np.isfinite(calls.details["confidence"]).all()
