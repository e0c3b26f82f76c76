"""The expression profile reliability (EPR) index of Deane et al. (2002)."""

import numpy as np
from scipy import sparse

from guiltby.core.arrays import Floats, Indices, Sparse, blocks
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Evidence, Network, derived
from guiltby.methods.needs import Need, require

BINS = 20
RANDOM_PAIRS = 100_000


@derived
def epr_index(evidence: Evidence, network: Network) -> float:
    """The share of a network's links that look, in expression, like those of trusted networks."""
    if network.trusted:
        return 1.0
    edges, trusted, random = _standards(evidence)
    found = _histogram(_link_distances(evidence, network.weights, network.name), edges)
    return mixture_share(found, trusted, random)


def mixture_share(found: Floats, trusted: Floats, random: Floats) -> float:
    """The least-squares r in `found = r * trusted + (1 - r) * random`, within [0, 1]."""
    contrast = trusted - random
    if not contrast.any():
        raise GuiltbyError("epr cannot tell the trusted links from random pairs by expression")
    return float(np.clip((found - random) @ contrast / (contrast @ contrast), 0, 1))


@derived
def _standards(evidence: Evidence) -> tuple[Floats, Floats, Floats]:
    """Bin edges, and the histograms of trusted links and of random pairs."""
    require(evidence, "epr", Need.EXPRESSION)
    trusted = [network for network in evidence.networks if network.trusted]
    if not trusted:
        raise GuiltbyError(
            "epr needs a standard: give --network FILE,trusted or, in study.toml, `trusted = true`"
        )
    names = ", ".join(network.name for network in trusted)
    linked = _link_distances(evidence, sum(network.weights for network in trusted), names)
    measured = np.flatnonzero(~np.isnan(_expression(evidence)).all(axis=1))
    first, second = np.random.default_rng(0).choice(measured, (2, RANDOM_PAIRS))
    random = _distances(_expression(evidence), first[first != second], second[first != second])
    edges = np.quantile(random, np.arange(1, BINS) / BINS)
    return edges, _histogram(linked, edges), _histogram(random, edges)


@derived
def _expression(evidence: Evidence) -> Floats:
    return np.hstack([profiles.values for profiles in evidence.profiles_of("expression")])


def _link_distances(evidence: Evidence, weights: Sparse, name: str) -> Floats:
    distances = _distances(_expression(evidence), *sparse.triu(weights).nonzero())
    if not len(distances):
        raise GuiltbyError(f"epr cannot judge {name}: no link has expression at both ends")
    return distances


def _distances(values: Floats, first: Indices, second: Indices) -> Floats:
    """Mean squared differences over the conditions that a pair shares, for pairs that share one."""
    found = [np.empty(0)]
    for block in blocks(np.arange(len(first)), values.shape[1]):
        squares = (values[first[block]] - values[second[block]]) ** 2
        found.append(np.nanmean(squares[~np.isnan(squares).all(axis=1)], axis=1))
    return np.concatenate(found)


def _histogram(distances: Floats, edges: Floats) -> Floats:
    return np.bincount(np.searchsorted(edges, distances), minlength=BINS) / len(distances)
