"""Linear systems over a network, for many right-hand sides, without a dense matrix."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
from numba import njit
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Sparse, blocks, reciprocal
from guiltby.core.events import notify
from guiltby.core.jobs import run_jobs

WIDTH = 128
"""Columns solved together: enough to fill vector registers, few enough to stay in cache."""
CACHE_LINE = 64


@dataclass(frozen=True, eq=False)
class Operator:
    """`direct + left @ right`, in which the product would be dense and so is never formed."""

    direct: Sparse
    left: Sparse
    right: Sparse

    @classmethod
    def of(cls, diagonal: Floats, links: Sparse | None = None) -> Self:
        direct = sparse.diags_array(diagonal, format="csr")
        direct = (direct if links is None else direct + links).astype(np.float32)
        return cls(direct, direct[:, :0], direct[:0])

    def plus(self, left: Sparse, right: Sparse) -> Self:
        lefts = sparse.hstack([self.left, left], format="csr", dtype=np.float32)
        rights = sparse.vstack([self.right, right], format="csr", dtype=np.float32)
        return type(self)(self.direct, lefts, rights)

    @cached_property
    def preconditioner(self) -> Floats:
        return reciprocal(self.direct.diagonal())

    def __matmul__(self, block: Floats) -> Floats:
        image = product(self.direct, block)
        if self.left.nnz:
            image += product(self.left, product(self.right, block))
        return image


def solve(
    operator: Operator, targets: Floats | Sparse, *, tolerance: float = 1e-5, steps: int = 1000
) -> Floats:
    """X such that `operator @ X = targets`, if it is positive definite, by conjugate gradients.

    Each column stops once its own residual has shrunk by `tolerance`, so it does not depend on
    the others. The work is done in the precision of `targets`; float32 is twice as fast.

    >>> links = sparse.csr_array([[0.0, 1.0], [1.0, 0.0]])
    >>> solve(Operator.of(np.array([2.0, 2.0]), -links), np.array([[3.0], [0.0]])).round(6)
    array([[2.],
           [1.]])
    """
    targets = sparse.csc_array(targets) if sparse.issparse(targets) else targets
    solution = np.empty(targets.shape, np.result_type(targets.dtype, np.float32))
    spans = [slice(start, start + WIDTH) for start in range(0, targets.shape[1], WIDTH)]
    job = partial(_solve_columns, operator, tolerance, steps)
    solved = run_jobs(job, [targets[:, span] for span in spans], local=True)
    converged = True
    for span, (columns, done) in zip(spans, solved, strict=True):
        solution[:, span] = columns
        converged &= done
    if not converged:
        notify(f"a linear solver did not converge in {steps} steps, so some scores are approximate")
    return solution


def _solve_columns(
    operator: Operator, tolerance: float, steps: int, targets: Floats | sparse.csc_array
) -> tuple[Floats, bool]:
    dense = targets if isinstance(targets, np.ndarray) else targets.toarray()
    residual = np.array(dense, dtype=np.result_type(dense, np.float32), order="C")
    scale = operator.preconditioner.astype(residual.dtype)
    solution, direction = np.zeros_like(residual), _aligned(residual.shape, residual.dtype)
    np.multiply(scale[:, None], residual, out=direction)
    size = column_products(residual, direction)
    goal = tolerance**2 * size
    for _ in range(steps):
        active = size > goal
        if not active.any():
            break
        image = operator @ direction
        step = active * size * reciprocal(column_products(direction, image))
        previous = size
        size = _advance(solution, residual, direction, image, step.astype(scale.dtype), scale)
        keep = active * size * reciprocal(previous)
        _turn(direction, residual, keep.astype(scale.dtype), scale)
    return solution, bool((size <= goal).all())


@njit(nogil=True, cache=True)
def column_products(first: Floats, second: Floats) -> Floats:
    total = np.zeros(first.shape[1])
    for i in range(first.shape[0]):
        for c in range(first.shape[1]):
            total[c] += first[i, c] * second[i, c]
    return total


@njit(nogil=True, cache=True)
def _advance(
    solution: Floats,
    residual: Floats,
    direction: Floats,
    image: Floats,
    step: Floats,
    scale: Floats,
) -> Floats:
    """Take one step in place, and return the preconditioned size of each new residual."""
    size = np.zeros(len(step))
    for i in range(len(scale)):
        for c in range(len(step)):
            solution[i, c] += step[c] * direction[i, c]
        for c in range(len(step)):
            residual[i, c] -= step[c] * image[i, c]
            size[c] += scale[i] * residual[i, c] * residual[i, c]
    return size


@njit(nogil=True, cache=True)
def _turn(direction: Floats, residual: Floats, keep: Floats, scale: Floats) -> None:
    for i, own in enumerate(scale):
        for c in range(len(keep)):
            direction[i, c] = keep[c] * direction[i, c] + own * residual[i, c]


def in_columns(job: Callable[[Indices], Floats], indices: Indices) -> Floats:
    """Stack `job`'s rows for `indices`, which it gets in blocks of the solver's width."""
    for turn, rows in enumerate(run_jobs(job, blocks(indices, 1, WIDTH) or [indices], local=True)):
        if not turn:
            stacked = np.empty((len(indices), *rows.shape[1:]), rows.dtype)
        stacked[turn * WIDTH : (turn + 1) * WIDTH] = rows
    return stacked


def product(matrix: Sparse, block: Floats) -> Floats:
    """`matrix @ block` for about `WIDTH` columns: faster than SciPy's, and without the GIL."""
    source = block
    if block.ctypes.data % CACHE_LINE or not block.flags.c_contiguous:
        source = _aligned(block.shape, block.dtype)
        source[:] = block
    result = _aligned((matrix.shape[0], block.shape[1]), block.dtype)
    _multiply(matrix.indptr, matrix.indices, matrix.data, source, result)
    return result


def _aligned(shape: tuple[int, ...], dtype: np.dtype) -> Floats:
    """An empty array that starts on a cache line. Loads across two lines cost a third more."""
    space = np.empty(math.prod(shape) * dtype.itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, space, -space.ctypes.data % CACHE_LINE)


@njit(cache=True)
def _four(values: Floats, at: int) -> tuple[float, float, float, float]:
    return values[at], values[at + 1], values[at + 2], values[at + 3]


@njit(nogil=True, cache=True, fastmath={"contract"})
def _multiply(starts: Indices, columns: Indices, values: Floats, x: Floats, out: Floats) -> None:
    for i in range(len(out)):
        at, end = starts[i], starts[i + 1]
        for k in range(x.shape[1]):
            out[i, k] = 0
        # Eight entries a pass, as reading and writing the output row is what costs.
        while at + 8 <= end:
            (p, q, r, s), (t, u, v, w) = _four(columns, at), _four(columns, at + 4)
            (a, b, c, d), (e, f, g, h) = _four(values, at), _four(values, at + 4)
            for k in range(x.shape[1]):
                half = out[i, k] + a * x[p, k] + b * x[q, k] + c * x[r, k] + d * x[s, k]
                out[i, k] = half + e * x[t, k] + f * x[u, k] + g * x[v, k] + h * x[w, k]
            at += 8
        for rest in range(at, end):
            p, a = columns[rest], values[rest]
            for k in range(x.shape[1]):
                out[i, k] += a * x[p, k]
