"""`fcml` on all yeast process terms beside the paper's dense formula."""

import numpy as np

from benchmarks import tasks
from benchmarks.timing import Row, time_call
from guiltby.evidence.networks import merged_network
from guiltby.methods.fcml.green import Fcml
from guiltby.methods.selection import best_terms


def cosines(rows):
    unit = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
    return unit @ unit.T


def dense_fcml(study, proteins):
    """The same scores with every matrix written out, and G from the Laplacian's eigenvectors."""
    labels, links = study.labels, merged_network(study.evidence)
    has = labels.matrix.toarray().astype(float)
    borrowed = best_terms((links @ labels.matrix).toarray(), labels, 3)
    weights = cosines(np.where(labels.known[:, None], has, borrowed))
    np.fill_diagonal(weights, 0)
    weights = weights * links.sum(dtype=float) / weights.sum() + links.toarray()
    values, vectors = np.linalg.eigh(np.diag(weights.sum(axis=1)) - weights)
    positive = values > 1e-10 * values[-1]
    green = vectors[proteins][:, positive] / values[positive] @ vectors[:, positive].T
    spread = green @ (2 * (has - labels.prior) * labels.known[:, None])
    correlation, leading = cosines(has.T), np.ones(has.shape[1])
    for _ in range(30):
        leading = correlation @ leading / np.linalg.norm(leading)
    mixing = np.eye(len(leading)) - Fcml().alpha / np.linalg.norm(leading) * correlation
    return np.linalg.solve(mixing, spread.T).T


def beside_dense(study, proteins):
    ours, cost = time_call(lambda: Fcml().fit(study).score(proteins))
    theirs, dense_cost = time_call(lambda: dense_fcml(study, proteins))
    work = f"`fcml`, yeast, {len(study.labels.terms):,} process terms, {len(proteins):,} proteins"
    note = f"scores differ by at most {abs(ours - theirs).max() / abs(theirs).max():.0e} of the top"
    return Row(work, cost, "Dense pseudo-inverse", dense_cost, "10x", note)


def measure() -> list[Row]:
    """The proteins of unknown process, then all: each protein scored costs `fcml` one solve."""
    study = tasks.yeast_holdout().study.focus("P")
    unknown = np.flatnonzero(~study.labels.known)
    # Loads the compiled loops, and derives the co-expression network that both sides use.
    Fcml().fit(study).score(unknown[:1])
    merged_network(study.evidence)
    return [beside_dense(study, proteins) for proteins in (unknown, np.arange(len(study)))]
