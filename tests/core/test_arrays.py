import numpy as np
import pytest
from scipy import sparse

from guiltby.core.arrays import strongest, top_of_rows, values_at


@pytest.mark.parametrize("seed", range(3))
def test_sparse_operations_match_dense_ones(seed):
    rng = np.random.default_rng(seed)
    (rows, columns), values = rng.integers(12, size=(2, 90)), rng.random(90, dtype=np.float32)
    dense = np.zeros((13, 12), np.float32)
    np.maximum.at(dense, (rows, columns), values)
    matrix = strongest(rows, columns, values, dense.shape)
    assert (matrix.toarray() == dense).all()
    assert (values_at(matrix, rows[:, None], columns) == dense[np.ix_(rows, columns)]).all()
    third = np.sort(dense, axis=1)[:, [-3]]
    assert (top_of_rows(matrix, 3).toarray() == dense * (dense >= third)).all()


def test_nothing_in_gives_nothing_out():
    empty, none = sparse.csr_array((2, 2), dtype=np.float32), np.array([], int)
    assert top_of_rows(empty, 1).nnz == strongest(none, none, none, (2, 2)).nnz == 0
    assert values_at(empty, none, none).shape == (0,)
