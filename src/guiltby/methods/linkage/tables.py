"""The chance that linked proteins share a function, for each level and kind of edge."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from guiltby.core.arrays import Floats, Indices, Mask
from guiltby.methods.linkage.edges import Edges, SourceKind
from guiltby.methods.linkage.levels import Similarity

HIGHEST = 0.999


@dataclass(frozen=True)
class EdgeTable:
    """P(S_k | E) for one stratum of one source, counted on pairs of annotated proteins."""

    source: str
    kind: SourceKind
    stratum: str
    """The first table of a source is that of "all" its pairs."""
    bounds: Floats
    """The least correlation or weight of each bin."""
    pairs: Indices
    """The annotated pairs in each bin."""
    probability: Floats
    """Bins by levels, from level 1."""

    def describe(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name) for name in ("bounds", "pairs", "probability")}
        arrays["bounds"] = self.bounds.astype(float)
        return vars(self) | {name: array.round(4).tolist() for name, array in arrays.items()}


def smoothed(shares: Floats, pairs: Indices) -> Floats:
    """Make bins by levels rise with the bin and fall with the level, and fill the empty bins."""
    filled = np.flatnonzero(pairs)
    curves = [isotonic_regression(curve, weights=pairs[filled]).x for curve in shares[filled].T]
    nearest = np.maximum(np.searchsorted(filled, np.arange(len(pairs)), side="right") - 1, 0)
    return np.minimum.accumulate(np.column_stack(curves)[nearest], axis=1)


def fit_tables(
    edges: Edges, similarity: Similarity, background: Floats, fewest_pairs: int
) -> tuple[list[EdgeTable], Indices]:
    """A source's tables, and each edge's row among all their rows.

    A stratum of under `fewest_pairs` annotated pairs gets no table. A source without any
    is taken to be no better than chance.
    """
    annotated = similarity.known[edges.first] & similarity.known[edges.second]
    shared = similarity.between(edges.first, edges.second)
    bins = len(edges.bounds)

    def table(stratum: str, counted: Mask) -> EdgeTable:
        counts = similarity.reaching(shared[counted], edges.bin[counted], bins)
        pairs, shares = counts[:, 0], counts[:, 1:] / np.maximum(counts[:, :1], 1)
        curves = smoothed(shares, pairs) if pairs.any() else np.tile(background, (bins, 1))
        probability = np.minimum(curves, HIGHEST)
        return EdgeTable(edges.source, edges.kind, stratum, edges.bounds, pairs, probability)

    tables, row = [table("all", annotated)], edges.bin.copy()
    for stratum, members in edges.strata.items():
        if (members & annotated).sum() >= fewest_pairs:
            row[members] += len(tables) * bins
            tables.append(table(stratum, members & annotated))
    return tables, row
