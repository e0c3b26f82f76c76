"""A hierarchy of function terms: GO, FunCat, or flat labels."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal, Self

import numpy as np
from scipy import sparse

from guiltby.core.arrays import (
    Floats,
    Indices,
    Mask,
    Names,
    Sparse,
    as_names,
    binary,
    indicator,
    positions,
    row_counts,
)
from guiltby.core.errors import GuiltbyError

ASPECT_NAMES = {"P": "process", "F": "function", "C": "component", "all": "all terms"}
Kind = Literal["go", "funcat", "flat"]


@dataclass(frozen=True, eq=False)
class Ontology:
    """Terms and their links. Everywhere else, a term is its position in `ids`."""

    ids: Names
    names: Names
    aspects: Names
    """Each term's aspect: P, F or C in GO, otherwise "all". No link joins two aspects."""
    parents: Sparse
    """Terms by terms: row t marks the direct `is_a` and `part_of` parents of t."""
    kind: Kind = "go"
    version: str = ""
    replacements: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The live terms that stand for a secondary or obsolete id; none if it has no successor."""

    @classmethod
    def from_links(
        cls, ids: Iterable[str], links: Iterable[tuple[str, str]] = (), *, kind: Kind = "flat"
    ) -> Self:
        """An ontology of one aspect, from (child, parent) pairs. Terms are named by their ids."""
        terms, pairs = as_names(ids), list(links)
        children, parents = (positions([pair[side] for pair in pairs], terms) for side in (0, 1))
        aspects = as_names(["P" if kind == "go" else "all"] * len(terms))
        return cls(terms, terms, aspects, indicator(children, parents, (len(terms),) * 2), kind)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> dict[str, int]:
        return {term: i for i, term in enumerate(self.ids)}

    @cached_property
    def roots(self) -> Mask:
        """Terms that say nothing, as everything has them. FunCat's top classes are no roots."""
        return (row_counts(self.parents) == 0) & (self.kind == "go")

    @cached_property
    def depth(self) -> Indices:
        """Links on the longest path up from each term. Refuses a cycle, and names it."""
        depth = np.zeros(len(self), dtype=np.int64)
        deeper = np.ones(len(self), dtype=bool)
        while deeper.any():
            previous, deeper = deeper, self.parents @ deeper.astype(np.float32) > 0
            if deeper.any() and np.array_equal(previous, deeper):
                raise GuiltbyError(f"the ontology has a cycle through {self._cycle()}")
            depth += deeper
        return depth

    def _cycle(self) -> str:
        from scipy.sparse.csgraph import connected_components

        _, component = connected_components(self.parents, connection="strong")
        looped = (np.bincount(component)[component] > 1) | (self.parents.diagonal() > 0)
        return ", ".join(self.ids[component == component[looped][0]][:10])

    @cached_property
    def ancestors(self) -> Sparse:
        """Terms by terms: row t marks t and everything above it."""
        closure = binary(self.parents + sparse.eye_array(len(self), format="csr"))
        for _ in range(int(self.depth.max(initial=0)).bit_length()):
            closure = binary(closure @ closure)
        closure.sort_indices()
        return closure

    def terms_of(self, aspect: str) -> Indices:
        """The terms of one aspect, without its root."""
        return np.flatnonzero((self.aspects == aspect) & ~self.roots)

    def propagate(self, labels: Sparse) -> Sparse:
        """Add every ancestor to a 0/1 matrix of proteins by all terms."""
        return binary(labels @ self.ancestors)

    def most_specific(self, labels: Sparse) -> Sparse:
        """The cells of a propagated 0/1 matrix that no other cell of their row implies."""
        return binary(labels > binary(labels @ self.parents))

    def links_among(self, terms: Indices) -> Sparse:
        """`parents` for a subset of the terms: links skip over the terms that are left out."""
        above = binary(self.ancestors[terms][:, terms] - sparse.eye_array(len(terms), format="csr"))
        return binary(above > binary(above @ above))

    def lifter(self, terms: Indices) -> Callable[[Floats], Floats]:
        """A function that raises each score to the highest among its term's descendants.

        It takes and returns dense blocks of proteins by `terms`.
        """
        children, parents = self.links_among(terms).nonzero()
        # A step holds links from one depth, and each parent once, so that it vectorises.
        depth = self.depth[terms][children]
        order = np.lexsort((parents, -depth))
        children, parents, group = children[order], parents[order], (parents - depth * len(terms))
        turn = np.arange(len(order)) - np.searchsorted(group[order], group[order])
        step = turn - depth[order] * len(terms)
        steps = [(children[step == s], parents[step == s]) for s in np.unique(step)]
        return partial(_lift, steps)


def _lift(steps: list[tuple[Indices, Indices]], scores: Floats) -> Floats:
    by_term = scores.T.copy()
    for child, parent in steps:
        by_term[parent] = np.maximum(by_term[parent], by_term[child])
    return np.ascontiguousarray(by_term.T)
