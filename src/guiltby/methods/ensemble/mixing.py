"""Learn how much each kernel counts, by descending the leave-one-out error."""

from collections.abc import Sequence

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, blocks, row_counts
from guiltby.evidence.kernels import Kernel
from guiltby.methods.ensemble.local_ridge import PROTEINS_PER_SEARCH, Mixture
from guiltby.methods.ensemble.neighbourhoods import NOBODY, NeighbourSearch, cosines

PROTEINS, NEIGHBOURS = 1000, 31
STEPS, BATCH, RATE = 80, 64, 0.2


def even_mixture(kernels: Sequence[Kernel]) -> Mixture:
    """Where learning starts. Dense kernels give everyone some similarity, so they start low."""
    weight = np.array([1 if kernel.is_sparse else 0.12 for kernel in kernels], dtype=np.float32)
    return Mixture(weight * 2.5, weight + 0.5, weight * 0.4)


def learn_mixture(
    kernels: Sequence[Kernel], labels: Labels, proteins: Indices, rng: np.random.Generator
) -> Mixture:
    start, proteins = even_mixture(kernels), proteins[:PROTEINS]
    search = NeighbourSearch.among(kernels, start.importance, np.flatnonzero(labels.known))
    pieces = blocks(proteins, 1, PROTEINS_PER_SEARCH)
    neighbours = np.vstack([search.nearest(piece, NEIGHBOURS) for piece in pieces])
    similar = cosines(kernels, proteins, neighbours)
    agreement = _label_products(labels, proteins, neighbours)

    # Adam on the logarithms, which keeps every weight positive.
    logs = np.log([start.linear, start.square, start.joint])
    mean, variance = np.zeros_like(logs), np.zeros_like(logs)
    for step in range(STEPS):
        batch = rng.integers(len(proteins), size=BATCH)
        weights = np.exp(logs)
        slope = loss_gradient(Mixture(*weights), similar[batch], agreement[batch]) * weights
        mean, variance = 0.8 * mean + 0.2 * slope, 0.95 * variance + 0.05 * slope**2
        scale = np.sqrt(variance / (1 - 0.95 ** (step + 1)))
        logs -= RATE * (1 - step / STEPS) * mean / (scale + 0.05 * scale.mean() + 1e-12)
    return Mixture(*np.exp(logs))


def _label_products(labels: Labels, proteins: Indices, neighbours: Indices) -> Floats:
    """Products of the members' centred label rows, scaled so that each protein counts alike."""
    shared = cosines([Kernel("", labels.matrix)], proteins, neighbours)[:, 0]
    members = np.column_stack([proteins, neighbours])
    typical = (labels.matrix @ labels.prior)[members]
    centred = shared - typical[:, :, None] - typical[:, None, :] + labels.prior @ labels.prior
    real = members != NOBODY
    centred *= real[:, :, None] & real[:, None, :]
    counts = row_counts(labels.matrix)[proteins]
    return centred / (counts + counts.mean() / 2 + 1e-6).astype(np.float32)[:, None, None]


def loss_gradient(mixture: Mixture, similar: Floats, agreement: Floats) -> Floats:
    """Half the gradient of the squared error of the proteins' predicted label rows."""
    inverse = np.linalg.inv(mixture.system(similar))
    weights = np.matvec(inverse, mixture.combined(similar[:, :, 0, 1:]))
    residual = np.matvec(agreement[:, 1:, 1:], weights) - agreement[:, 1:, 0]
    # The error's derivative by each entry of the kernel is an outer product.
    left = np.pad(np.matvec(inverse, residual), ((0, 0), (1, 0)))
    right = np.pad(-weights, ((0, 0), (1, 0)), constant_values=1)
    by_entry = (left[:, :, None] * right[:, None, :]).reshape(len(similar), -1)
    flat = similar.reshape(*similar.shape[:2], -1)
    slopes = (
        np.matvec(flat, by_entry),
        np.matvec(np.square(flat), by_entry),
        np.matvec(flat, 2 * by_entry * (mixture.joint @ flat)),
    )
    return np.sum(slopes, axis=1)
