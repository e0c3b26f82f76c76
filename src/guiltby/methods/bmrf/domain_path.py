"""The elastic net's path for one term, on a sparse 0/1 matrix of proteins by domains.

Only a working set of domains is ever solved for: those that have broken the optimality condition
somewhere along the path. Proteins with none of them share one probability and count as one case.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats, Indices, Mask, Sparse, reciprocal

PATH = np.geomspace(1, 0.01, 100)
"""The penalties tried, as shares of the smallest that leaves every domain out."""

_compiled = njit(nogil=True, cache=True, error_model="numpy")


class _Matrix(NamedTuple):
    domain_starts: Indices
    domains: Indices
    protein_starts: Indices
    proteins: Indices
    sizes: Floats
    deviations: Floats
    inverse_deviations: Floats
    """0 for a domain that may not enter."""


@dataclass(frozen=True)
class DomainPath:
    matrix: _Matrix
    lasso_share: float

    @classmethod
    def of(cls, members: Sparse, *, lasso_share: float, fewest_proteins: int) -> "DomainPath":
        columns = members.tocsc()
        sizes = np.diff(columns.indptr).astype(float)
        share = sizes / max(members.shape[0], 1)
        deviations = np.sqrt(share * (1 - share))
        inverse = reciprocal(deviations) * (sizes >= fewest_proteins)
        structure = members.indptr, members.indices, columns.indptr, columns.indices
        a, b, c, d = (each.astype(np.int64) for each in structure)
        return cls(_Matrix(a, b, c, d, sizes, deviations, inverse), lasso_share)

    def largest_penalty(self, overlaps: Floats, positives: float) -> float:
        """`overlaps` counts the term's proteins in each domain, and `positives` all of them."""
        size = len(self.matrix.domain_starts) - 1
        slopes = (overlaps - self.matrix.sizes * positives / size) * self.matrix.inverse_deviations
        return np.abs(slopes).max(initial=0) / (size * self.lasso_share)

    def fit(
        self, overlaps: Floats, positives: float, *, most: int, penalties: Floats | None = None
    ) -> tuple[float, Floats]:
        """The intercept and unscaled weights of the largest model with at most `most` domains."""
        if penalties is None:
            largest = self.largest_penalty(overlaps, positives)
            penalties = largest * PATH[1:] if largest > 1e-12 else PATH[:0].copy()
        weights = np.zeros(len(overlaps))
        counts = overlaps.astype(float), float(positives)
        return _follow(self.matrix, *counts, penalties, self.lasso_share, most, weights), weights


@_compiled
def _follow(
    matrix: _Matrix,
    overlaps: Floats,
    positives: float,
    penalties: Floats,
    lasso_share: float,
    most: int,
    best: Floats,
) -> float:
    size, width = len(matrix.domain_starts) - 1, len(overlaps)
    # Slot 0 is the intercept. Each domain of the working set has a later one.
    slot_of, domain_in = np.zeros(width, np.int64), np.zeros(width + 1, np.int64)
    is_case, cases = np.zeros(size, np.bool_), np.zeros(size, np.int64)
    theta, observed, scale = np.zeros(width + 1), np.zeros(width + 1), np.zeros(width + 1)
    theta[0], observed[0] = np.log(positives / (size - positives)), positives
    slots, case_count, best_count, intercept = 1, 0, 0, theta[0]
    p, slopes = np.zeros(size), np.zeros(width)
    _slopes(matrix, overlaps, cases[:0], p, theta[0], slopes)

    for penalty in penalties:
        lasso, ridge = size * penalty * lasso_share, size * penalty * (1 - lasso_share)
        solved_for = 0
        while True:
            for domain in range(width):
                if slopes[domain] > lasso and not slot_of[domain]:
                    slot_of[domain], domain_in[slots] = slots, domain
                    observed[slots], scale[slots] = overlaps[domain], matrix.deviations[domain]
                    slots += 1
                    case_count = _add_cases(matrix, domain, is_case, cases, case_count)
            if solved_for == slots:
                break
            solved_for = slots
            _solve(
                matrix, cases[:case_count], slot_of, observed, scale, lasso, ridge, theta[:slots], p
            )
            _slopes(matrix, overlaps, cases[:case_count], p, theta[0], slopes)
        count = 0
        for slot in range(1, slots):
            count += theta[slot] != 0
        if count > most:
            break
        if count >= best_count:
            best_count, intercept = count, theta[0]
            for slot in range(1, slots):
                best[domain_in[slot]] = theta[slot]
    return intercept


