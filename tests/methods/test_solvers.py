import numpy as np
import pytest
from scipy import sparse

from guiltby.core.events import collecting_notices
from guiltby.core.jobs import parallel
from guiltby.methods.solvers import Operator, product, solve


@pytest.fixture
def system():
    upper = sparse.triu(sparse.random_array((90, 90), density=0.1, rng=0, dtype=np.float32), k=1)
    links = (upper + upper.T).tocsr()
    targets = np.random.default_rng(0).normal(size=(90, 150)).astype(np.float32)
    targets[:, 3] = 0
    return Operator.of(links.sum(axis=1) + 0.2, -links).plus(links[:, :2], links[:2]), targets


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_agrees_with_a_dense_solve(system, form):
    operator, targets = system
    dense = (operator.direct + operator.left @ operator.right).toarray().astype(float)
    found = solve(operator, form(targets), tolerance=1e-7)
    np.testing.assert_allclose(found, np.linalg.solve(dense, targets), atol=1e-5)


def test_a_column_depends_on_neither_the_others_nor_the_workers(system):
    operator, targets = system
    with parallel(2):
        together = solve(operator, targets, tolerance=1e-2)
    alone = solve(operator, targets[:, [70]], tolerance=1e-2)
    np.testing.assert_array_equal(together[:, [70]], alone)


def test_says_so_only_when_it_does_not_converge(system):
    with collecting_notices() as notices:
        solve(*system)
        assert not notices
        solve(*system, steps=2)
    assert "did not converge in 2 steps" in notices[0]


def test_product_agrees_with_scipy(system):
    operator, targets = system
    np.testing.assert_allclose(
        product(operator.direct, targets), operator.direct @ targets, atol=1e-5
    )
