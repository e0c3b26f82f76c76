"""MLGF and FCML: F = G Y (I - alpha C)^-1, with G the Green's function of the network."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from guiltby.core.arrays import Floats, Indices, Mask
from guiltby.core.study import Study
from guiltby.measures.splits import kfold
from guiltby.methods.fcml.correlation import Correlation
from guiltby.methods.fcml.decisions import Criterion, Sigmoids, fit_boundaries
from guiltby.methods.fcml.kernels import GreensFunction, Spread
from guiltby.methods.fcml.wiring import Wiring
from guiltby.methods.network_options import AUGMENT_HELP, NetworkOptions
from guiltby.methods.parameters import parameter
from guiltby.methods.protocol import Calls
from guiltby.methods.solvers import Operator, in_columns, solve

BOUNDARY_HELP = "Where calls begin: zero, or for each term the best cut by balanced error or by f1."


@dataclass(frozen=True, kw_only=True)
class Mlgf(NetworkOptions):
    """Spread each term over the network with the Green's function of its Laplacian."""

    center: bool = parameter(True, "Centre each term's labels; the paper does not.")
    boundary: Criterion = parameter("zero", BOUNDARY_HELP)
    in_sample: bool = parameter(False, "Fit the boundaries on the training scores themselves.")
    folds: int = parameter(5, "Inner folds for the boundaries and the confidence.", low=2)
    seed: int = 0

    def fit(self, study: Study) -> "GreenModel":
        wiring = self.wiring(study)
        return GreenModel(self, study, wiring, Spread(GreensFunction(wiring), study.labels))


@dataclass(frozen=True, kw_only=True)
class Fcml(Mlgf):
    """Green's function propagation in which correlated terms reinforce each other."""

    augment: bool = parameter(True, AUGMENT_HELP)
    boundary: Criterion = parameter("balanced", BOUNDARY_HELP)
    alpha: float = parameter(
        0.1, "Coupling between terms, as a share of the most that converges.", low=0, high=0.999
    )

    def fit(self, study: Study) -> "GreenModel":
        correlation = Correlation(study.labels)
        alpha = self.alpha / correlation.largest_eigenvalue
        return replace(super().fit(study), alpha=alpha, mixing=correlation.mixing(alpha))


@dataclass(frozen=True, eq=False)
class GreenModel:
    method: Mlgf
    study: Study
    wiring: Wiring
    spread: Spread
    alpha: float = 0.0
    mixing: Operator | None = None

    @cached_property
    def reached(self) -> Mask:
        """Proteins with evidence. The others are never called."""
        return self.wiring.reached(self.study.labels.known)

    def prepare(self, proteins: Indices) -> None:
        self.spread.prepare(proteins)

    def score(self, proteins: Indices) -> Floats:
        self.prepare(proteins)
        return in_columns(self._score, proteins)

    def _score(self, proteins: Indices) -> Floats:
        members, known = self.spread.rows(proteins)
        # Y is twice the 0/1 labels less this, in the known rows.
        offset = 2 * self.study.labels.prior if self.method.center else 1
        scores = 2 * members - offset * known
        return solve(self.mixing, scores.T).T if self.mixing else scores

    def unit(self) -> float:
        return float(self.study.labels.known.mean())

    def decide(self, proteins: Indices) -> Calls:
        scores = self.score(proteins)
        called = (scores > self.boundaries) & self.reached[proteins, None]
        return Calls(called, {"confidence": self.confidence(scores), "boundary": self.boundaries})

    @property
    def boundaries(self) -> Floats:
        """Each term's boundary. The first use of this or `confidence` runs the inner folds."""
        return self._decisions[0]

    @property
    def confidence(self) -> Sigmoids:
        return self._decisions[1]

    @cached_property
    def _decisions(self) -> tuple[Floats, Sigmoids]:
        labels = self.study.labels
        known = np.flatnonzero(labels.known & self.reached)
        truth = labels.matrix[known].astype(bool).toarray()
        unseen = self._out_of_fold(known)
        basis = self.score(known) if self.method.in_sample else unseen
        return fit_boundaries(basis, truth, self.method.boundary), Sigmoids.fit(unseen, truth)

    def _out_of_fold(self, known: Indices) -> Floats:
        """A training score holds the protein's own label, so each fold is fitted from scratch."""
        terms = self.study.labels.terms
        scores = np.zeros((len(known), len(terms)), np.float32)
        for fold in kfold(np.arange(len(known)), self.method.folds, self.method.seed):
            inner = self.study.hide(known[fold])
            columns = np.searchsorted(terms, inner.labels.terms)
            if len(columns):
                scores[np.ix_(fold, columns)] = self.method.fit(inner).score(known[fold])
        return scores

    def describe(self) -> dict[str, Any]:
        return self.wiring.describe() | {"alpha": self.alpha}
