"""Functions of a network's Laplacian, applied to columns and never formed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import ive

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, indicator, reciprocal, scale_rows
from guiltby.methods.fcml.reach import Reach
from guiltby.methods.fcml.wiring import Wiring
from guiltby.methods.solvers import in_columns, product, solve

HEAT_ERROR = 1e-6


def unit_columns(proteins: Indices, size: int) -> Floats:
    columns = np.zeros((size, len(proteins)), np.float32)
    columns[proteins, np.arange(len(proteins))] = 1
    return columns


@dataclass(frozen=True, eq=False)
class GreensFunction:
    """Calling it multiplies by the pseudo-inverse of the Laplacian L.

    L has a zero eigenvalue in each component. As an operator, this is L plus d d' / sum(d) for
    each component's degrees d, which lifts those and leaves centred solutions as they are.
    """

    wiring: Wiring

    @property
    def diagonal(self) -> Floats:
        return self.wiring.degree

    @cached_property
    def _members(self) -> Sparse:
        component = self.wiring.component
        return indicator(
            component, np.arange(len(component)), (component.max() + 1, len(component))
        )

    @cached_property
    def _by_degree(self) -> Sparse:
        return _averaging(self._members.multiply(self.diagonal).tocsr())

    def __matmul__(self, block: Floats) -> Floats:
        image = product(self._by_degree, block)[self.wiring.component]
        image += block
        image *= self.diagonal[:, None]
        image -= self.wiring @ block
        return image

    def __call__(self, block: Floats) -> Floats:
        return self._centred(solve(self, self._centred(block)))

    def _centred(self, block: Floats) -> Floats:
        means = product(_averaging(self._members.astype(np.float64)), block.astype(np.float64))
        return block - means.astype(block.dtype)[self.wiring.component]


def _averaging(weights: Sparse) -> Sparse:
    return scale_rows(weights, reciprocal(weights.sum(axis=1)))


@dataclass(frozen=True, eq=False)
class HeatKernel:
    """Calling it multiplies by expm(-tau L), as a Chebyshev series."""

    wiring: Wiring
    tau: float

    @cached_property
    def _radius(self) -> float:
        """Half a bound on L's eigenvalues: a degree plus the mean degree around it."""
        degree = self.wiring.degree
        around = (self.wiring @ degree[:, None])[:, 0] * reciprocal(degree)
        return float((degree + around).max()) / 2 or 1.0

    @cached_property
    def _coefficients(self) -> Floats:
        reach = self.tau * self._radius
        series = 2 * ive(np.arange(int(8 * reach**0.5) + 16), reach)
        series[0] /= 2
        rest = np.cumsum(series[::-1])[::-1]
        return series[rest > HEAT_ERROR].astype(np.float32)

    def __call__(self, block: Floats) -> Floats:
        # The polynomials are those of I - L / radius, whose eigenvalues lie in [-1, 1].
        stay = (self._radius - self.wiring.degree)[:, None]
        previous, current = np.zeros_like(block), block
        total = self._coefficients[0] * block
        for order, coefficient in enumerate(self._coefficients[1:]):
            following = self.wiring @ current
            following += stay * current
            following *= (2 if order else 1) / self._radius
            following -= previous
            previous, current = current, following
            total += coefficient * current
        return total

    def diagonal(self, proteins: Indices) -> Floats:
        """The squared lengths of the columns at half the time, whose series is shorter."""
        return in_columns(HeatKernel(self.wiring, self.tau / 2)._lengths, proteins)

    def _lengths(self, proteins: Indices) -> Floats:
        columns = self(unit_columns(proteins, len(self.wiring)))
        return np.square(columns).sum(axis=0, dtype=np.float64).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Spread:
    """A symmetric kernel times the labels, by whichever side is cheaper.

    A few terms are spread once, for all proteins. With many, only the kernel's rows for the
    proteins asked for are worked out, and nothing is kept.
    """

    kernel: Callable[[Floats], Floats]
    labels: Labels

    @cached_property
    def _sources(self) -> Sparse:
        known = sparse.csr_array(self.labels.known[None, :], dtype=np.float32)
        return sparse.vstack([self.labels.matrix.T, known], format="csr")

    @cached_property
    def whole(self) -> Reach:
        """The term after the last is one that all known proteins have."""
        return Reach.of(self.kernel, self._sources)

    def _of_proteins(self, proteins: Indices) -> Floats:
        rows = self.kernel(unit_columns(proteins, len(self.labels.known)))
        return product(self._sources, rows).T

    def rows(self, proteins: Indices) -> tuple[Floats, Floats]:
        """What reaches `proteins` from each term's members, and (a column) from all known ones."""
        terms, size = self._sources.shape
        if 4 * terms <= size:
            found = self.whole.of_proteins(proteins)
        else:
            found = self._of_proteins(proteins)
        return found[:, :-1], found[:, -1:]
