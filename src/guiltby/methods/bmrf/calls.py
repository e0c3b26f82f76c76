"""From posteriors to the paper's calls and calibrated probabilities."""

import numpy as np
from scipy.special import expit, logit

from guiltby.core.arrays import Floats, Mask

CLIP = 1e-10
SHARPENING = 2


def best_cutoff(scores: Floats, truth: Mask) -> tuple[float, float, float]:
    """The highest cut-off with the best F, and its precision and recall. Calls are `>=`."""
    members = np.sort(scores[truth])
    cutoffs = members[::-1]
    right = len(members) - np.searchsorted(members, cutoffs)
    called = len(scores) - np.searchsorted(np.sort(scores), cutoffs)
    best = np.argmax(right / (called + len(members)))
    return cutoffs[best], right[best] / called[best], right[best] / len(members)


def calibrated(posterior: Floats, prior: Floats) -> Floats:
    """Double each posterior's distance from its term's prior, in log odds.

    >>> calibrated(np.array([0.005, 0.01, 0.05, 0.5]), np.array(0.01)).round(6).tolist()
    [0.002494, 0.01, 0.215217, 0.99]
    """
    own, base = (logit(np.clip(p.astype(float), CLIP, 1 - CLIP)) for p in (posterior, prior))
    return expit(base + SHARPENING * (own - base))
