"""What a trial says about a model: its calibration, cut-off and accuracy."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Sparse, binary, kept, reciprocal, row_counts
from guiltby.measures.per_protein import Curve, protein_curve
from guiltby.measures.pooled import reliability
from guiltby.methods.calibration import Calibration, Lift
from guiltby.methods.protocol import Trial

NEARLY_BEST = 0.005


@dataclass(frozen=True)
class Assessment:
    calibration: Calibration
    probabilities: Sparse
    """Of the trial's proteins, from 0.01 up."""
    truth: Sparse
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
        return cls(calibration, probabilities, truth, curve, naive)

    @property
    def cutoff(self) -> float:
        """Of the thresholds with about the best F, the nearest to half of that F.

        F is flat near its peak, so the exact best is noise. For calibrated probabilities the peak
        lies at half its height (Lipton, Elkan and Naryanaswamy 2014).
        """
        curve = self.curve
        if not curve.fmax:
            return 0.5
        good = curve.thresholds[curve.f >= curve.fmax - NEARLY_BEST]
        return float(good[np.argmin(np.abs(good - curve.fmax / 2))])

    def describe(self, targets: Sparse | None = None) -> dict[str, Any]:
        """Held-out accuracy; with the `targets`' probabilities, also what to expect for them."""
        bins, curve = reliability(self.probabilities, self.truth), self.curve
        at = np.argmin(np.abs(curve.thresholds - self.cutoff))
        described = {
            "proteins": self.truth.shape[0],
            "cutoff": self.cutoff,
            "fmax": curve.fmax,
            "precision": float(curve.precision[at]),
            "recall": float(curve.recall[at]),
            "naive_fmax": self.naive_fmax,
            "calibration_error": bins.error if bins.pairs.any() else None,
            "curve": _columns(self.curve, "thresholds", "precision", "recall"),
            "reliability": _columns(bins, "pairs", "predicted", "observed"),
        }
        if targets is not None and targets.nnz and self.truth.shape[0]:
            described["expected"] = self._expected(targets)
        return described

    def _expected(self, targets: Sparse) -> dict[str, float]:
        """The accuracy at the cut-off that the targets' own probabilities imply."""
        called = kept(targets, targets.data >= np.float32(self.cutoff))
        correct, counts = called.sum(axis=1, dtype=np.float64), row_counts(called)
        unlisted = (self.truth > binary(self.probabilities)).nnz / self.truth.shape[0]
        precision = float((correct * reciprocal(counts)).sum() / max(np.count_nonzero(counts), 1))
        recall = float(np.mean(correct * reciprocal(targets.sum(axis=1) + unlisted)))
        f = 2 * precision * recall / (precision + recall or 1)
        return {"fmax": f, "precision": precision, "recall": recall}


def _listed(probabilities: Floats) -> Sparse:
    return sparse.csr_array(np.where(probabilities >= 0.01, probabilities, 0), dtype=np.float32)


def _columns(table: object, *names: str) -> dict[str, list[float]]:
    return {name: getattr(table, name).round(4).tolist() for name in names}
