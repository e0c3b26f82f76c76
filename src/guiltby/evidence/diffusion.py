"""Where a protein lies in all its networks and groups together, as a short vector."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from guiltby.core.arrays import (
    Floats,
    Sparse,
    binary,
    blocks,
    reciprocal,
    scale_columns,
    scale_rows,
)
from guiltby.core.jobs import run_jobs
from guiltby.evidence.networks import degree_normalized

DIMENSIONS = 256
ROUNDS, STEPS = 3, 4
ROWS_PER_JOB = 4096


def diffusion_coordinates(networks: Sequence[Sparse], groups: Sequence[Sparse] = ()) -> Floats:
    """The slowest modes of a random walk on the fused network, scaled by how slowly they fade.

    Subspace iteration finds them in time linear in the number of links and memberships.
    """
    size = networks[0].shape[0]
    links = sum(map(degree_normalized, networks[1:]), degree_normalized(networks[0]))
    nothing = sparse.csr_array((size, 0), dtype=np.float32)
    members = sparse.hstack([nothing, *map(_half_steps, groups)], format="csr")
    # Two half steps, into a group and out, may also return to the protein itself.
    returns = sparse.diags_array(members.power(2).sum(axis=1))
    degree = links.sum(axis=1) + members @ members.sum(axis=0) - returns.diagonal()
    scale = reciprocal(np.sqrt(np.maximum(degree, 0)))
    links = scale_columns(scale_rows((links - returns).tocsr(), scale), scale)
    members = scale_rows(members, scale)
    pieces = [(links[rows], members[rows]) for rows in blocks(np.arange(size), 1, ROWS_PER_JOB)]

    def walk(basis: Floats) -> Floats:
        pooled = members.T @ basis
        steps = run_jobs(lambda piece: piece[0] @ basis + piece[1] @ pooled, pieces, local=True)
        return np.vstack(list(steps))

    rank = max(2, min(DIMENSIONS, size // 12))
    basis: Floats = np.random.default_rng(0).standard_normal((size, rank), dtype=np.float32)
    for _ in range(ROUNDS):
        for _ in range(STEPS):
            basis = walk(basis) + basis / 2
        lengths, axes = np.linalg.eigh((basis.T @ basis).astype(np.float64))
        basis = basis @ (axes / np.sqrt(np.maximum(lengths, lengths[-1] * 1e-7))).astype(np.float32)
    rates, modes = np.linalg.eigh(basis.T @ walk(basis))
    # The slowest mode of all only measures degree.
    coordinates = basis @ (modes * np.maximum(rates, 0))[:, :-1]
    return coordinates * (scale > 0)[:, None]


def _half_steps(members: Sparse) -> Sparse:
    """Its product with its transpose links fellow members, normalised by degree like a network."""
    sizes = members.sum(axis=0)
    shared = scale_columns(members, reciprocal(np.sqrt(np.maximum(sizes - 1, 0))))
    return scale_rows(shared, reciprocal(np.sqrt(binary(shared).sum(axis=1))))
