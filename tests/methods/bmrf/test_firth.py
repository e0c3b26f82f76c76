import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from guiltby.methods.bmrf.firth import fit_firth


def cases(seed, members):
    rng = np.random.default_rng(seed)
    design = np.vstack([np.ones(400), rng.poisson(0.3, 400), rng.poisson(4, 400)])
    leaning = design[1] + rng.normal(size=400)
    return design, (leaning >= np.sort(leaning)[-members]).astype(float)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("members", [1, 3, 100])
def test_a_general_optimiser_finds_the_same_maximum(seed, members):
    design, outcome = cases(seed, members)

    def information(theta):
        p = expit(theta @ design)
        return (design * p * (1 - p)) @ design.T

    def loss(theta):
        fit = np.logaddexp(0, (1 - 2 * outcome) * (theta @ design)).sum()
        return fit - np.linalg.slogdet(information(theta))[1] / 2

    fit = fit_firth(design, outcome)
    assert fit.converged
    assert fit.coefficients == pytest.approx(minimize(loss, [-3, 0, 0]).x, abs=1e-3)
    covariance = np.linalg.inv(information(fit.coefficients))
    assert fit.spread @ fit.spread.T == pytest.approx(covariance, rel=1e-4)


def test_a_separated_two_by_two_table_gains_a_half_in_each_cell():
    group = np.repeat([0.0, 1.0], [20, 5])
    fit = fit_firth(np.vstack([np.ones(25), group]), group)
    assert np.cumsum(fit.coefficients) == pytest.approx(np.log([0.5 / 20.5, 5.5 / 0.5]))


def test_constant_and_collinear_covariates_are_fixed_at_zero():
    design, outcome = cases(0, 30)
    padded = np.vstack([design[0], 0 * design[0], design[1], 3 - design[1], design[2], design[0]])
    fit = fit_firth(padded, outcome)
    assert fit.free.tolist() == [True, False, True, False, True, False]
    assert fit.coefficients[fit.free] == pytest.approx(fit_firth(design, outcome).coefficients)
    assert not fit.draw(5, np.random.default_rng(0))[:, ~fit.free].any()
