"""Many small logistic regressions at once, one for each term."""

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats, reciprocal

NEWTON_STEPS = 100


def fit_logistic(features: Floats, targets: Floats, penalty: float) -> tuple[Floats, Floats]:
    """Each term's intercept and slopes, and its cross-entropy.

    `features` is terms by features by proteins, and `targets` terms by proteins, in [0, 1].
    Features are standardised for the fit, where `penalty` weighs half the squared slopes; the
    coefficients are for the features as given.
    """
    mean = features.mean(axis=2, dtype=np.float64)
    spread = features.std(axis=2, dtype=np.float64)
    # A feature that varies by rounding error alone is constant.
    scale = reciprocal(spread * (spread > 1e-6 * np.abs(mean)))
    design = np.ones((len(features), features.shape[1] + 1, features.shape[2]))
    design[:, 1:] = (features - mean[..., None]) * scale[..., None]
    ridge = np.r_[0, np.full(features.shape[1], penalty)] + 1e-9
    fits = [_newton(x, y.astype(np.float64), ridge) for x, y in zip(design, targets, strict=True)]
    coefficients = np.array([weights for weights, _ in fits])
    coefficients[:, 1:] *= scale
    coefficients[:, 0] -= (coefficients[:, 1:] * mean).sum(axis=1)
    return coefficients, np.array([loss for _, loss in fits])


@njit(nogil=True, cache=True)
def _newton(x: Floats, y: Floats, ridge: Floats) -> tuple[Floats, float]:
    weights, step = np.zeros(len(x)), np.zeros(len(x))
    weights[0] = np.log((y.sum() + 0.5) / (len(y) - y.sum() + 0.5))
    best = np.inf
    for _ in range(NEWTON_STEPS):
        trial = weights - step
        loss, gradient, hessian = _derivatives(x, y, ridge, trial)
        if loss > best:
            step /= 2
            continue
        weights, best = trial, loss
        step = np.linalg.solve(hessian, gradient)
        if (step * gradient).sum() < 1e-7:
            return weights - step, best
    return weights, best


@njit(nogil=True, cache=True, fastmath={"reassoc", "contract"})
def _derivatives(x: Floats, y: Floats, ridge: Floats, w: Floats) -> tuple[float, Floats, Floats]:
    size, count = x.shape
    loss, gradient, hessian = 0.0, np.empty(size), np.zeros((size, size))
    error, curvature = np.zeros(count), np.empty(count)
    for a in range(size):
        for i in range(count):
            error[i] += w[a] * x[a, i]
    for i in range(count):
        logit = error[i]
        odds = np.exp(-abs(logit))
        loss += max(logit, 0) - y[i] * logit + np.log(1 + odds)
        error[i] = (1 if logit > 0 else odds) / (1 + odds) - y[i]
        curvature[i] = odds / (1 + odds) ** 2
    for a in range(size):
        loss += ridge[a] * w[a] ** 2 / 2
        slope = ridge[a] * w[a]
        for i in range(count):
            slope += error[i] * x[a, i]
        gradient[a] = slope
        for b in range(a + 1):
            bend = ridge[a] if a == b else 0.0
            for i in range(count):
                bend += curvature[i] * x[a, i] * x[b, i]
            hessian[a, b] = hessian[b, a] = bend
    return loss, gradient, hessian
