"""Kernel ridge regression, solved for each protein on its nearest annotated neighbours.

The solution is one weight a neighbour, the same for every term. A protein is never its own
neighbour, so every score is a held-out score, and the cost is linear in the number of proteins.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
from scipy import sparse

from guiltby.core.annotations import Labels
from guiltby.core.arrays import (
    Floats,
    Indices,
    Sparse,
    blocks,
    row_counts,
    scale_columns,
    values_at,
)
from guiltby.core.jobs import run_jobs
from guiltby.evidence.kernels import Kernel
from guiltby.methods.ensemble.neighbourhoods import NOBODY, NeighbourSearch, cosines
from guiltby.methods.ensemble.tallies import dense_product

PROTEINS_PER_SEARCH, PROTEINS_PER_SOLVE = 256, 16


@dataclass(frozen=True)
class Mixture:
    """The kernel sum_s (linear_s c_s + square_s c_s^2) + (sum_s joint_s c_s)^2, of cosines c_s.

    Squares favour close neighbours, and the joint term those on whom several sources agree.
    The ridge is 1, so the overall size of the weights sets its strength.
    """

    linear: Floats
    square: Floats
    joint: Floats

    @property
    def importance(self) -> Floats:
        """About what a cosine is worth at the typical distance of a neighbour."""
        return self.linear + self.square / 3 + self.joint * self.joint.sum() / 6

    def combined(self, cosines: Floats) -> Floats:
        """From proteins by kernels by anything, to proteins by anything."""
        flat = cosines.reshape(*cosines.shape[:2], -1)
        total = self.linear @ flat + self.square @ np.square(flat) + np.square(self.joint @ flat)
        return total.reshape(len(cosines), *cosines.shape[2:])

    def parts(self, cosines: Floats) -> Floats:
        """The same for proteins by kernels by neighbours, but as one addend a kernel."""
        agreement = self.joint[:, None] * (self.joint @ cosines)[:, None]
        return cosines * (self.linear[:, None] + self.square[:, None] * cosines + agreement)

    def system(self, cosines: Floats) -> Floats:
        """The kernel among each protein's neighbours, plus the ridge."""
        return self.combined(cosines)[:, 1:, 1:] + np.eye(cosines.shape[-1] - 1, dtype=np.float32)


@dataclass(frozen=True)
class LocalRidge:
    labels: Labels
    place: Indices
    """Each protein's row in the arrays below."""
    neighbours: Indices
    weights: Floats
    """Proteins by kernels by neighbours. They weigh the neighbours' departures from the prior."""
    certainty: Floats
    """How much of each protein's variance its neighbours explain."""
    say: Floats
    """How much each protein's vote counts."""

    @classmethod
    def solve(
        cls,
        kernels: Sequence[Kernel],
        mixture: Mixture,
        labels: Labels,
        proteins: Indices,
        count: int,
    ) -> Self:
        search = NeighbourSearch.among(kernels, mixture.importance, np.flatnonzero(labels.known))
        job = partial(_solve_block, kernels, mixture, search, count)
        solved = run_jobs(job, blocks(proteins, 1, PROTEINS_PER_SEARCH), local=True)
        # A protein that was not solved for points past the end, so asking for it is an error.
        place = np.full(len(labels.known), len(proteins))
        place[proteins] = np.arange(len(proteins))
        neighbours, weights, certainty = map(np.concatenate, zip(*solved, strict=True))
        return cls(labels, place, neighbours, weights, certainty, labels.known.astype(np.float32))

    def favouring_the_lean(self) -> Self:
        """The same ridge, in which a neighbour with very many terms says less about each."""
        counts = row_counts(self.labels.matrix)
        usual = counts[self.labels.known].mean()
        return replace(self, say=(self.labels.known * usual / (counts + usual / 4)).astype("f"))

    @cached_property
    def _centre(self) -> Floats:
        return self.say @ self.labels.matrix / self.say.sum()

    def voters(self, proteins: Indices) -> Sparse:
        """Proteins by all proteins: the neighbours' weights."""
        rows = self.place[proteins]
        neighbours, weights = self.neighbours[rows], self.weights[rows].sum(axis=1)
        real = neighbours != NOBODY
        entries = weights[real], neighbours[real], np.r_[0, np.cumsum(real.sum(axis=1))]
        return sparse.csr_array(entries, shape=(len(proteins), len(self.place)))

    def parts(self, proteins: Indices, terms: Indices) -> Floats:
        """Kernels by pairs: what each adds to the score."""
        rows = self.place[proteins]
        neighbours = np.maximum(self.neighbours[rows], 0)
        votes = (
            values_at(self.labels.matrix, neighbours, terms[:, None]) - self._centre[terms, None]
        )
        return np.matvec(self.weights[rows], votes * self.say[neighbours]).T

    def departures(self, proteins: Indices) -> Floats:
        """Proteins by terms: the score less the prior."""
        voters = scale_columns(self.voters(proteins), self.say)
        votes = dense_product(voters, self.labels.matrix)
        votes -= voters.sum(axis=1)[:, None] * self._centre
        return votes


def _solve_block(
    kernels: Sequence[Kernel], mixture: Mixture, search: NeighbourSearch, count: int, block: Indices
) -> tuple[Indices, Floats, Floats]:
    neighbours = search.nearest(block, count)
    weights, certainty = [], []
    for few in blocks(np.arange(len(block)), 1, PROTEINS_PER_SOLVE):
        similar = cosines(kernels, block[few], neighbours[few])
        parts = mixture.parts(similar[:, :, 0, 1:])
        solved = np.linalg.solve(mixture.system(similar), parts.transpose(0, 2, 1))
        weights.append(solved.transpose(0, 2, 1))
        certainty.append((solved.sum(axis=2) * parts.sum(axis=1)).sum(axis=1))
    return neighbours, np.concatenate(weights), np.concatenate(certainty)
