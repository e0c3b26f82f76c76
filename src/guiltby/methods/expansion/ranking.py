"""Score every protein for a list. A member's score always comes from a model that hid it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from guiltby.core.arrays import Floats, Indices, Sparse, mask_of
from guiltby.core.evidence import Evidence
from guiltby.methods.expansion.coherence import Coherence, connectedness, controls_for, share_below
from guiltby.methods.expansion.likeness import Likeness
from guiltby.methods.expansion.weights import fit, sampled

FOLDS = 10
USUAL_WEIGHT, PULL = 0.05, 20
"""A short list says little about its sources, so their weights stay close to this."""


@dataclass(frozen=True)
class Ranking:
    parts: dict[str, Floats]
    """By source: what it adds to each protein's score."""
    score: Floats
    probability: Floats
    """That a protein with such a score is on the list."""
    closest: Sparse
    coherence: Coherence
    folds: int
    degree: Floats
    """How well connected each protein is: the ranking to beat."""

    @classmethod
    def of(cls, evidence: Evidence, members: Indices, seed: int = 0) -> Self:
        """The `members` are sorted, and each has some evidence."""
        rng, size = np.random.default_rng(seed), len(evidence)
        listed, connected = mask_of(members, size), connectedness(evidence)
        others, folds = evidence.covered & ~listed, rng.permutation(len(members)) % FOLDS
        likeness = Likeness.of(evidence, members, folds, rng)
        controls = controls_for(members, others, connected, rng)

        def learnt(hidden: int | None) -> tuple[Floats, Floats]:
            excess, shown = likeness.excess(hidden), mask_of(members[folds != hidden], size)
            # Hidden members stand among the others, as the list's missing members really do.
            counts = sampled(excess.sum(axis=1), shown, evidence.covered & ~shown, rng)
            return excess, fit(excess, connected, shown, counts, usual=USUAL_WEIGHT, pull=PULL)[1]

        excess, weights = learnt(None)
        added, beaten = excess * weights, np.empty(len(members))
        for fold in np.unique(folds):
            hidden, terms = folds == fold, np.multiply(*learnt(fold))
            added[members[hidden]], score = terms[members[hidden]], terms.sum(axis=1)
            beaten[hidden] = share_below(score[members[hidden]], score[controls[hidden]])

        score, sources = added.sum(axis=1), np.array(likeness.sources)
        counts, nothing, degree = 1.0 * evidence.covered, np.empty((size, 0)), connected.sum(axis=1)
        intercept, slope = fit(score[:, None], nothing, listed, counts, usual=0, pull=1)
        return cls(
            {
                name: added[:, sources == name].sum(axis=1)
                for name in dict.fromkeys(likeness.sources)
            },
            score,
            expit(intercept + slope * score),
            likeness.closest(weights),
            Coherence.of(beaten, members, controls, degree),
            len(np.unique(folds)),
            degree,
        )
