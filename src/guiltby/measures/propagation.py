"""Passing scores up the hierarchy, in CAFA's two ways."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Indices, Sparse, blocks, row_counts
from guiltby.core.errors import unknown_choice
from guiltby.core.ontology import Ontology

PROPAGATIONS = ("max", "fill")


def propagate_scores(
    scores: Sparse, ontology: Ontology, terms: Indices, *, mode: str = "max"
) -> Sparse:
    """Give each term the highest score among itself and its children, from the leaves up.

    The columns are the `terms` of one aspect, and no score is negative. Under "fill", a term
    that has a score of its own keeps it.
    """
    if mode not in PROPAGATIONS:
        raise unknown_choice("propagation", mode, PROPAGATIONS)
    parents, depth = ontology.parents[terms][:, terms], ontology.depth[terms]
    if not scores.nnz or not parents.nnz:
        return scores
    # Only columns with a score, and those above them, get a place in the working grid.
    reached = np.bincount(scores.indices, minlength=len(terms)) > 0
    while (above := (reached @ parents > 0) & ~reached).any():
        reached |= above
    used = np.flatnonzero(reached).astype(np.int32)
    used = used[np.argsort(-depth[used], kind="stable")]
    levels = np.flatnonzero(np.diff(depth[used], prepend=-1, append=-1))
    parents = parents[used][:, used]
    parts = [
        _climb(scores[rows], used, parents, levels, fill=mode == "fill")
        for rows in blocks(np.arange(scores.shape[0]), len(used), cells=2_000_000)
    ]
    return sparse.vstack(parts, format="csr")


def _climb(block: Sparse, terms: Indices, parents: Sparse, levels: Indices, fill: bool) -> Sparse:
    """Settle one level of `terms` at a time, deepest first, and push its scores to the parents."""
    width, own = block.shape[0], block[:, terms].tocsc()
    own.eliminate_zeros()
    own_cells = np.repeat(np.arange(len(terms)) * width, row_counts(own)) + own.indices
    grid, settled = np.zeros(len(terms) * width, block.dtype), []
    for start, stop in pairwise(levels.tolist()):
        given = slice(own.indptr[start], own.indptr[stop])
        cells, value = own_cells[given], own.data[given]
        grid[cells] = value if fill else np.maximum(value, grid[cells])
        cells = (np.flatnonzero(grid[start * width : stop * width] > 0) + start * width).astype(
            "i4"
        )
        term, value = cells // width, grid[cells]
        protein, links = cells - term * width, parents[term]
        count = row_counts(links)
        np.maximum.at(grid, links.indices * width + protein.repeat(count), value.repeat(count))
        settled.append((value, protein, terms[term]))
    value, protein, term = map(np.concatenate, zip(*settled, strict=True))
    return sparse.csc_array((value, (protein, term)), shape=block.shape).tocsr()
