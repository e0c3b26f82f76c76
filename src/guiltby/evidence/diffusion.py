"""Where a protein lies in all the networks together, as a short vector."""

from collections.abc import Sequence

import numpy as np

from guiltby.core.arrays import Floats, Sparse
from guiltby.evidence.networks import degree_normalized

DIMENSIONS = 256
ROUNDS, STEPS = 3, 4


def diffusion_coordinates(networks: Sequence[Sparse]) -> Floats:
    """The slowest modes of a random walk on the fused network, scaled by how slowly they fade.

    Subspace iteration finds them in time linear in the number of links.
    """
    walk = degree_normalized(
        sum(map(degree_normalized, networks[1:]), degree_normalized(networks[0]))
    )
    size = walk.shape[0]
    rank = max(2, min(DIMENSIONS, size // 12))
    basis = np.random.default_rng(0).standard_normal((size, rank), dtype=np.float32)
    for _ in range(ROUNDS):
        for _ in range(STEPS):
            basis = walk @ basis + basis / 2
        lengths, axes = np.linalg.eigh((basis.T @ basis).astype(np.float64))
        basis = basis @ (axes / np.sqrt(np.maximum(lengths, lengths[-1] * 1e-7))).astype(np.float32)
    rates, modes = np.linalg.eigh(basis.T @ (walk @ basis))
    # The slowest mode of all only measures degree.
    coordinates = basis @ (modes * np.maximum(rates, 0))[:, :-1]
    return coordinates * (np.diff(walk.indptr) > 0)[:, None]
