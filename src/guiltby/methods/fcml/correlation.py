"""How terms go together among the annotated proteins."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.linalg import aslinearoperator, eigsh

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, unit_rows
from guiltby.methods.selection import best_of_rows
from guiltby.methods.solvers import Operator, product


@dataclass(frozen=True, eq=False)
class Correlation:
    """C, the cosines of the 0/1 label columns, kept as its two factors."""

    labels: Labels

    @cached_property
    def _by_term(self) -> Sparse:
        return unit_rows(self.labels.matrix.T.tocsr())

    def mixing(self, alpha: float) -> Operator:
        """I - alpha C."""
        identity = Operator.of(np.ones(len(self.labels.terms)))
        return identity.plus(-alpha * self._by_term, self._by_term.T.tocsr())

    def rows(self, terms: Indices) -> Floats:
        return product(self._by_term, self._by_term[terms].T.toarray()).T

    def closest(self, terms: Indices, count: int) -> Sparse:
        """For each of `terms`, its cosines with the `count` most correlated others."""
        cosines = self.rows(terms)
        cosines[np.arange(len(terms)), terms] = 0
        return best_of_rows(cosines, count)

    @cached_property
    def largest_eigenvalue(self) -> float:
        size = len(self.labels.terms)
        if size < 2:
            return 1.0
        factor = aslinearoperator(self._by_term.astype(np.float64))
        return float(eigsh(factor @ factor.T, 1, v0=np.ones(size), return_eigenvectors=False)[0])
