"""How much more each protein resembles a list than it resembles proteins at large."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from scipy import sparse

from guiltby.core.arrays import (
    Floats,
    Indices,
    Sparse,
    blocks,
    kept,
    reciprocal,
    row_of_each_entry,
    top_of_rows,
)
from guiltby.core.evidence import Evidence, derived
from guiltby.core.jobs import run_jobs
from guiltby.evidence.kernels import kernels, links
from guiltby.evidence.networks import degree_normalized

REFERENCE_PROTEINS = 1000
MOST_SIMILAR = 8
BLOCK_CELLS = 1_000_000
SOFTNESS = 3
"""Beyond this many standard deviations an excess grows slowly, so no view drowns the others."""

Similarities = Floats | Sparse


@dataclass(frozen=True)
class Likeness:
    """Each source gives a few views: direct links, and cosines as they are and sharpened."""

    evidence: Evidence
    sources: list[str]
    """For each view."""
    members: Indices
    folds: Indices
    """For each member."""
    sums: Floats
    """Folds by proteins by views: the similarity to the fold's members, but never to itself."""
    usual: Floats
    """Proteins by views: the mean similarity to any protein, which is high for a hub."""
    scale: Floats
    """Proteins by views: one over the spread of those similarities."""

    @classmethod
    def of(
        cls, evidence: Evidence, members: Indices, folds: Indices, rng: np.random.Generator
    ) -> Self:
        reference = rng.permutation(len(evidence))[:REFERENCE_PROTEINS]
        columns = np.r_[members, reference]
        pools = np.eye(folds.max() + 2, dtype=np.float32)[np.r_[folds, np.full(len(reference), -1)]]
        pools[:, -1] /= len(reference)
        sources = [source for source, _, _ in _views(evidence, members, members[:1])]
        pieces = blocks(np.arange(len(evidence)), len(columns), BLOCK_CELLS)
        job = partial(_pooled, evidence, columns, pools)
        pooled = np.concatenate(list(run_jobs(job, pieces, "Comparing", local=True)), axis=1)
        sums, usual, squares = pooled[:-2], pooled[-2], pooled[-1]
        # A sparse row's own variance is too noisy to trust alone.
        variance = np.maximum(squares - usual**2, 0)
        scale = reciprocal(np.sqrt((variance + variance.mean(axis=0)) / 2))
        return cls(evidence, sources, members, folds, sums, usual, scale)

    def excess(self, hidden: int | None = None) -> Floats:
        """Proteins by views, in standard deviations, for the list without its `hidden` fold."""
        shown = self.members[self.folds != hidden]
        # By chance, two proteins are alike in proportion to the usual similarity of each.
        draw = self.usual[shown] * reciprocal(self.usual.mean(axis=0))
        expected = self.usual * draw.sum(axis=0)
        expected[shown] -= self.usual[shown] * draw
        total = sum(each for fold, each in enumerate(self.sums) if fold != hidden)
        excess = (total - expected) * self.scale / len(shown) ** 0.5
        return SOFTNESS * np.arcsinh(excess / SOFTNESS)

    def closest(self, weights: Floats) -> Sparse:
        """Proteins by proteins: the members that add most to each score, and their parts of it."""

        def of_block(block: Indices) -> Sparse:
            views = _views(self.evidence, self.members, block)
            added = np.zeros((len(block), len(self.members)), np.float32)
            for (_, similar, _), weight in zip(views, (weights * self.scale[block]).T, strict=True):
                added += weight[:, None] * similar
            added *= reciprocal(added.sum(axis=1, keepdims=True))
            # A part under a hundredth is no reason, and leaving it out keeps the sorting short.
            return top_of_rows(Sparse(added * (added >= 0.01)), MOST_SIMILAR)

        size = len(self.evidence)
        pieces = blocks(np.arange(size), len(self.members), BLOCK_CELLS)
        top = sparse.vstack(list(run_jobs(of_block, pieces, local=True)), format="csr")
        return Sparse((top.data, self.members[top.indices], top.indptr), shape=(size, size))


def _pooled(evidence: Evidence, columns: Indices, pools: Floats, block: Indices) -> Floats:
    """For each view, the sum over each pool of columns, then the last pool's sum of squares."""
    views = _views(evidence, columns, block)
    return np.dstack([[*(each @ pools).T, squares @ pools[:, -1]] for _, each, squares in views])


def _views(
    evidence: Evidence, columns: Indices, block: Indices
) -> Iterator[tuple[str, Similarities, Similarities]]:
    """Each view's source, its similarities of the block to the columns, and their squares."""
    found = [(name, each[block][:, columns], 1) for name, each in _damped_links(evidence).items()]
    for kernel in kernels(evidence):
        cosines = kernel.rows[block] @ kernel.rows[columns].T
        if isinstance(cosines, np.ndarray):
            # Dense sources give everyone some similarity, so they need more sharpening.
            found.append(
                (kernel.source, cosines * ((cosines > 0) & (block[:, None] != columns)), 3)
            )
        else:
            other = block[row_of_each_entry(cosines)] != columns[cosines.indices]
            found.append((kernel.source, kept(cosines, other), 2))
    for source, similar, views in found:
        for _ in range(views):
            squares = similar**2
            yield source, similar, squares
            similar = squares


@derived
def _damped_links(evidence: Evidence) -> dict[str, Sparse]:
    return {name: degree_normalized(weights) for name, weights in links(evidence).items()}
