"""The worked example, random graphs, and the paper's formulas on dense matrices."""

import numpy as np

from tests.studies import network_of, study_of

UNKNOWN = np.array([2, 5])
EDGES = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]


def worked_example(labels=None):
    labels = labels or {0: "ab", 1: "a", 3: "bc", 4: "c"}
    return study_of(6, labels, networks=(network_of(EDGES, 6),))


def random_study(seed, terms=4, size=40):
    """Two weighted components, a pair without labels, and a known and an unknown isolate."""
    rng = np.random.default_rng(seed)
    parts = np.array_split(np.arange(size - 4), 2)
    edges = [(*rng.choice(part, 2), rng.uniform(0.1, 1)) for part in parts for _ in range(size)]
    known = [*rng.choice(size - 4, size * 2 // 3, replace=False), size - 1]
    labels = {i: [f"t{t:02}" for t in rng.integers(terms, size=rng.integers(1, 4))] for i in known}
    return study_of(size, labels, networks=(network_of([*edges, (size - 4, size - 3, 1)], size),))


def everyone(study):
    return np.arange(len(study))


def cosines(rows):
    unit = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
    return unit @ unit.T


def dense(study, augment=False):
    """W, B and the mask of known proteins."""
    weights = study.evidence.networks[0].weights.toarray().astype(float)
    labels, known = study.labels.matrix.toarray().astype(float), study.labels.known
    if augment:
        rows, votes, sizes = labels.copy(), weights @ labels, labels.sum(axis=0)
        for i in np.flatnonzero(~known):
            best = np.lexsort((-sizes, -votes[i]))[:3]
            rows[i, best] = votes[i, best] > 0
        similar = cosines(rows) * (1 - np.eye(len(rows)))
        weights = weights + similar * weights.sum() / similar.sum()
    return weights, labels, known


def laplacian(weights):
    return np.diag(weights.sum(axis=1)) - weights
