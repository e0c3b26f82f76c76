"""Logistic regression on a diffusion kernel (Lee et al. 2006)."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit

from guiltby.core.arrays import Floats, Indices, blocks, row_counts, row_of_each_entry
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Evidence, derived
from guiltby.core.jobs import run_jobs
from guiltby.core.study import Study
from guiltby.methods.fcml.correlation import Correlation
from guiltby.methods.fcml.kernels import HeatKernel, Spread
from guiltby.methods.fcml.logistic import fit_logistic
from guiltby.methods.fcml.wiring import Wiring
from guiltby.methods.network_options import NetworkOptions
from guiltby.methods.parameters import parameter
from guiltby.methods.protocol import Calls
from guiltby.methods.solvers import WIDTH, in_columns


@dataclass(frozen=True, kw_only=True)
class KernelLogistic(NetworkOptions):
    """Regress each term on the heat that diffuses from its members and from other proteins."""

    tau: tuple[float, ...] = parameter(
        (0.1,), "Diffusion time. Of several, as in 0.1,0.5,1,3, the best for training is taken."
    )
    correlated: int = parameter(
        0, "Also use the heat of this many most correlated terms; Lee et al. take 5.", low=0
    )
    penalty: float = parameter(1.0, "Ridge on the standardised slopes.", low=0)

    def fit(self, study: Study) -> "KernelLogisticModel":
        if not self.tau or not all(0 < tau < np.inf for tau in self.tau):
            raise GuiltbyError("tau must be one or more numbers above 0")
        wiring, terms = self.wiring(study), np.arange(len(study.labels.terms))
        inputs = terms[:, None]
        if self.correlated:
            job = partial(_with_correlated, Correlation(study.labels), self.correlated)
            inputs = in_columns(job, terms)
        models = (self._fit(study, wiring, inputs, tau) for tau in self.tau)
        return min(models, key=lambda model: model.loss)

    def _fit(
        self, study: Study, wiring: Wiring, inputs: Indices, tau: float
    ) -> "KernelLogisticModel":
        kernel, known = HeatKernel(wiring, tau), np.flatnonzero(study.labels.known)
        kept = np.zeros(len(study), np.float32)
        kept[known] = (
            kernel.diagonal(known) if self.augment else _kept(study.evidence, kernel, known)
        )
        spread = Spread(kernel, study.labels)
        others = spread.whole.of_terms(np.array([-1]))[0] - kept
        job = partial(_fit_terms, spread, kept, others, self.penalty)
        spans = [inputs[span] for span in blocks(np.arange(len(inputs)), 1, WIDTH)]
        coefficients, losses = map(
            np.concatenate, zip(*run_jobs(job, spans, local=True), strict=True)
        )
        return KernelLogisticModel(kernel, spread, kept, inputs, coefficients, float(losses.sum()))


@dataclass(frozen=True, eq=False)
class KernelLogisticModel:
    kernel: HeatKernel
    spread: Spread
    kept: Floats
    """The heat that each known protein keeps of its own. Left in, it would leak the label."""
    inputs: Indices
    """For each term, the terms whose heat it is regressed on, itself first."""
    coefficients: Floats
    """For each term: the intercept, then the slopes of its own M0 and of each input's M1."""
    loss: float
    """Cross-entropy on the known proteins, none of whose features holds its own label."""

    def features(self, proteins: Indices) -> tuple[Floats, Floats]:
        """M1 and M0: the heat from other known proteins that have, and that lack, each term."""
        heat, kept = self.spread.whole.of_proteins(proteins), self.kept[proteins, None]
        members, known = heat[:, :-1], heat[:, -1:]
        members = members - kept * self.spread.labels.matrix[proteins].toarray()
        return members, known - kept - members

    def score(self, proteins: Indices) -> Floats:
        having, lacking = self.features(proteins)
        intercept, against, *slopes = self.coefficients.T
        logits = intercept + against * lacking
        for slope, terms in zip(slopes, self.inputs.T, strict=True):
            logits += slope * having[:, terms]
        return expit(logits).astype(np.float32)

    def decide(self, proteins: Indices) -> Calls:
        reached = self.kernel.wiring.reached(self.spread.labels.known)
        return Calls((self.score(proteins) > 0.5) & reached[proteins, None])

    def describe(self) -> dict[str, Any]:
        return self.kernel.wiring.describe() | {"tau": self.kernel.tau}


def _kept(evidence: Evidence, kernel: HeatKernel, proteins: Indices) -> Floats:
    """The kernel's diagonal. An entry costs as much as a term, so folds and aspects share them."""
    diagonal = _diagonal_so_far(evidence, kernel.wiring, kernel.tau)
    missing = proteins[np.isnan(diagonal[proteins])]
    diagonal[missing] = kernel.diagonal(missing)
    return diagonal[proteins]


@derived
def _diagonal_so_far(evidence: Evidence, wiring: Wiring, tau: float) -> Floats:
    return np.full(len(evidence), np.nan, np.float32)


def _with_correlated(correlation: Correlation, count: int, terms: Indices) -> Indices:
    """Each term, then its closest others. One with too few repeats itself."""
    closest = correlation.closest(terms, count)
    inputs = np.repeat(terms[:, None], count + 1, axis=1)
    place = np.arange(closest.nnz) - np.repeat(closest.indptr[:-1], row_counts(closest))
    inputs[row_of_each_entry(closest), place + 1] = closest.indices
    return inputs


def _fit_terms(
    spread: Spread, kept: Floats, others: Floats, penalty: float, inputs: Indices
) -> tuple[Floats, Floats]:
    known = spread.labels.known
    terms, place = np.unique(inputs, return_inverse=True)
    truth = spread.labels.matrix[:, terms].T.toarray()[:, known]
    having = (spread.whole.of_terms(terms)[:, known] - truth * kept[known])[place]
    # M1 + M0 is the same for all terms, so one M0 says as much as all of them.
    lacking = others[known] - having[:, :1]
    return fit_logistic(np.hstack([lacking, having]), truth[place[:, 0]], penalty)
