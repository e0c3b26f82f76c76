"""Allow for the gap between annotated proteins and those that curators have yet to describe.

Held-out proteins are easier than the future: their partners were often annotated from the same
paper. On time splits the true log odds rise more slowly than the held-out ones, by much the same
factor in every aspect and organism. `python -m benchmarks.tempering` measures it.
"""

import numpy as np

from guiltby.core.arrays import Floats
from guiltby.methods.ensemble.background import View

SLOPE_AND_SHIFT: dict[View, tuple[float, float]] = {
    # The annotation file may simply lack this protein, so it need not be a hard one.
    "bare": (1.0, 0.0),
    "informed": (0.76, -0.15),
    "partial": (0.58, -0.3),
}
LOWEST_MEASURED = -4.0


def tempered(log_odds: Floats, view: View) -> Floats:
    slope, shift = np.float32(SLOPE_AND_SHIFT[view])
    return log_odds + (slope - 1) * np.maximum(log_odds, LOWEST_MEASURED) + shift
