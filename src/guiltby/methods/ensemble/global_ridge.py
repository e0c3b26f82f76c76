"""Ridge regression on the dense kernels and on hearsay, over all annotated proteins at once.

It finds the broad trends that a few neighbours miss, and ranks the terms that none of them has.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, blocks
from guiltby.core.jobs import run_jobs
from guiltby.evidence.kernels import SPECIES, Kernel
from guiltby.methods.solvers import product

RIDGE = 15.0
BENDS = 64
MOST_KEPT = 40_000_000
"""Each protein is asked for several times, so up to this many scores are worked out just once."""


@dataclass(frozen=True)
class GlobalRidge:
    labels: Labels
    kernels: Sequence[Kernel]
    centre: Floats
    inverse: Floats
    coefficients: Floats
    """Terms by columns."""
    kept: Floats | None = None

    @classmethod
    def fit(cls, kernels: Sequence[Kernel], labels: Labels) -> Self:
        known = np.flatnonzero(labels.known)
        design = np.hstack(_columns(kernels, known))
        centre = design.mean(axis=0)
        design -= centre
        gram = (design.T @ design).astype(np.float64)
        inverse = np.linalg.inv(gram + RIDGE * np.eye(len(centre))).astype(np.float32)
        holders = labels.matrix[known].T.tocsr()
        spans = blocks(np.arange(len(centre)), 1, 64)
        sums = np.hstack([product(holders, design[:, span]) for span in spans])
        ridge, size = cls(labels, kernels, centre, inverse, sums @ inverse), len(labels.known)
        if size * len(labels.terms) > MOST_KEPT:
            return ridge
        pieces = run_jobs(ridge.departures, blocks(np.arange(size), 1, 512), local=True)
        return replace(ridge, kept=np.vstack(list(pieces)))

    def departures(self, proteins: Indices) -> Floats:
        """Proteins by terms: the score less the prior, as if each protein were not annotated."""
        if self.kept is not None:
            return self.kept[proteins]
        design = np.hstack(_columns(self.kernels, proteins)) - self.centre
        fitted = design @ self.coefficients.T
        known = self.labels.known[proteins]
        if known.any():
            leverage = ((design @ self.inverse) * design).sum(axis=1) * known
            pull = (leverage / (1 - leverage))[:, None]
            fitted *= 1 + pull
            fitted += pull * self.labels.prior
            rows, terms = self.labels.matrix[proteins].nonzero()
            fitted[rows, terms] -= pull[rows, 0]
        return fitted

    def parts(self, proteins: Indices, terms: Indices) -> list[Floats]:
        """For some pairs: what each kernel adds to the fit."""
        columns = _columns(self.kernels, proteins)
        ends = np.cumsum([each.shape[1] for each in columns])
        added = (np.hstack(columns) - self.centre) * self.coefficients[terms]
        return [each.sum(axis=1) for each in np.split(added, ends[:-1], axis=1)[1:]]


def _columns(kernels: Sequence[Kernel], proteins: Indices) -> list[Floats]:
    """A constant, then each kernel's vectors beside fixed random bends, which species lack."""
    columns = [np.ones((len(proteins), 1), dtype=np.float32)]
    for kernel in kernels:
        rows = kernel.rows[proteins]
        if kernel.source == SPECIES:
            columns.append(rows)
            continue
        directions = np.random.default_rng(0).standard_normal((rows.shape[1], BENDS), np.float32)
        columns.append(np.hstack([rows, np.abs(rows @ directions) / np.float32(BENDS**0.5)]))
    return columns