@_compiled
def _add_cases(matrix: _Matrix, domain: int, is_case: Mask, cases: Indices, count: int) -> int:
    for entry in range(matrix.protein_starts[domain], matrix.protein_starts[domain + 1]):
        protein = matrix.proteins[entry]
        if not is_case[protein]:
            is_case[protein], cases[count] = True, protein
            count += 1
    return count


@_compiled
def _slopes(
    matrix: _Matrix, overlaps: Floats, cases: Indices, p: Floats, intercept: float, slopes: Floats
) -> None:
    """How steeply the log likelihood rises along each scaled domain."""
    base = 1 / (1 + np.exp(-intercept))
    for domain in range(len(slopes)):
        slopes[domain] = overlaps[domain] - base * matrix.sizes[domain]
    for protein in cases:
        for entry in range(matrix.domain_starts[protein], matrix.domain_starts[protein + 1]):
            slopes[matrix.domains[entry]] -= p[protein] - base
    for domain in range(len(slopes)):
        slopes[domain] = abs(slopes[domain]) * matrix.inverse_deviations[domain]


@_compiled
def _solve(
    matrix: _Matrix,
    cases: Indices,
    slot_of: Indices,
    observed: Floats,
    scale: Floats,
    lasso: float,
    ridge: float,
    theta: Floats,
    p: Floats,
) -> None:
    """Proximal Newton steps on the working set. Leaves each case's probability in `p`."""
    slots, others = len(theta), len(p) - len(cases)
    gradient, hessian, step = np.empty(slots), np.empty((slots, slots)), np.empty(slots)
    held, length = np.zeros(slots, np.int64), np.inf
    for _ in range(100):
        for a in range(slots):
            gradient[a] = observed[a]
            for b in range(slots):
                hessian[a, b] = 0
        base = 1 / (1 + np.exp(-theta[0]))
        gradient[0] -= others * base
        hessian[0, 0] = others * base * (1 - base)
        for protein in cases:
            count, eta = 1, theta[0]
            for entry in range(matrix.domain_starts[protein], matrix.domain_starts[protein + 1]):
                slot = slot_of[matrix.domains[entry]]
                if slot:
                    held[count] = slot
                    count += 1
                    eta += theta[slot]
            p[protein] = chance = 1 / (1 + np.exp(-eta))
            for a in range(count):
                gradient[held[a]] -= chance
                for b in range(count):
                    hessian[held[a], held[b]] += chance * (1 - chance)
        if length < 1e-4:
            return
        length = _descend(gradient, hessian, scale, lasso, ridge, theta, step)
        # A logistic loss is sure to fall over this share of a long step (Bach 2010).
        share = 1.0 if length < 0.5 else np.log1p(length) / length
        for a in range(slots):
            theta[a] += share * step[a]


@_compiled
def _descend(
    gradient: Floats,
    hessian: Floats,
    scale: Floats,
    lasso: float,
    ridge: float,
    theta: Floats,
    step: Floats,
) -> float:
    """Coordinate descent on the quadratic model. Returns the most that any log odds can move."""
    for a in range(len(step)):
        step[a] = 0
    for _ in range(10_000):
        moved = length = 0.0
        for a in range(len(step)):
            pull = gradient[a] + hessian[a, a] * (theta[a] + step[a])
            shrunk = max(pull - lasso * scale[a], 0.0) + min(pull + lasso * scale[a], 0.0)
            target = shrunk / (hessian[a, a] + ridge * scale[a] ** 2) - theta[a]
            change, step[a] = target - step[a], target
            if change:
                for b in range(len(step)):
                    gradient[b] -= hessian[a, b] * change
            moved, length = moved + abs(change), length + abs(target)
        if moved <= 1e-4 * length + 1e-10:
            break
    return length
