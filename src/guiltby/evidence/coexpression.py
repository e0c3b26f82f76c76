"""Similarity between expression profiles, and the networks that follow from it."""

from functools import partial
from hashlib import sha256

import numpy as np
from scipy import sparse

from guiltby import __version__
from guiltby.core.arrays import Floats, Indices, Sparse, blocks, reciprocal
from guiltby.core.evidence import Evidence, Network, Profiles, derived
from guiltby.core.jobs import run_jobs
from guiltby.formats import cache

FEWEST_VALUES = 3
_RANKED_PAIR = np.dtype([("first", np.int32), ("second", np.int32), ("rank", np.float32)])


def standardized(values: Floats) -> Floats:
    """Centred rows of unit length, whose products are Pearson correlations.

    A missing value takes its row's mean. Constant and nearly empty rows become zero.
    """
    present = ~np.isnan(values)
    counts = present.sum(axis=1, keepdims=True)
    mean = np.nansum(values, axis=1, keepdims=True, dtype=np.float64) * reciprocal(counts)
    centred = np.where(present & (counts >= FEWEST_VALUES), values - mean, 0)
    length = np.linalg.norm(centred, axis=1, keepdims=True)
    return (centred * reciprocal(length * (length > 1e-6 * np.abs(mean)))).astype(np.float32)


def nearest(
    rows: Floats, k: int, among: Indices | None = None, *, of: Indices | None = None
) -> tuple[Indices, Floats]:
    """For each row `of`, the k others `among` with the largest products, best first, and those."""
    of = np.arange(len(rows)) if of is None else of
    among = np.arange(len(rows)) if among is None else among
    job = partial(_nearest_block, rows, among, rows[among].T, min(k, len(among)))
    found = list(run_jobs(job, blocks(of, len(among)), local=True))
    return np.vstack([best for best, _ in found]), np.vstack([value for _, value in found])


def _nearest_block(
    rows: Floats, among: Indices, others: Floats, k: int, block: Indices
) -> tuple[Indices, Floats]:
    products = rows[block] @ others
    products[block[:, None] == among] = -np.inf
    best = np.sort(np.argpartition(products, -k, axis=1)[:, -k:], axis=1)
    values = np.take_along_axis(products, best, axis=1)
    order = np.argsort(-values, axis=1, kind="stable")
    return among[np.take_along_axis(best, order, 1)], np.take_along_axis(values, order, 1)


def mutual_ranks(values: Floats, limit: float = 60) -> Sparse:
    """The geometric mean of two genes' correlation ranks for each other, where at most `limit`.

    Exact, in row blocks: a pair within the limit has one rank within it, so only each gene's
    best `limit` partners need their rank looked up from the other side.
    """
    rows = standardized(values)
    usable = np.flatnonzero(rows.any(axis=1))
    shape = len(rows), len(rows)
    if len(usable) < 2:
        return sparse.csr_array(shape, dtype=np.float32)
    rows = rows[usable]
    partners, _ = nearest(rows, min(int(limit), len(rows) - 1))
    gene, forward = (index.ravel() for index in np.indices(partners.shape))
    asked = sparse.csr_array((forward + 1.0, (partners.ravel(), gene)), shape=(len(rows),) * 2)
    job = partial(_ranks_block, rows, asked)
    backward = run_jobs(job, blocks(np.arange(len(rows)), len(rows)), local=True)
    pairs = asked.tocoo()
    rank = np.sqrt(pairs.data * np.concatenate(list(backward)))
    keep = rank <= limit
    first, second = usable[pairs.row[keep]], usable[pairs.col[keep]]
    return Network.from_edges("", first, second, rank[keep], size=shape[0]).weights


def _ranks_block(rows: Floats, asked: Sparse, block: Indices) -> Indices:
    products = rows[block] @ rows.T
    products[np.arange(len(block)), block] = -np.inf
    ranks = []
    for gene, row, ordered in zip(block, products, np.sort(products, axis=1), strict=True):
        partners = asked.indices[asked.indptr[gene] : asked.indptr[gene + 1]]
        ranks.append(len(row) + 1 - np.searchsorted(ordered, row[partners], side="right"))
    return np.concatenate(ranks)


@derived
def coexpression(evidence: Evidence, profiles: Profiles, limit: float = 60) -> Network:
    """Pairs with a mutual rank of at most `limit`, weighted by 1 / sqrt(mutual rank)."""
    # The work grows with the square of the genes, so it is kept between runs.
    values = np.ascontiguousarray(profiles.values)
    key = cache.content_key(
        [__version__, str((values.shape, limit)), sha256(values.data).hexdigest()]
    )
    if (pairs := cache.load("coexpression", key)) is None:
        ranks = mutual_ranks(values, limit).tocoo()
        pairs = np.rec.fromarrays([ranks.row, ranks.col, ranks.data], _RANKED_PAIR)
        cache.store("coexpression", key, pairs)
    cells, shape = (pairs["first"].copy(), pairs["second"].copy()), (len(values),) * 2
    return Network(profiles.name, Sparse((pairs["rank"] ** -0.5, cells), shape), "coexpression")
