"""Allow for the gap between annotated proteins and those that curators have yet to describe.

Held-out proteins are easier than the future: their partners were often annotated from the same
paper. On time splits the true log odds rise more slowly than the held-out ones in every aspect and
organism tried, and mostly lean towards the prior. `python -m benchmarks.tempering` measures it.
"""

import numpy as np
from scipy.special import logit

from guiltby.core.arrays import Floats
from guiltby.methods.ensemble.background import View

TEMPERING: dict[View, tuple[float, float, float]] = {
    "informed": (0.78, 0.1, 0.0),
    "partial": (0.58, 0.18, 0.1),
}
"""The weights of the held-out log odds and of the term's own, and a constant."""
LOWEST_MEASURED = -4.0


def prior_odds(prior: Floats) -> Floats:
    return logit(np.minimum(prior, 0.99))


def tempered(log_odds: Floats, prior: Floats, view: View) -> Floats:
    # A bare protein may simply be missing from the annotation file, so it need not be a hard one.
    if view == "bare":
        return log_odds
    slope, pull, shift = np.array(TEMPERING[view], np.float32)
    flattening = (slope - 1) * np.maximum(log_odds, LOWEST_MEASURED)
    return log_odds + flattening + (pull * prior_odds(prior) + shift)
