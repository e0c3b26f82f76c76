"""A network, plus links between proteins with similar labels that are never written out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from guiltby.core.annotations import Labels
from guiltby.core.arrays import (
    Floats,
    Indices,
    Mask,
    Sparse,
    binary,
    blocks,
    placed_at,
    scale_rows,
    unit_rows,
)
from guiltby.core.jobs import run_jobs
from guiltby.methods.selection import best_of_rows, best_terms
from guiltby.methods.solvers import WIDTH, Operator, product
from guiltby.methods.votes import Votes


@dataclass(frozen=True, eq=False)
class Wiring:
    """The weights `links + factor @ factor.T`, with nothing on the diagonal."""

    links: Sparse
    factor: Sparse
    """Proteins by terms: label rows of length sqrt(`gamma`). Empty unless augmented."""
    gamma: float = 0.0
    reliabilities: Mapping[str, float] = field(default_factory=dict)
    """The factor by which each network entered `links`."""

    @classmethod
    def plain(cls, links: Sparse, reliabilities: Mapping[str, float]) -> Self:
        return cls(links, sparse.csr_array((links.shape[0], 0), dtype=np.float32), 0, reliabilities)

    def __len__(self) -> int:
        return self.links.shape[0]

    def augmented(self, labels: Labels, borrowed: int) -> Self:
        """Add the cosines of label rows, with the same total weight as the links have."""
        rows = labels.matrix + _borrowed(self.links, labels, borrowed)
        # A term that one protein has adds to the diagonal only.
        unit = unit_rows(rows)[:, np.flatnonzero(rows.sum(axis=0) > 1)].astype(np.float64)
        total = (unit.sum(axis=0) ** 2).sum() - unit.power(2).sum()
        gamma = float(self.links.data.sum(dtype=np.float64) / total) if unit.nnz else 0.0
        if not gamma:
            return self
        return replace(self, factor=(unit * gamma**0.5).astype(np.float32), gamma=gamma)

    @cached_property
    def _transposed(self) -> Sparse:
        return self.factor.T.tocsr()

    @cached_property
    def _loops(self) -> Floats:
        return self.factor.power(2).sum(axis=1)

    def operator(self, scale: float, diagonal: Floats) -> Operator:
        """`scale` times the weights, around `diagonal`."""
        direct = Operator.of(diagonal - scale * self._loops, scale * self.links)
        return direct.plus(scale * self.factor, self._transposed)

    @cached_property
    def degree(self) -> Floats:
        ones = np.ones(len(self))
        degree = self.links @ ones + self.factor @ (self._transposed @ ones) - self._loops
        return degree.astype(np.float32)

    @cached_property
    def component(self) -> Indices:
        """Each protein's connected component, numbered from 0."""
        joined = sparse.block_array([[self.links, self.factor], [self._transposed, None]])
        return connected_components(joined, directed=False)[1][: len(self)]

    def reached(self, known: Mask) -> Mask:
        """Proteins with a path to a known protein other than themselves."""
        return np.asarray(np.bincount(self.component, known)[self.component] > known)

    def votes(self, proteins: Indices, labels: Labels) -> Floats:
        """The weight of each protein's neighbours that have each term."""
        votes = Votes(self.links, labels).score(proteins)
        if self.gamma:
            similar = self.factor[proteins] @ (self._transposed @ labels.matrix)
            own = scale_rows(labels.matrix[proteins], self._loops[proteins])
            # What is left of a protein's own vote is rounding error.
            votes += (similar - own).multiply(similar > own * (1 + 1e-5)).toarray()
        return votes

    def written_out(self, count: int) -> Sparse:
        """A sparse matrix, for methods that visit each link.

        Each protein keeps its `count` strongest label links, scaled up to the weight of all.
        """
        if not self.gamma:
            return self.links
        kept = self.label_links(count)
        return self.links + kept * float(self.links.sum() / kept.sum())

    def label_links(self, count: int) -> Sparse:
        """The cosines of each protein's `count` most similar label rows, made symmetric."""
        job = partial(self._strongest, count)
        spans = blocks(np.arange(len(self)), 1, WIDTH)
        kept = sparse.vstack(list(run_jobs(job, spans, local=True)), format="csr")
        return (kept.maximum(kept.T) / self.gamma).minimum(1)

    def _strongest(self, count: int, proteins: Indices) -> Sparse:
        cosines = product(self.factor, self.factor[proteins].toarray().T).T
        cosines[np.arange(len(proteins)), proteins] = 0
        # Many proteins have the same labels, and would all link to the first few of them.
        return best_of_rows(cosines, count, first=proteins)

    def describe(self) -> dict[str, Any]:
        return {"reliabilities": dict(self.reliabilities), "gamma": self.gamma}


def _borrowed(links: Sparse, labels: Labels, count: int) -> Sparse:
    """For each unknown protein, the terms that most of its neighbours have."""
    votes, unknown = Votes(links, labels), np.flatnonzero(~labels.known)
    rows = [
        sparse.csr_array(best_terms(votes.score(block), labels, count))
        for block in blocks(unknown, len(labels.terms)) or [unknown]
    ]
    return placed_at(binary(sparse.vstack(rows, format="csr")), unknown, len(labels.known))
