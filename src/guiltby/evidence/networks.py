"""Evidence seen as networks, for the methods that work on links."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Sparse, binary, reciprocal, scale_columns, scale_rows
from guiltby.core.evidence import Evidence, Groups, Network, derived
from guiltby.evidence.coexpression import coexpression


def comembership(groups: Groups) -> Network:
    """One link of weight 1 between every two proteins that share a group."""
    shared = sparse.triu(groups.members @ groups.members.T, k=1, format="csr")
    return Network(groups.name, binary(shared + shared.T))


@derived
def all_networks(evidence: Evidence) -> tuple[Network, ...]:
    """The given networks, then co-expression, then complexes."""
    return (
        *evidence.networks,
        *(coexpression(evidence, profiles) for profiles in evidence.profiles_of("expression")),
        *map(comembership, evidence.groups_of("complexes")),
    )


def noisy_or(matrices: Sequence[Sparse]) -> Sparse:
    """1 - prod(1 - w): the chance that at least one of several independent links is real."""
    merged = matrices[0]
    for matrix in matrices[1:]:
        merged = merged + matrix - merged * matrix
    return merged


@derived
def merged_network(evidence: Evidence) -> Sparse:
    return noisy_or([network.weights for network in all_networks(evidence)])


def degree_normalized(weights: Sparse) -> Sparse:
    """D^-1/2 W D^-1/2, in which a link to a hub counts for little."""
    scale = reciprocal(np.sqrt(weights.sum(axis=1)))
    return scale_columns(scale_rows(weights, scale), scale)
