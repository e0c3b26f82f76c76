"""Whether a list's members find one another, beyond what being well studied explains."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri

from guiltby.core.arrays import Floats, Indices, Mask, blocks, reciprocal, row_counts
from guiltby.core.evidence import Evidence
from guiltby.evidence.kernels import homologues, links

CONTROLS = 40
VERDICTS = {0.85: "strongly coherent", 0.7: "coherent", 0: "weakly coherent"}
INCOHERENT = "no more coherent than chance"


def connectedness(evidence: Evidence) -> Floats:
    """Proteins by sources: how much each source has on each protein, standardised."""
    amounts = [each.sum(axis=1) for each in links(evidence).values()]
    amounts += [row_counts(each.members) for each in evidence.groups]
    amounts += [each.covered for each in evidence.profiles]
    if hits := homologues(evidence):
        amounts.append(row_counts(hits[0]))
    logs = np.log1p(np.column_stack(amounts).astype(float))
    spread = logs.std(axis=0)
    return (logs - logs.mean(axis=0)) * reciprocal(spread * (spread > 1e-9))


def controls_for(
    members: Indices, others: Mask, connected: Floats, rng: np.random.Generator
) -> Indices:
    """For each member, the proteins off the list that are most like it in `connectedness`."""
    pool = np.flatnonzero(others)
    theirs, count = connected[pool], min(CONTROLS, -(-len(pool) // 4))

    def nearest(block: Indices) -> Indices:
        distances = (theirs**2).sum(axis=1) - 2 * connected[block] @ theirs.T
        distances += 1e-6 * rng.random(distances.shape)
        return pool[np.argpartition(distances, count - 1, axis=1)[:, :count]]

    return np.vstack([nearest(block) for block in blocks(members, len(pool))])


def share_below(scores: Floats, rivals: Floats) -> Floats:
    """For each score, the share of its row of `rivals` that it beats. A tie counts half."""
    return (np.sign(scores[:, None] - rivals).mean(axis=1) + 1) / 2


@dataclass(frozen=True)
class Coherence:
    value: float
    """The chance that a hidden member outscores a protein that is about as well connected."""
    by_degree: float
    """The same, if they were ranked by how well connected they are. One half at least."""
    threshold: float
    """A list without a theme exceeds it about one time in forty, or less."""
    p_value: float
    beyond_chance: bool
    verdict: str

    @classmethod
    def of(cls, beaten: Floats, members: Indices, controls: Indices, degree: Floats) -> Self:
        """`beaten` is each hidden member's `share_below` among its `controls`."""
        # The greatest hubs have no equals, so they keep a lead over their controls.
        by_degree = max(0.5, float(share_below(degree[members], degree[controls]).mean()))
        # A link lifts the members at both its ends, which can double the variance of their mean.
        uses = np.bincount(controls.ravel()) / controls.size
        variance = (2 / len(beaten) + uses @ uses) / 12
        # On the probit scale, the same error holds near 1 as at one half.
        value, error = float(beaten.mean()), np.sqrt(2 * np.pi * variance)
        found, chance = ndtri(np.clip([value, by_degree], 0.001, 0.999))
        threshold = float(ndtr(chance + 1.96 * error))
        verdict = next(word for least, word in VERDICTS.items() if value >= least)
        p_value = float(ndtr((chance - found) / error))
        beyond = p_value < 0.025
        return cls(value, by_degree, threshold, p_value, beyond, verdict if beyond else INCOHERENT)
