"""GeneMANIA: networks weighted by ridge regression, then Gaussian label propagation.

Mostafavi et al. (2008), Genome Biol 9:S4. All terms share one set of weights, as in Mostafavi
and Morris (2010), Bioinformatics 26:1759, so that they share one linear system too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, blocks
from guiltby.core.study import Study
from guiltby.evidence.networks import all_networks, degree_normalized
from guiltby.methods.fcml.kernels import Spread
from guiltby.methods.network_options import LabelLinks
from guiltby.methods.parameters import parameter
from guiltby.methods.solvers import Operator, in_columns, solve


@dataclass(frozen=True)
class GeneMania(LabelLinks):
    """Weight the networks by how well they link proteins of one term, then spread the labels."""

    ridge: float = parameter(1.0, "how strongly the weights are drawn towards equality", low=0)
    smoothing: float = parameter(1.0, "the network's weight against the labels'", low=0)

    def fit(self, study: Study) -> "GeneManiaModel":
        labels, networks = study.labels, all_networks(study.evidence) + self.label_networks(study)
        matrices = [degree_normalized(network.weights) for network in networks]
        weights = network_weights(matrices, labels, self.ridge)
        combined = sum(weight * matrix for weight, matrix in zip(weights, matrices, strict=True))
        links = sparse.csr_array(self.smoothing * degree_normalized(combined), dtype=np.float32)
        kernel = partial(solve, Operator.of(1 + links.sum(axis=1), -links))
        named = {network.name: float(w) for network, w in zip(networks, weights, strict=True)}
        return GeneManiaModel(Spread(kernel, labels), named)


@dataclass(frozen=True)
class GeneManiaModel:
    spread: Spread
    weights: dict[str, float]

    def prepare(self, proteins: Indices) -> None:
        self.spread.prepare(proteins)

    def score(self, proteins: Indices) -> Floats:
        """Half of how far the paper's discriminant f lies above the term's mean bias."""
        self.prepare(proteins)
        return in_columns(self._score, proteins)

    def unit(self) -> float:
        return float(self.spread.labels.known.mean())

    def _score(self, proteins: Indices) -> Floats:
        # The paper's bias is +1 or -1 for known proteins, and the mean of those for the others.
        # The system keeps constants as they are, so only the centred 0/1 labels need solving.
        members, known = self.spread.rows(proteins)
        return members - known * self.spread.labels.prior

    def describe(self) -> dict[str, Any]:
        return {"network_weights": self.weights}


def network_weights(networks: Sequence[Sparse], labels: Labels, ridge: float) -> Floats:
    """Non-negative weights that sum to 1, from a regression over pairs of known proteins.

    For a term with frequency p, a pair's target is the product of their centred labels: (1 - p)^2
    for two members and -p (1 - p) for a member and another. Pairs of others are left out. Every
    term counts, so a pair weighs as much as the number of terms that either protein has.
    """
    equal = np.full(len(networks), 1 / len(networks))
    if len(networks) == 1:
        return equal
    gram, moments = _normal_equations(networks, labels)
    weights, active = np.zeros(len(networks) + 1), np.ones(len(networks) + 1, dtype=bool)
    penalty = np.r_[0, np.full(len(networks), ridge)]
    gram, moments = gram + np.diag(penalty), moments + penalty * np.r_[0, equal]
    while active[1:].any():
        weights[:] = 0
        weights[active] = np.linalg.lstsq(gram[np.ix_(active, active)], moments[active])[0]
        if (weights[1:][active[1:]] > 0).all():
            return weights[1:] / weights[1:].sum()
        active[1:] &= weights[1:] > 0
    return equal


def _normal_equations(networks: Sequence[Sparse], labels: Labels) -> tuple[Floats, Floats]:
    """Those of the regression, intercept first. Unlinked pairs enter only through sums."""
    members, prior = labels.matrix[labels.known], labels.prior.astype(np.float64)
    links = [sparse.triu(each[labels.known][:, labels.known], 1, "csr") for each in networks]
    first, second = sum(links[1:], links[0]).nonzero()
    alike, unlike = (1 - prior) ** 2, -prior * (1 - prior)
    # Per term and per pair: how often it enters the regression, and the sum of its targets.
    if_one = np.column_stack([np.ones_like(prior), unlike])
    if_both = np.column_stack([np.ones_like(prior), alike]) - 2 * if_one
    own = members @ if_one
    gram, moments = np.zeros((len(links) + 1,) * 2), np.zeros(len(links) + 1)
    for block in blocks(np.arange(len(first)), 2 * members.nnz // members.shape[0] + len(links)):
        i, j = first[block], second[block]
        count, target = (own[i] + own[j] + (members[i] * members[j]) @ if_both).T
        design = np.column_stack([np.ones(len(block)), *(each[i, j] for each in links)])
        gram += design.T @ (count[:, None] * design)
        moments += design.T @ target
    sizes = labels.sizes.astype(np.float64)
    inside, across = sizes * (sizes - 1) / 2, sizes * (members.shape[0] - sizes)
    gram[0, 0], moments[0] = (inside + across).sum(), inside @ alike + across @ unlike
    return gram, moments
