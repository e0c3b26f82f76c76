"""`bmrf` on the Arabidopsis terms, beside a plain SciPy loop over a sample of them."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from benchmarks import tasks
from benchmarks.timing import Cost, Row, time_call
from guiltby.core.arrays import binary
from guiltby.measures.per_term import mean_defined, term_auc
from guiltby.methods.bmrf.elastic_net import ElasticNet
from guiltby.methods.bmrf.firth import fit_firth
from guiltby.methods.bmrf.method import Bmrf

SAMPLED_TERMS = 20
STEADY_SIZE = 50
"""The AUC of a smaller term varies too much from chain to chain to compare two programs."""
R_SECONDS_A_TERM = 3.9


def plain_chain(links, known, x, domain_score, rng):
    """The same 200 + 800 steps, with one sparse product each."""
    z = np.array([np.ones(len(x)), links @ x, links.sum(axis=1), domain_score])
    start = fit_firth(z[:, known], x[known])
    theta, archive, records = start.coefficients, list(start.draw(30, rng)), []

    def redraw(p):
        x[~known] = rng.random((~known).sum()) < p[~known]
        z[1] = links @ x

    def level(p):
        return np.log(np.maximum(1e-12, np.where(x > 0, p, 1 - p))).sum()

    redraw(expit(theta @ z))
    p = expit(theta @ z)
    for t in range(1, 1001):
        redraw(p)
        u, v = rng.choice(len(archive), 2, replace=False)
        jitter = rng.normal(0, 0.01, 4) * start.free
        proposal = theta + rng.uniform(0.2, 1) * (archive[u] - archive[v]) + jitter
        p, proposed = expit(theta @ z), expit(proposal @ z)
        if t > 200 and t % 5 == 1:
            records.append(p)
        if level(proposed) - level(p) > -rng.exponential():
            theta, p = proposal, proposed
        archive.append(theta)
    return np.mean(records, axis=0)


def plain_loop(study):
    first, second = (network.weights for network in study.evidence.networks)
    links, labels = binary(first + second).astype(float), study.labels
    net, rng = ElasticNet(smallest=1).fit(study), np.random.default_rng(0)
    domain_scores = (net.weights @ net.members.T).toarray() + net.intercepts[:, None]
    terms = zip(labels.matrix.T.toarray().astype(float), domain_scores, strict=True)
    return np.transpose([plain_chain(links, labels.known, x, pd, rng) for x, pd in terms])


def measure() -> list[Row]:
    split = tasks.arabidopsis()
    study, targets, method = split.study, split.targets("all"), Bmrf(smallest=1)
    terms = study.labels.terms
    method.fit(replace(study, wanted=terms[:1]))
    scores, cost = time_call(lambda: method.fit(study).score(targets.proteins))

    truth = targets.truth.matrix[:, np.searchsorted(targets.truth.terms, terms)]
    by_size = np.argsort(study.labels.sizes, kind="stable")
    by_size = by_size[study.labels.sizes[by_size] >= STEADY_SIZE]
    sample = np.sort([part[len(part) // 2] for part in np.array_split(by_size, SAMPLED_TERMS)])
    plain, part = time_call(lambda: plain_loop(replace(study, wanted=terms[sample])))
    auc, scale = term_auc(scores, truth), len(terms) / len(sample)
    plain_auc = mean_defined(term_auc(plain[targets.proteins], truth[:, sample]))
    note = (
        f"{cost.cpu / len(terms):.3f} CPU s a term; mean AUC {mean_defined(auc):.3f}, and on the "
        f"sample {mean_defined(auc[sample]):.3f} against the loop's {plain_auc:.3f}"
    )
    return [
        Row(
            f"`bmrf`, Arabidopsis, {len(terms):,} terms, 200 + 800 steps",
            cost,
            f"A SciPy loop, scaled up from {len(sample)} terms",
            Cost(part.wall * scale, part.cpu * scale),
            f"{R_SECONDS_A_TERM / 20} CPU s a term, 20x the authors' R program",
            note,
        )
    ]
