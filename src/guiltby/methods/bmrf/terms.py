"""Which terms get a model of their own."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Indices, Mask
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify
from guiltby.methods.parameters import parameter


@dataclass(frozen=True)
class TermRange:
    smallest: int = parameter(10, "Terms with fewer known proteins score their prior.", low=1)
    largest: int = parameter(3000, "Terms with more known proteins score their prior.", low=1)

    def choose_terms(self, labels: Labels) -> tuple[Indices, dict[str, Any]]:
        """The columns of the terms to fit, and how many others were left out, and why."""
        if self.smallest > self.largest:
            raise GuiltbyError(f"smallest ({self.smallest}) is above largest ({self.largest})")
        reasons: dict[str, Mask] = {
            "too few proteins": labels.sizes < self.smallest,
            "too many proteins": labels.sizes > self.largest,
            "every known protein has it": labels.sizes == labels.known.sum(),
        }
        chosen, skipped = np.ones(len(labels.terms), bool), {}
        for reason, applies in reasons.items():
            skipped[reason] = int((chosen & applies).sum())
            chosen &= ~applies
        if not chosen.all():
            notify(
                f"only terms of {self.smallest} to {self.largest} known proteins are fitted "
                "(--set smallest=, largest=); the others score their prior"
            )
        return np.flatnonzero(chosen), {"terms fitted": int(chosen.sum()), "skipped": skipped}
