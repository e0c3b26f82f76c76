import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from guiltby.core.annotations import Labels
from guiltby.methods import calibration
from guiltby.methods.assessment import Assessment
from guiltby.methods.calibration import Logistic, sample_pairs
from guiltby.methods.protocol import Trial


def test_the_solver_agrees_with_scikit_learn_where_no_bound_binds(monkeypatch):
    monkeypatch.setattr(calibration, "SHRINKAGE", 1e-9)
    rng = np.random.default_rng(0)
    design, weights = rng.random((5000, 3)), rng.uniform(1, 50, 5000)
    truth = rng.random(5000) < expit(design @ [1, 4, 9] - 10)
    peer = LogisticRegression(C=1e9, tol=1e-10).fit(design, truth, weights)
    found = calibration._rises(np.c_[np.ones(5000), design], truth, weights)
    assert found == pytest.approx([*peer.intercept_, *peer.coef_[0]], abs=0.02)


def test_the_curve_rises_even_where_the_data_fall():
    scores = np.random.default_rng(0).normal(size=3000)
    curve = Logistic.fit([scores], np.abs(scores) > 1, np.ones(3000))
    assert (np.diff(curve.log_odds(np.linspace(-6, 6, 100))) > 0).all()


def test_sampled_pairs_stand_for_all_pairs():
    rng = np.random.default_rng(0)
    scores = rng.random((1000, 500), dtype=np.float32) ** 40
    truth = rng.random(scores.shape) < scores
    cells, weights = sample_pairs(scores, truth, np.ones_like(truth), rng)
    assert len(weights) < scores.size / 5
    assert weights.sum() == pytest.approx(scores.size, rel=0.03)
    assert weights @ truth[cells] == pytest.approx(truth.sum(), rel=0.03)


def assessed(scores, truth):
    truth = sparse.csr_array(truth, dtype=np.float32)
    everyone = sparse.vstack([truth] * 4, format="csr")
    labels = Labels(everyone, np.arange(truth.shape[1]), np.ones(everyone.shape[0], bool))
    return Assessment.of(Trial(scores, truth), labels, lambda block: block, 0)


@pytest.mark.parametrize("distort", [np.log, np.sqrt, lambda chance: 1e-4 * chance - 7])
def test_any_rising_scale_is_turned_back_into_the_true_probabilities(distort):
    rng = np.random.default_rng(0)
    chance = rng.random((1500, 60)) ** 5 + 1e-9
    assessment = assessed(distort(chance), rng.random(chance.shape) < chance)
    found = assessment.calibration.probabilities(distort(chance), lambda block: block)
    assert np.abs(found - chance).mean() < 0.015
    described = assessment.describe(assessment.probabilities)
    assert described["expected"]["precision"] == pytest.approx(described["precision"], abs=0.02)
    assert described["expected"]["recall"] == pytest.approx(described["recall"], abs=0.04)


def test_skipping_low_probabilities_changes_none_of_the_others():
    rng = np.random.default_rng(0)
    curve = Logistic((np.array([-9.0, 0, 5]),), (np.array([-7.0, 0.5, 4]),))
    scores, calibrated = (
        rng.random((50, 40), np.float32) ** 20,
        calibration.Calibration(None, curve),
    )
    whole, quick = (calibrated.probabilities(scores, np.asarray, lowest) for lowest in (0, 0.01))
    assert (quick == 0).mean() > 0.5
    assert quick * (quick >= 0.01) == pytest.approx(whole * (whole >= 0.01))


def test_where_every_threshold_is_perfect_the_cut_off_is_one_half():
    truth = np.eye(5)[np.arange(200) % 5]
    assert assessed(truth, truth).cutoff == pytest.approx(0.5)
