"""BMRF's parameters, and its fit of every term."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from scipy import sparse

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Names, Sparse, binary, blocks, mask_of, scale_rows
from guiltby.core.errors import unknown_choice
from guiltby.core.events import notify
from guiltby.core.evidence import Evidence
from guiltby.core.jobs import run_jobs
from guiltby.core.study import Study
from guiltby.evidence.networks import all_networks
from guiltby.measures.splits import kfold
from guiltby.methods.bmrf.elastic_net import ElasticNet, domains_of
from guiltby.methods.bmrf.field import Field, TermFit
from guiltby.methods.bmrf.model import BmrfModel
from guiltby.methods.bmrf.sampler import THINNING, Chain
from guiltby.methods.network_options import LabelLinks
from guiltby.methods.parameters import parameter

TERMS_PER_JOB = 16
MOST_SAMPLED_PAIRS = 50_000_000
"""Of proteins and fitted terms. The chains for so many take a few CPU minutes."""


@dataclass(frozen=True)
class Bmrf(ElasticNet, LabelLinks):
    """Bayesian Markov random field: sample unknown proteins' terms from neighbours and domains."""

    networks: tuple[str, ...] = parameter((), "The networks to use, by name; all by default.")
    combine: Literal["union", "multi"] = parameter(
        "union", "One network of all links (union), or coefficients for each network (multi)."
    )
    min_weight: float = parameter(0.0, "Leave out weaker links; the rest count 1.", low=0, high=1)
    domains: bool = parameter(True, "Add the elastic net's score, if domains are given.")
    domain_folds: int = parameter(1, "Above 1, known proteins get it out of fold.", low=1, high=100)
    sample: bool | None = parameter(
        None, "With false, stop at Firth's fit, which is fast; by default only large studies do."
    )
    burn_in: int = parameter(200, "Steps before recording starts.", low=0)
    iterations: int = parameter(800, "Steps after that; every fifth is recorded.", low=THINNING)
    jitter: float = parameter(0.01, "Standard deviation of the proposals' noise.", low=0, high=1)
    calibrate: bool = parameter(False, "Score by the paper's calibration of the posterior.")
    consistent: bool = parameter(False, "Raise each score to the highest of its descendants.")
    seed: int = 0

    def fit(self, study: Study) -> BmrfModel:  # type: ignore[override]
        labels = study.labels
        columns, facts = self.choose_terms(labels)
        field = Field.of(self._networks(study), labels.known)
        by_domain = self._domain_scores(study.evidence, labels, columns)
        chain = self._chain(len(study) * len(columns))
        names = study.ontology.ids[labels.terms]
        job = partial(
            _fit_terms, field, labels.matrix.T.tocsr(), by_domain, names, chain, self.seed
        )

        log_odds = np.empty((len(columns), len(study)), np.float32)
        rules, rates = np.empty((len(columns), 3)), np.empty(len(columns))
        converged = np.empty(len(columns), bool)
        jobs = run_jobs(job, blocks(columns, 1, TERMS_PER_JOB), "Fitting terms")
        for row, fit in enumerate(fit for fits in jobs for fit in fits):
            log_odds[row], rules[row], rates[row], converged[row] = fit
        if not converged.all():
            notify(f"Firth's fit did not converge for {(~converged).sum()} terms")
        if chain and len(columns):
            facts |= _acceptance(rates)
        isolated = field.degrees.sum(axis=0)[field.place] == 0
        lift = study.ontology.lifter(labels.terms) if self.consistent else None
        return BmrfModel(labels, columns, log_odds, rules, isolated, self.calibrate, lift, facts)

    def _chain(self, pairs: int) -> Chain | None:
        if self.sample is None and pairs > MOST_SAMPLED_PAIRS:
            notify("in a study this large, bmrf stops at Firth's fit; --set sample=true goes on")
            return None
        return None if self.sample is False else Chain(self.burn_in, self.iterations, self.jitter)

    def _networks(self, study: Study) -> list[Sparse]:
        given = all_networks(study.evidence)
        names = [network.name for network in given]
        for name in self.networks:
            if name not in names:
                raise unknown_choice("network", name, names)
        chosen = [each.weights for each in given if each.name in (self.networks or names)]
        chosen += [each.weights for each in self.label_networks(study)]
        links = [binary(each >= self.min_weight if self.min_weight else each) for each in chosen]
        return links if self.combine == "multi" else [binary(sum(links[1:], links[0]))]

    def _domain_scores(
        self, evidence: Evidence, labels: Labels, columns: Indices
    ) -> "_DomainScores | None":
        if not (self.domains and evidence.groups_of("domains")):
            return None
        members, known = domains_of(evidence), np.flatnonzero(labels.known)
        intercepts, weights = self.regress(members, labels, known, columns)
        if self.domain_folds == 1:
            return _DomainScores(members.T.tocsr(), intercepts, weights)
        # Each fold sees the domains through its own copy of them. All share one intercept: a
        # fold's own is lower the more members the fold holds, and would betray them.
        copies, fits = [scale_rows(members, ~labels.known)], [weights]
        for fold in kfold(known, self.domain_folds, self.seed):
            copies.append(scale_rows(members, mask_of(fold, len(evidence))))
            fits.append(self.regress(members, labels, np.setdiff1d(known, fold), columns)[1])
        return _DomainScores(
            sparse.hstack(copies).T.tocsr(), intercepts, sparse.hstack(fits, format="csr")
        )


@dataclass(frozen=True)
class _DomainScores:
    by_domain: Sparse
    intercepts: Floats
    weights: Sparse

    def of(self, columns: Indices) -> Floats:
        """Terms by proteins, in log odds."""
        return (self.weights[columns] @ self.by_domain).toarray() + self.intercepts[columns, None]


def _fit_terms(
    field: Field,
    by_term: Sparse,
    by_domain: _DomainScores | None,
    names: Names,
    chain: Chain | None,
    seed: int,
    columns: Indices,
) -> list[TermFit]:
    domain_scores = by_domain.of(columns) if by_domain else [None] * len(columns)
    fits = []
    for column, domain_score in zip(columns, domain_scores, strict=True):
        members = by_term.indices[by_term.indptr[column] : by_term.indptr[column + 1]]
        rng = np.random.default_rng([seed, *names[column].encode()])
        fits.append(field.fit(members, domain_score, chain, rng))
    return fits


def _acceptance(rates: Floats) -> dict[str, Any]:
    summary = {"lowest": rates.min(), "median": np.median(rates), "highest": rates.max()}
    return {"acceptance rate": {name: round(float(rate), 3) for name, rate in summary.items()}}
