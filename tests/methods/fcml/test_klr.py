import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import expm
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from guiltby.core.errors import GuiltbyError
from guiltby.methods.fcml import kernels
from guiltby.methods.fcml.kernels import HeatKernel
from guiltby.methods.fcml.klr import KernelLogistic
from tests.methods.fcml.graphs import (
    UNKNOWN,
    cosines,
    dense,
    everyone,
    laplacian,
    random_study,
    worked_example,
)


def test_worked_example():
    having, lacking = KernelLogistic().fit(worked_example()).features(UNKNOWN)
    assert_allclose(having[:, 0], [0.164827, 0.000274], atol=1e-5)
    assert_allclose(lacking[:, 0], [0.078707, 0.168670], atol=1e-5)


@pytest.mark.parametrize("tau", [0.01, 1, 50])
def test_heat_kernel_is_the_matrix_exponential(tau):
    study = random_study(0)
    kernel = HeatKernel(KernelLogistic(augment=True).wiring(study), tau)
    expected = expm(-tau * laplacian(dense(study, augment=True)[0]))
    assert_allclose(kernel(np.eye(len(study), dtype=np.float32)), expected, atol=2e-5)
    assert_allclose(kernel.diagonal(everyone(study)), expected.diagonal(), atol=2e-5)


def test_a_large_studys_diagonal_errs_only_by_the_heat_within_a_probe(monkeypatch):
    monkeypatch.setattr(kernels, "MOST_EXACT", 0)
    monkeypatch.setattr(kernels, "PROBES", 7)
    study = random_study(0)
    exact, proteins = expm(-0.1 * laplacian(dense(study)[0])), everyone(study)
    exchanged = (exact * (proteins[:, None] % 7 == proteins % 7)).sum(axis=1) - exact.diagonal()
    found = HeatKernel(KernelLogistic().wiring(study), 0.1).diagonal(proteins)
    assert (abs(found - exact.diagonal()) <= exchanged + 1e-5).all()
    assert not np.allclose(found, exact.diagonal(), atol=1e-4)


@pytest.mark.parametrize(
    ("terms", "augment", "correlated"), [(4, False, 0), (12, True, 0), (4, False, 2)]
)
def test_agrees_with_scikit_learn_on_a_dense_kernel(terms, augment, correlated):
    study = random_study(4, terms)
    weights, labels, known = dense(study, augment)
    kernel = expm(-0.5 * laplacian(weights)) * (1 - np.eye(len(study)))
    having, lacking = kernel @ labels, kernel @ (known[:, None] - labels)
    model = KernelLogistic(tau=(0.5,), augment=augment, correlated=correlated).fit(study)
    scores = model.score(everyone(study))
    for term, closeness in enumerate(cosines(labels.T)):
        inputs = np.argsort(-closeness, kind="stable")[: correlated + 1]
        features = np.column_stack([lacking[:, term], having[:, inputs]])
        peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9))
        expected = peer.fit(features[known], labels[known, term]).predict_proba(features)[:, 1]
        assert_allclose(scores[:, term], expected, atol=1e-3)
    assert_array_equal(model.decide(np.arange(10)).called, scores[:10] > 0.5)


def test_takes_the_diffusion_time_that_fits_best():
    study, times = random_study(5), (0.1, 1, 3)
    losses = {tau: KernelLogistic(tau=(tau,)).fit(study).loss for tau in times}
    assert KernelLogistic(tau=times).fit(study).describe()["tau"] == min(losses, key=losses.get)


@pytest.mark.parametrize("tau", [(), (0.0,), (np.nan,)])
def test_refuses_a_time_that_is_not_positive(tau):
    with pytest.raises(GuiltbyError, match="above 0"):
        KernelLogistic(tau=tau).fit(worked_example())
