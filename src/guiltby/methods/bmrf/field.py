"""One term's Markov random field: its covariates, start and chain."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import logit

from guiltby.core.arrays import Floats, Indices, Mask, Sparse, row_counts
from guiltby.methods.bmrf.calls import best_cutoff
from guiltby.methods.bmrf.firth import fit_firth
from guiltby.methods.bmrf.sampler import Chain


class TermFit(NamedTuple):
    log_odds: Floats
    """Of each protein's posterior. Unlike a float32 probability, they do not saturate near 1."""
    rule: tuple[float, float, float]
    """The cut-off on `log_odds`, and its precision and recall among known proteins."""
    acceptance: float
    converged: bool


@dataclass(frozen=True)
class Field:
    """The networks, with the proteins reordered so that the unknown ones come first."""

    order: Indices
    place: Indices
    unknown: int
    links: Sparse
    """Proteins by their neighbours in each network, side by side."""
    unknown_links: Sparse
    degrees: Floats

    @classmethod
    def of(cls, networks: list[Sparse], known: Mask) -> Self:
        order, unknown = np.argsort(known, kind="stable"), int((~known).sum())
        networks = [network[order][:, order] for network in networks]
        links = sparse.hstack(networks, format="csr").sorted_indices()
        degrees = np.array([row_counts(network) for network in networks], np.float32)
        return cls(order, np.argsort(order), unknown, links, links[:unknown], degrees)

    def design(self, members: Indices, domain_score: Floats | None) -> tuple[Floats, Floats]:
        """Covariates by proteins, counting known neighbours only, and each protein's state."""
        state = np.zeros(len(self.order), np.float32)
        state[self.place[members]] = 1
        counts = np.bincount(self.links[self.place[members]].indices, minlength=self.degrees.size)
        rows: list[Floats] = [np.ones_like(state), counts.reshape(self.degrees.shape), self.degrees]
        if domain_score is not None:
            rows.append(domain_score[self.order])
        return np.vstack(rows, dtype=np.float32), state

    def fit(
        self,
        members: Indices,
        domain_score: Floats | None,
        chain: Chain | None,
        rng: np.random.Generator,
    ) -> TermFit:
        design, state = self.design(members, domain_score)
        known = slice(self.unknown, None)
        start = fit_firth(design[:, known], state[known])
        if chain is None:
            # Row by row, as BLAS could round equal proteins differently and so break their tie.
            log_odds, acceptance = (start.coefficients[:, None] * design).sum(axis=0), np.nan
        else:
            posterior, acceptance = chain.run(design, state, self.unknown_links, start, rng)
            log_odds = logit(posterior)
        log_odds = log_odds.astype(np.float32)
        rule = best_cutoff(log_odds[known], state[known] > 0)
        return TermFit(log_odds[self.place], rule, acceptance, start.converged)
