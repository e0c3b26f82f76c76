"""The table that the trees read: one row for each candidate (protein, term) pair."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit

from guiltby.core.arrays import Floats, Indices, Mask, Sparse, row_counts
from guiltby.evidence.kernels import SPECIES
from guiltby.methods.ensemble.background import Background
from guiltby.methods.ensemble.components import SUGGESTED, Components
from guiltby.methods.ensemble.tallies import gather
from guiltby.methods.own_terms import UNREVIEWED

BLEND, SIZE = "blend", "term size"
FLOOR = np.float32(0.01)
"""Blended scores below this are mostly noise."""


@dataclass(frozen=True)
class Column:
    name: str
    values: Floats
    """Broadcasts to proteins by candidates."""
    rising: bool = False
    """The probability may only rise with it."""
    source: str | None = None
    """The one source without which it would be zero."""


@dataclass(frozen=True)
class Block:
    """Some proteins, and a first score for every term: a linear blend of the components."""

    components: Components
    background: Background
    proteins: Indices
    departures: Mapping[str, Floats]
    blend: Floats

    @classmethod
    def of(
        cls,
        components: Components,
        background: Background,
        proteins: Indices,
        weights: Mapping[str, float],
    ) -> Self:
        departures = components.departures(proteins, background)
        blend = components.priors(proteins)
        for name, weight in weights.items():
            blend += np.float32(weight) * departures[name]
        return cls(components, background, proteins, departures, blend)

    @property
    def unprecedented(self) -> Mask:
        return self.components.unprecedented[self.proteins] & (self.background.suggested is None)

    def candidates(self, count: int) -> Indices:
        """Each protein's most promising terms, with a bias to the rare ones."""
        promise = self.blend * self.components.labels.prior**-0.2
        if self.background.held is not None:
            promise[self.background.held[self.proteins].nonzero()] = -np.inf
        count = min(count, promise.shape[1])
        return np.sort(np.argpartition(promise, -count, axis=1)[:, -count:], axis=1)

    def columns(self, terms: Indices) -> list[Column]:
        """For proteins by some terms each. No column holds a trace of the protein's own label."""
        components, labels, proteins = self.components, self.components.labels, self.proteins
        blend = np.take_along_axis(self.blend, terms, axis=1)
        others = labels.sizes[terms] - gather(labels.matrix[proteins], terms)
        columns = [Column(BLEND, blend, rising=True), Column(SIZE, others)]
        for name, block in self.departures.items():
            source = {SUGGESTED: UNREVIEWED}.get(name, name)
            columns.append(Column(name, np.take_along_axis(block, terms, axis=1), True, source))
        for number, tally in enumerate((*components.tallies, *self.background.tallies)):
            share, largest = tally.at(proteins, terms)
            columns += [
                Column(f"votes {number}", share, True, tally.source),
                Column(f"largest vote {number}", largest, True, tally.source),
                Column(f"strength {number}", tally.strength[proteins, None], False, tally.source),
            ]
        if components.species:
            usual = (others + 0.5) / labels.known.sum(dtype=np.float32)
            excess = np.take_along_axis(self.departures[SPECIES], terms, axis=1) / usual
            columns.append(Column("species, relative", excess, True, SPECIES))
        return columns + self._context(terms, blend)

    def _context(self, terms: Indices, blend: Floats) -> list[Column]:
        """How the pair stands among the protein's other terms, and how sure the protein is."""
        local, own = self.components.local, np.maximum(blend, 0) + FLOOR
        scores, parents = np.maximum(self.blend, 0), self.components.parents
        columns = [
            Column("certainty", local.certainty[local.place[self.proteins], None]),
            Column("expected terms", scores.sum(axis=1, keepdims=True)),
            Column("likely terms", np.count_nonzero(scores > 0.4, axis=1, keepdims=True)),
        ]
        if parents.nnz:
            above, below = _extremes(parents, scores, terms), _extremes(parents.T, scores, terms)
            columns += [
                Column("weakest parent", above[0] / own),
                Column("strongest child", below[1] / own),
                Column("all children", below[2] / own),
                Column("depth", self.components.study.ontology.depth[self._ids(terms)]),
            ]
        if (held := self.background.held) is not None:
            mine = held[self.proteins]
            above = _extremes(parents, mine.toarray(), terms)
            columns += [
                Column("terms held", row_counts(mine)[:, None]),
                Column("parents held", above[0] + above[1]),
            ]
        return columns

    def _ids(self, terms: Indices) -> Indices:
        return self.components.labels.terms[terms]


def as_table(columns: list[Column]) -> Floats:
    """Features by pairs."""
    table = np.empty((len(columns), *columns[0].values.shape), dtype=np.float32)
    for row, column in zip(table, columns, strict=True):
        row[:] = column.values
    return table.reshape(len(columns), -1)


def _extremes(links: Sparse, scores: Floats, terms: Indices) -> Floats:
    """The lowest, highest and summed scores of the terms linked to each of `terms`, or zeros."""
    links, found = links.tocsr(), np.zeros((3, *terms.shape), dtype=np.float32)
    _fill_extremes(links.indptr, links.indices, scores, terms, found)
    return found


@njit(nogil=True, cache=True)
def _fill_extremes(
    starts: Indices, linked: Indices, scores: Floats, terms: Indices, found: Floats
) -> None:
    for row in range(len(terms)):
        for place, term in enumerate(terms[row]):
            for at in range(starts[term], starts[term + 1]):
                score = scores[row, linked[at]]
                first = at == starts[term]
                found[0, row, place] = score if first else min(found[0, row, place], score)
                found[1, row, place] = max(found[1, row, place], score)
                found[2, row, place] += score
