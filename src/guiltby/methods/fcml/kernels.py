"""Functions of a network's Laplacian, applied to columns and never formed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

import numpy as np
from scipy import sparse
from scipy.special import ive

from guiltby.core.annotations import Labels
from guiltby.core.arrays import (
    Floats,
    Indices,
    Sparse,
    indicator,
    reciprocal,
    scale_columns,
    scale_rows,
)
from guiltby.methods.fcml.reach import Reach
from guiltby.methods.fcml.wiring import Wiring
from guiltby.methods.solvers import Operator, column_products, in_columns, product, solve

HEAT_ERROR = 1e-6
MOST_EXACT, PROBES = 20_000, 512
"""With more proteins than that, the heat kernel's diagonal is read off so many columns."""
FEW_CELLS = 50_000_000
"""So many scores are worked out and kept however few proteins are asked for."""


def unit_columns(proteins: Indices, size: int) -> Floats:
    columns = np.zeros((size, len(proteins)), np.float32)
    columns[proteins, np.arange(len(proteins))] = 1
    return columns


@dataclass(frozen=True, eq=False)
class GreensFunction:
    """Calling it multiplies by the pseudo-inverse of the Laplacian L.

    L has a zero eigenvalue in each component. The solver is given L plus d d' / sum(d) for
    each component's degrees d, which lifts those and leaves centred solutions as they are.
    """

    wiring: Wiring

    @cached_property
    def _members(self) -> Sparse:
        component = self.wiring.component
        return indicator(
            component, np.arange(len(component)), (component.max() + 1, len(component))
        )

    @cached_property
    def _lifted(self) -> Operator:
        degree = self.wiring.degree
        degrees = scale_columns(self._members, degree)
        return self.wiring.operator(-1, degree).plus(degrees.T.tocsr(), _averaging(degrees))

    def __call__(self, block: Floats) -> Floats:
        return self._centred(solve(self._lifted, self._centred(block)))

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
        around = (self.wiring.operator(1, 0 * degree) @ degree[:, None])[:, 0] * reciprocal(degree)
        return float((degree + around).max()) / 2 or 1.0

    @cached_property
    def _coefficients(self) -> Floats:
        reach = self.tau * self._radius
        series = 2 * ive(np.arange(int(8 * reach**0.5) + 16), reach)
        series[0] /= 2
        rest = np.cumsum(series[::-1])[::-1]
        return series[rest > HEAT_ERROR].astype(np.float32)

    @cached_property
    def _step(self) -> Operator:
        """Twice I - L / radius, a matrix whose eigenvalues lie in [-1, 1]."""
        return self.wiring.operator(2 / self._radius, 2 - 2 * self.wiring.degree / self._radius)

    def _polynomials(self, block: Floats) -> Iterator[Floats]:
        """Each Chebyshev polynomial of that matrix, times `block`."""
        yield block
        previous, current = block, self._step @ block / 2
        while True:
            yield current
            following = self._step @ current
            following -= previous
            previous, current = current, following

    def __call__(self, block: Floats) -> Floats:
        total = np.zeros_like(block)
        for coefficient, image in zip(self._coefficients, self._polynomials(block), strict=False):
            total += coefficient * image
        return total

    def diagonal(self, proteins: Indices) -> Floats:
        if len(self.wiring) <= MOST_EXACT or not len(proteins):
            return in_columns(self._diagonal, proteins)
        return in_columns(self._probed, np.arange(PROBES))[proteins % PROBES, proteins // PROBES]

    def _probed(self, probes: Indices) -> Floats:
        """Probes by their proteins, which share a column (Bekas, Kokiopoulou and Saad 2007).

        They seldom lie close together, and random signs make what they exchange average zero.
        """
        size = len(self.wiring)
        signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (size, 1))
        columns = signs * (np.arange(size)[:, None] % PROBES == probes)
        rows = np.minimum(probes[:, None] + np.arange(0, size, PROBES), size - 1)
        return (signs * self(columns))[rows, np.arange(len(probes))[:, None]]

    def _diagonal(self, proteins: Indices) -> Floats:
        """Half the polynomials are enough, since 2 T(j) T(k) = T(j + k) + T(j - k)."""
        order = len(self._coefficients)
        images = self._polynomials(unit_columns(proteins, len(self.wiring)))
        pairs = islice(pairwise(images), (order + 1) // 2)
        products = np.array([[column_products(a, a), column_products(a, b)] for a, b in pairs])
        moments = (2 * products - products[0]).reshape(2 * len(products), len(proteins))
        return (self._coefficients[:, None] * moments[:order]).sum(axis=0).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Spread:
    """A symmetric kernel times the labels, by whichever side is cheaper.

    A few terms are spread once, for all proteins. With many, or with few targets in a large
    study, only the kernel's rows for the proteins asked for are worked out, and nothing is kept.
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

    def prepare(self, proteins: Indices) -> None:
        """Choose the side. Called outside any job, this spreads the terms on all cores."""
        terms, size = self._sources.shape
        if 4 * terms <= size and (terms * size <= FEW_CELLS or terms < len(proteins)):
            _ = self.whole

    def rows(self, proteins: Indices) -> tuple[Floats, Floats]:
        """What reaches `proteins` from each term's members, and (a column) from all known ones."""
        if "whole" in vars(self):
            found = self.whole.of_proteins(proteins)
        else:
            columns = self.kernel(unit_columns(proteins, len(self.labels.known)))
            found = product(self._sources, columns).T
        return found[:, :-1], found[:, -1:]
