"""The pairs that each source links, sorted into bins and strata. No label is used here."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, Self

import numpy as np
from scipy import sparse

from guiltby.core.arrays import (
    Floats,
    Indices,
    Mask,
    Sparse,
    binary,
    blocks,
    reciprocal,
    row_counts,
)
from guiltby.core.evidence import Evidence, Groups, Network, Profiles, derived
from guiltby.core.jobs import run_jobs
from guiltby.evidence.coexpression import FEWEST_VALUES, standardized
from guiltby.evidence.networks import comembership

SourceKind = Literal["binary", "complex", "expression"]


@dataclass(frozen=True)
class Edges:
    """One source's pairs, each listed once."""

    source: str
    kind: SourceKind
    first: Indices
    second: Indices
    bin: Indices
    bounds: Floats
    """The least correlation or weight of each bin."""
    strata: dict[str, Mask] = field(default_factory=dict)
    """Sets of pairs that do not overlap, and that get probabilities of their own."""

    @classmethod
    def binned(cls, source: str, kind: SourceKind, weights: Sparse, bounds: Floats) -> Self:
        pairs = sparse.triu(weights, k=1, format="coo")
        bins = np.searchsorted(bounds[1:].astype(pairs.dtype), pairs.data, side="right")
        return cls(source, kind, pairs.row, pairs.col, bins, bounds)

    def share(self, members: Sparse) -> Mask:
        """Pairs whose two proteins have a column in common."""
        parts = blocks(np.arange(len(self.first)), int(row_counts(members).max(initial=1)))
        shared = [row_counts(members[self.first[p]] * members[self.second[p]]) > 0 for p in parts]
        return np.concatenate([np.zeros(0, bool), *shared])

    def both_in(self, members: Sparse) -> Mask:
        listed = row_counts(members) > 0
        return listed[self.first] & listed[self.second]

    def by_compartment(self, compartments: Sparse) -> Self:
        shared = self.share(compartments)
        apart = self.both_in(compartments) & ~shared
        return replace(self, strata={"shared compartment": shared, "different compartments": apart})

    def by_conservation(self, species: Sparse, *, same_species: bool) -> Self:
        conserved = self.share(species) if same_species else self.both_in(species)
        return replace(self, strata={"co-evolved": conserved, "not co-evolved": ~conserved})


def binary_edges(network: Network, bins: int) -> Edges:
    """Binned at quantiles of the weight, so an unweighted network has one bin."""
    weights = network.weights.data if network.weights.nnz else np.ones(1)
    bounds = np.unique(np.quantile(weights, np.arange(bins) / bins, method="lower"))
    return Edges.binned(network.name, "binary", network.weights, bounds)


def complex_edges(complexes: Groups, largest: int | None) -> Edges:
    if largest is not None:
        small = complexes.members.sum(axis=0) <= largest
        complexes = replace(complexes, members=complexes.members[:, small])
    return Edges.binned(complexes.name, "complex", comembership(complexes).weights, np.ones(1))


def pooled_edges(sources: list[Edges], size: int) -> list[Edges]:
    """The union of sources of one kind, as one source without bins."""
    if not sources:
        return []
    links = sum(
        sparse.csr_array((np.ones(len(each.first)), (each.first, each.second)), shape=(size, size))
        for each in sources
    )
    name = " + ".join(each.source for each in sources)
    return [Edges.binned(name, sources[0].kind, binary(links), np.ones(1))]


@derived
def expression_edges(evidence: Evidence, profiles: Profiles, least: float, width: float) -> Edges:
    """Pairs with a Pearson correlation of at least `least`, in bins of `width`."""
    values, missing = profiles.values, np.isnan(profiles.values)
    means = np.nansum(values, axis=0, dtype=np.float64) * reciprocal((~missing).sum(axis=0))
    # Rows made up of the means alone would all be alike.
    measured = (~missing).sum(axis=1, keepdims=True) >= FEWEST_VALUES
    rows = standardized(np.where(missing & measured, means, values)[:, ~missing.all(axis=0)])
    job = partial(_correlated, rows, least)
    parts = run_jobs(job, blocks(np.arange(len(rows)), len(rows)), local=True)
    bounds = least + width * np.arange(max(1, np.ceil(round((1 - least) / width, 6))))
    return Edges.binned(profiles.name, "expression", sparse.vstack(list(parts)), bounds.round(6))


def _correlated(rows: Floats, least: float, block: Indices) -> Sparse:
    products = rows[block] @ rows[block[0] :].T
    row, column = np.nonzero(products >= least)
    cells = row.astype(np.int32), (column + block[0]).astype(np.int32)
    return sparse.csr_array((products[row, column], cells), shape=(len(block), len(rows)))
