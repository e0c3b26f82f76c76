"""Kourmpetis et al. (2011) on their own Arabidopsis data: masked proteins, and later knowledge."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy import sparse

from benchmarks import data_folder, datasets, tasks
from benchmarks.timing import markdown
from guiltby.core.annotations import EXPERIMENTAL
from guiltby.core.arrays import binary, indicator, positions
from guiltby.core.jobs import run_jobs
from guiltby.formats.annotations import read_annotations
from guiltby.formats.ontology import read_ontology
from guiltby.measures.papers import permutation_test
from guiltby.measures.per_term import mean_defined, term_auc
from guiltby.measures.splits import network_strata, sha1_holdout, stratified_mask
from guiltby.methods.bmrf.elastic_net import ElasticNet
from guiltby.methods.bmrf.method import Bmrf

TERMS, HIDDEN = 100, 100
STRATA = {"PPI only": (0,), "COEX only": (1,), "Both": (0, 1)}
# Terms are chosen by their size before anything is hidden.
FULL = Bmrf(smallest=1)
LINKS = replace(FULL, domains=False)
MODELS = {
    "BMRF-PPI": (replace(LINKS, networks=("ppi",)), (0.67, None, 0.68, None)),
    "BMRF-COEX": (replace(LINKS, networks=("coexpression",)), (None, 0.66, 0.67, None)),
    "EN-DOMAINS": (ElasticNet(smallest=1), (0.61, 0.63, 0.61, 0.62)),
    "BMRF-MULTI": (replace(LINKS, combine="multi"), (0.71, 0.70, 0.74, 0.70)),
    "BMRF-UNION": (LINKS, (0.70, 0.70, 0.74, 0.68)),
    "BMRF-UNION-DOMAINS": (FULL, (0.76, 0.77, 0.79, 0.75)),
}
VARIANTS = {
    "200 + 800 steps": FULL,
    "20 + 20 steps": replace(FULL, burn_in=20, iterations=20),
    "Firth's fit alone": replace(FULL, sample=False),
    "Domain scores out of 10 folds": replace(FULL, domain_folds=10),
}


def with_roots(folder):
    """Keeps the root as a plain label, so that a protein with nothing else is a negative."""
    inputs = datasets.arabidopsis(folder)
    annotated = datasets.table("arabidopsis/bmrf2011_go_bp.tsv.gz").select("protein").unique()
    roots = datasets.write(annotated.with_columns(term=pl.lit("root")), folder / "roots.tsv")
    return replace(inputs, annotations=(*inputs.annotations, roots))


def terms_in_range(study):
    sizes = study.labels.sizes
    return study.labels.terms[(sizes >= 10) & (sizes <= 3000)]


def mask(strata, has_term, seed):
    """100 proteins of each stratum, among them exactly half of a small term's members."""
    members = np.flatnonzero(has_term)
    if len(members) >= 20:
        return stratified_mask(strata, HIDDEN, seed)
    rng = np.random.default_rng(seed)
    half = rng.permutation(np.intersect1d(members, np.concatenate(strata)))[: len(members) // 2]
    others = stratified_mask([each[~has_term[each]] for each in strata], HIDDEN, seed)
    chosen = (np.intersect1d(half, each) for each in strata)
    return [
        np.r_[own, rng.permutation(rest)[len(own) :]]
        for own, rest in zip(chosen, others, strict=True)
    ]


def masked(study, names):
    """Terms by models by strata of AUC, NaN where no member was hidden."""
    known = np.flatnonzero(study.labels.known)
    found = network_strata(known, [network.covered for network in study.evidence.networks])
    strata = [found[networks] for networks in STRATA.values()]

    def one_term(seed):
        term = study.ontology.index[names[seed]]
        truth = study.curated[:, [term]]
        groups = mask(strata, truth.toarray().ravel() > 0, seed)
        groups.append(np.concatenate(groups))
        training = replace(study, wanted=np.array([term])).hide(groups[-1])
        models = (method.fit(training) for method, _ in MODELS.values())
        return [[term_auc(m.score(group), truth[group])[0] for group in groups] for m in models]

    return np.array(list(run_jobs(one_term, range(len(names)), local=True)))


def masked_table(auc):
    def cells(ours, published):
        pairs = zip(ours.T, published, strict=True)
        return [f"{mean_defined(own):.2f} ({paper:.2f})" if paper else "" for own, paper in pairs]

    rows = [[name, *cells(auc[:, i], paper)] for i, (name, (_, paper)) in enumerate(MODELS.items())]
    counts = np.isfinite(auc[:, -1]).sum(axis=0)
    errors = np.nanstd(auc[:, -1], axis=0) / np.sqrt(counts)
    rows += [["Standard error of the last", *errors], ["Terms with a hidden member", *counts]]
    return markdown(["Mean AUC, ours (paper)", *STRATA, "All"], rows)


def variants_table(study, terms):
    hidden = sha1_holdout(study.proteins)
    hidden = hidden[study.labels.known[hidden]]
    training = replace(study, wanted=terms).hide(hidden)
    truth, rows = study.curated[hidden][:, training.labels.terms], []
    for name, method in VARIANTS.items():
        model = method.fit(training)
        auc, calls = mean_defined(term_auc(model.score(hidden), truth)), model.decide(hidden)
        stated = np.average(calls.details["precision"], weights=calls.called.sum(axis=0))
        rates = model.describe().get("acceptance rate", {}).values()
        real = float(truth.toarray()[calls.called].mean())
        rows.append([name, auc, stated, real, " / ".join(f"{rate:.2f}" for rate in rates)])
    header = (
        "Mean AUC",
        "Stated precision",
        "Real precision",
        "Acceptance: lowest / median / highest",
    )
    return markdown(["UNION-DOMAINS", *header], rows)


def later_knowledge(study):
    """Proteins by `labels.terms`: experimental annotations dated after the paper's."""
    go = read_ontology(data_folder() / "go/go-2019-01-27.obo.gz")
    later = read_annotations(data_folder() / "arabidopsis/goa_arabidopsis_2019-01.gaf.gz", go)
    true = later.where(later.date > 20091013).positives(EXPERIMENTAL)
    loci = datasets.table("arabidopsis/uniprot_to_agi.tsv.gz")

    def mapping(rows, columns, shape):
        both = (rows >= 0) & (columns >= 0)
        return indicator(rows[both], columns[both], shape)

    places = positions(loci["agi"], study.proteins), positions(loci["uniprot"], later.proteins)
    terms = positions(study.ontology.ids[study.labels.terms], go.ids)
    by_locus = mapping(*places, (len(study), len(later.proteins))) @ true
    return binary(by_locus @ mapping(terms, np.arange(len(terms)), (len(go), len(terms))))


def later_table(study):
    study = replace(study, wanted=terms_in_range(study))
    unknown = np.flatnonzero(~study.labels.known)
    calls = sparse.csr_array(Bmrf().fit(study).decide(unknown).called, dtype=np.float32)
    test = permutation_test(calls, later_knowledge(study)[unknown])
    proteins, terms = (np.count_nonzero(calls.sum(axis=axis)) for axis in (1, 0))
    rows = [
        ["Unknown proteins", f"{len(unknown):,}", "8,247"],
        ["Calls", f"{calls.nnz:,}", "64,721"],
        ["Proteins with a call", f"{proteins:,}", "5,807"],
        ["Terms with a call", f"{terms:,}", "867"],
        ["Called proteins annotated later", f"{test.proteins:,} (by 2019)", "103 (by 2010)"],
        ["Pooled F on those", test.f, None],
        ["P, 100,000 shuffles", f"{test.p:.5f}", "< 0.00001"],
    ]
    return markdown(["Later knowledge", "Ours", "Paper"], rows)


def main() -> None:
    study, as_published = tasks.study_of(datasets.arabidopsis), tasks.study_of(with_roots)
    terms = np.random.default_rng(0).choice(terms_in_range(study), TERMS, replace=False)
    names = study.ontology.ids[terms]
    print("### BMRF\n\nProteins annotated to the root alone as negatives, as in the paper:\n")
    print(masked_table(masked(as_published, names)), end="\n\n", flush=True)
    print("The same proteins as unknown, as in guiltby:\n")
    print(masked_table(masked(study, names)), end="\n\n", flush=True)
    print(variants_table(study, terms), end="\n\n", flush=True)
    print(later_table(as_published), end="\n\n")
