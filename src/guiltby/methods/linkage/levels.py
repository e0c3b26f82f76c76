"""GO INDEX levels, and the similarity of two proteins that follows from them.

An index is a path from the root. Paths are far too many to list, and need not be: the longest
prefix that two proteins' indices share is the longest path to a term that both have.
"""

from dataclasses import dataclass
from typing import Self

import numba
import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Mask, Sparse
from guiltby.core.ontology import Ontology

SAMPLED_PAIRS = 200_000


def term_levels(ontology: Ontology) -> Indices:
    """The length of each term's longest index. FunCat's top classes and flat labels are at 1."""
    return ontology.depth + (ontology.kind != "go")


@dataclass(frozen=True)
class Similarity:
    """The level of the deepest term that two proteins share; 0 if they share none."""

    holdings: Sparse
    """Proteins by terms, with the deepest terms first."""
    levels: Indices
    known: Mask

    @classmethod
    def of(cls, labels: Labels, ontology: Ontology) -> Self:
        levels = term_levels(ontology)[labels.terms]
        order = np.argsort(-levels, kind="stable")
        return cls(labels.matrix[:, order].sorted_indices(), levels[order], labels.known)

    @property
    def deepest(self) -> int:
        return int(self.levels.max(initial=1))

    def between(self, first: Indices, second: Indices) -> Indices:
        pairs = first.astype(np.int64), second.astype(np.int64)
        return _first_shared(self.holdings.indptr, self.holdings.indices, self.levels, *pairs)

    def reaching(self, similarity: Indices, group: Indices, groups: int) -> Indices:
        """Groups by levels, from 0: how many pairs are at least that similar."""
        width = self.deepest + 1
        exactly = np.bincount(group.astype(np.int64) * width + similarity, minlength=groups * width)
        return exactly.reshape(groups, width)[:, ::-1].cumsum(axis=1)[:, ::-1]

    def background(self) -> Floats:
        """P(S_k) for each level from 1, over all annotated pairs or a fixed sample of them."""
        known = np.flatnonzero(self.known)
        if len(known) ** 2 <= 2 * SAMPLED_PAIRS:
            first, second = np.triu_indices(len(known), 1)
        else:
            first, gap = np.random.default_rng(0).integers(
                [[0], [1]], len(known), (2, SAMPLED_PAIRS)
            )
            second = (first + gap) % len(known)
        (counts,) = self.reaching(self.between(known[first], known[second]), first * 0, 1)
        return counts[1:] / max(counts[0], 1)


@numba.njit(nogil=True, cache=True)
def _first_shared(
    starts: Indices, terms: Indices, levels: Indices, first: Indices, second: Indices
) -> Indices:
    shared = np.zeros(len(first), np.int64)
    for pair in range(len(first)):
        i, i_end = starts[first[pair]], starts[first[pair] + 1]
        j, j_end = starts[second[pair]], starts[second[pair] + 1]
        while i < i_end and j < j_end:
            if terms[i] == terms[j]:
                shared[pair] = levels[terms[i]]
                break
            if terms[i] < terms[j]:
                i += 1
            else:
                j += 1
    return shared
