import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import balanced_accuracy_score, f1_score

from guiltby.methods.fcml.decisions import Sigmoids, fit_boundaries

SCORES = np.array([[-0.9, -0.6, -0.4, -0.3, -0.1, 0.2]]).T
TRUTH = np.array([[0, 0, 0, 1, 0, 1]]).T > 0


def test_worked_boundary():
    assert_allclose(fit_boundaries(SCORES, TRUTH, "balanced"), [-0.35])


@pytest.mark.parametrize("scale", [1, 1e-6])
def test_worked_confidence_at_any_scale(scale):
    sigmoids = Sigmoids.fit(SCORES * scale, TRUTH)
    found = sigmoids.slope[0] * scale, sigmoids.offset[0], sigmoids(np.zeros(1))[0]
    assert_allclose(found, [-2.283292, -0.145305, 0.536262], atol=1e-5)


@pytest.mark.parametrize(
    ("criterion", "merit"), [("balanced", balanced_accuracy_score), ("f1", f1_score)]
)
def test_boundary_is_the_highest_of_the_best_midpoints(criterion, merit):
    rng = np.random.default_rng(0)
    truth = rng.random((16, 12)) < 0.4
    scores = rng.integers(5, size=truth.shape) + 1.0 * truth
    for column, found in enumerate(fit_boundaries(scores, truth, criterion)):
        values = np.unique(scores[:, column])
        merits = {
            cut: round(merit(truth[:, column], scores[:, column] > cut), 9)
            for cut in (values[1:] + values[:-1]) / 2
        }
        assert found == max(merits, key=lambda cut: (merits[cut], cut))


def test_one_class_gets_no_calls_and_its_smoothed_frequency():
    scores, truth = np.hstack([SCORES, SCORES]), np.tile([False, True], (6, 1))
    assert np.isposinf(fit_boundaries(scores, truth, "balanced")).all()
    assert_allclose(Sigmoids.fit(scores, truth)(scores), np.tile([1 / 8, 7 / 8], (6, 1)), atol=1e-5)
