"""EN-DOMAINS: for each term, a sparse logistic regression on protein domains."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from guiltby.core.annotations import Labels
from guiltby.core.arrays import Floats, Indices, Sparse, blocks
from guiltby.core.evidence import Evidence
from guiltby.core.jobs import run_jobs
from guiltby.core.study import Study
from guiltby.methods.bmrf.domain_path import DomainPath
from guiltby.methods.bmrf.terms import TermRange
from guiltby.methods.needs import Need, require
from guiltby.methods.parameters import parameter

TERMS_PER_JOB = 128


@dataclass(frozen=True)
class ElasticNet(TermRange):
    """Logistic regression on domains, with an elastic net that keeps a few for each term."""

    most_domains: int = parameter(10, "The most domains in one term's model.", low=1)
    lasso_share: float = parameter(0.5, "The L1 share of the penalty.", low=0.001, high=1)
    smallest_domain: int = parameter(2, "Leave out domains with fewer known proteins.", low=1)

    def fit(self, study: Study) -> "ElasticNetModel":
        require(study.evidence, "elastic-net", Need.DOMAINS)
        columns, facts = self.choose_terms(study.labels)
        members = domains_of(study.evidence)
        known = np.flatnonzero(study.labels.known)
        return ElasticNetModel(members, *self.regress(members, study.labels, known, columns), facts)

    def regress(
        self, members: Sparse, labels: Labels, proteins: Indices, columns: Indices
    ) -> tuple[Floats, Sparse]:
        """Each term's intercept, and terms by domains of weights, learned from `proteins`."""
        members, by_term = members[proteins], labels.matrix[proteins].T.tocsr()
        sizes = by_term.sum(axis=1, dtype=float)
        columns = columns[(sizes[columns] > 0) & (sizes[columns] < len(proteins))]
        path = DomainPath.of(
            members, lasso_share=self.lasso_share, fewest_proteins=self.smallest_domain
        )
        job = partial(_fit_terms, path, by_term @ members, sizes, self.most_domains)
        intercepts = logit(sizes / max(len(proteins), 1))
        weights = sparse.lil_array((len(sizes), members.shape[1]))
        for fits in run_jobs(job, blocks(columns, 1, TERMS_PER_JOB), local=True):
            for column, intercept, domains, values in fits:
                intercepts[column] = intercept
                weights.rows[column], weights.data[column] = domains.tolist(), values.tolist()
        return intercepts, weights.tocsr()


def domains_of(evidence: Evidence) -> Sparse:
    """Proteins by the domains of every source."""
    return sparse.hstack([each.members for each in evidence.groups_of("domains")], format="csr")


def _fit_terms(
    path: DomainPath, overlaps: Sparse, sizes: Floats, most: int, columns: Indices
) -> list[tuple[int, float, Indices, Floats]]:
    fits = []
    for column, overlap in zip(columns, overlaps[columns].toarray(), strict=True):
        intercept, weights = path.fit(overlap, sizes[column], most=most)
        fits.append((column, intercept, np.flatnonzero(weights), weights[weights != 0]))
    return fits


@dataclass(frozen=True)
class ElasticNetModel:
    members: Sparse
    intercepts: Floats
    weights: Sparse
    """Terms by domains, in log odds."""
    facts: dict[str, Any]

    def score(self, proteins: Indices) -> Floats:
        return expit((self.members[proteins] @ self.weights.T).toarray() + self.intercepts)

    def describe(self) -> dict[str, Any]:
        return self.facts | {"domain weights": int(self.weights.nnz)}
