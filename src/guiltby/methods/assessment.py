"""What a trial says about a model: its calibration, cut-off and accuracy."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Sparse, row_counts, row_of_each_entry
from guiltby.measures.per_protein import Curve, protein_curve
from guiltby.measures.pooled import reliability
from guiltby.methods.calibration import Calibration, Lift
from guiltby.methods.protocol import Trial

PROTEINS_PER_STRATUM = 40


@dataclass(frozen=True)
class Assessment:
    calibration: Calibration
    probabilities: Sparse
    """Of the trial's proteins, from 0.01 up."""
    truth: Sparse
    prior: Floats
    curve: Curve
    naive_fmax: float

    @classmethod
    def of(cls, trial: Trial, labels: Labels, lift: Lift, seed: int) -> Self:
        if trial.truth.nnz:
            trial = trial.of_rows(row_counts(trial.truth) > 0)
        calibration = Calibration.fit(trial, labels, lift, np.random.default_rng(seed))
        truth, open_pairs = trial.truth, trial.open_pairs
        probabilities = _listed(calibration.probabilities(trial.scores, lift) * open_pairs)
        naive = protein_curve(_listed(labels.prior * open_pairs), truth).fmax
        curve = protein_curve(probabilities, truth)
        return cls(calibration, probabilities, truth, labels.prior, curve, naive)

    def describe(self, targets: Sparse | None = None) -> dict[str, Any]:
        """Held-out accuracy; with the `targets`' probabilities, also what to expect for them."""
        bins = reliability(self.probabilities, self.truth)
        described = {
            "proteins": self.truth.shape[0],
            "cutoff": self.curve.cutoff,
            **self._at_cutoff(self.curve),
            "naive_fmax": self.naive_fmax,
            "calibration_error": bins.error if bins.pairs.any() else None,
            "curve": _columns(self.curve, "thresholds", "precision", "recall"),
            "reliability": _columns(bins, "pairs", "predicted", "observed"),
        }
        if targets is not None and targets.shape[0] and self.truth.shape[0]:
            like_targets = self.curve.resampled(self._resemblance(targets))
            described["expected"] = self._at_cutoff(like_targets)
        return described

    def _at_cutoff(self, curve: Curve) -> dict[str, float]:
        precision, recall = curve.precision[self.curve.best], curve.recall[self.curve.best]
        return {"fmax": curve.fmax, "precision": float(precision), "recall": float(recall)}

    def _resemblance(self, targets: Sparse) -> Floats:
        """Weights that give the trial's proteins the same mix of strong and weak evidence."""
        mine, theirs = self._informativeness(self.probabilities), self._informativeness(targets)
        strata = max(1, min(10, len(mine) // PROTEINS_PER_STRATUM))
        edges = np.unique(np.quantile(mine, np.arange(1, strata) / strata, method="lower"))
        mine, theirs = np.searchsorted(edges, mine), np.searchsorted(edges, theirs)
        return np.bincount(theirs, minlength=strata)[mine] / np.bincount(mine)[mine]

    def _informativeness(self, probabilities: Sparse) -> Floats:
        """How far a protein's probabilities rise above the terms' frequencies."""
        gain = np.maximum(probabilities.data - self.prior[probabilities.indices], 0)
        return np.bincount(row_of_each_entry(probabilities), gain**2, probabilities.shape[0])


def _listed(probabilities: Floats) -> Sparse:
    return sparse.csr_array(np.where(probabilities >= 0.01, probabilities, 0), dtype=np.float32)


def _columns(table: object, *names: str) -> dict[str, list[float]]:
    return {name: getattr(table, name).round(4).tolist() for name in names}
