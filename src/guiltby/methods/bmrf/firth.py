"""Firth's bias-reduced logistic regression, which stays finite when the classes separate."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import expit, logit

from guiltby.core.arrays import Floats, Mask

MOST_STEPS = 100
LONGEST_STEP = 5.0
"""In log odds, for any one protein."""
TOLERANCE = 1e-12
"""On the squared step, in standard errors."""


@dataclass(frozen=True)
class Fit:
    coefficients: Floats
    spread: Floats
    """`spread @ spread.T` is the covariance. A covariate that is not `free` has a row of zeros."""
    converged: bool = True

    @property
    def free(self) -> Mask:
        return np.asarray(self.spread.any(axis=1))

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        return self.coefficients + rng.normal(size=(count, self.spread.shape[1])) @ self.spread.T


def fit_firth(design: Floats, outcome: Floats) -> Fit:
    """Maximise `loglik + log det(information) / 2`.

    `design` is covariates by cases, with ones in its first row. A covariate that earlier ones
    determine, a constant for instance, keeps a coefficient of 0.
    """
    design, trials, successes = _merge_equal_cases(design, outcome)
    basis = _orthonormal_basis(design)
    rows = design.T @ basis

    def objective(theta: Floats) -> float:
        eta = rows @ theta
        weight = trials * expit(eta) * expit(-eta)
        penalty = np.linalg.slogdet((rows.T * weight) @ rows)[1] / 2
        return successes @ eta - trials @ np.logaddexp(0, eta) + penalty

    theta = rows.sum(axis=0) * logit((successes.sum() + 0.5) / (trials.sum() + 1))
    value = objective(theta)
    for _ in range(MOST_STEPS):
        step, size, spread = _newton_step(rows, trials, successes, theta)
        if size < TOLERANCE:
            theta = theta + step
            break
        step /= max(1, np.abs(rows @ step).max() / LONGEST_STEP)
        while (reached := objective(theta + step)) < value - 1e-9:
            step /= 2
        theta, value = theta + step, reached
    return Fit(basis @ theta, basis @ spread, size < TOLERANCE)


def _merge_equal_cases(design: Floats, outcome: Floats) -> tuple[Floats, Floats, Floats]:
    # Sorting one generic projection is much quicker than sorting whole cases.
    projection = np.sin(np.arange(1, len(design) + 1)) @ design
    order = np.argsort(projection)
    first = np.flatnonzero(np.diff(projection[order], prepend=-np.inf))
    trials, successes = np.diff(first, append=len(order)), np.add.reduceat(outcome[order], first)
    return design[:, order[first]].astype(float), trials.astype(float), successes.astype(float)


def _orthonormal_basis(design: Floats) -> Floats:
    """Combinations of the independent covariates that are orthonormal over the cases."""
    basis = np.zeros((len(design), 0))
    for covariate, combination in zip(design, np.eye(len(design)), strict=True):
        combination = combination - basis @ (basis.T @ (design @ covariate))
        length = np.linalg.norm(combination @ design)
        if length > 1e-6 * np.linalg.norm(covariate):
            basis = np.column_stack([basis, combination / length])
    return basis


def _newton_step(
    rows: Floats, trials: Floats, successes: Floats, theta: Floats
) -> tuple[Floats, float, Floats]:
    """The step, its squared length in standard errors, and a root of the covariance."""
    eta = rows @ theta
    p, q = expit(eta), expit(-eta)
    weight = trials * p * q
    root = np.linalg.cholesky((rows.T * weight) @ rows)
    spread = solve_triangular(root, np.eye(len(theta)), lower=True, check_finite=False).T
    white = rows @ spread
    leverage = weight * np.einsum("ij,ij->i", white, white)
    gradient = white.T @ (successes - trials * p + leverage * (0.5 - p))
    # The penalty's own curvature matters: without it, a rare term needs hundreds of steps.
    products = (white[:, :, None] * white[:, None, :]).reshape(len(white), -1)
    skew = (white.T * (weight * (q - p))) @ products
    bend = (white.T * (leverage * (1 - 6 * p * q))) @ white - skew @ skew.T
    curvatures, axes = np.linalg.eigh(np.eye(len(theta)) - bend / 2)
    step = axes @ (axes.T @ gradient / np.maximum(np.abs(curvatures), 0.1))
    return spread @ step, step @ step, spread
