"""Label similarity against plain kNN and GEST on yeast, beside Pandey, Myers and Kumar (2009)."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import datasets, tasks
from benchmarks.timing import markdown
from guiltby.core.arrays import positions, row_counts
from guiltby.core.evidence import Evidence
from guiltby.core.inputs import Source
from guiltby.formats.study import annotations_for
from guiltby.measures.papers import auc_gain_by_size, compare_ranks, ranks_of_true
from guiltby.measures.per_term import term_auc
from guiltby.methods.label_knn.gest import Gest
from guiltby.methods.label_knn.knn import Knn
from guiltby.methods.label_knn.label_knn import LabelKnn
from guiltby.methods.votes import Votes
from guiltby.protocols.folds import cross_validation

REPEATS = 5
FEWEST_MEMBERS = 10
METHODS = {
    "Label similarity": LabelKnn(),
    "Label similarity, whole ontology": LabelKnn(whole_ontology=True),
    "Label similarity, unfiltered": LabelKnn(threshold=0),
    "GEST, PK-TS": Gest(),
    "GEST, PK-TS, whole ontology": Gest(whole_ontology=True),
    "GEST, SB-TS, whole ontology": Gest(whole_ontology=True, measure="sb-ts"),
}
GAINS = "Data", "Method", "Mean AUC", "Terms improved", "Mean gain", "Small terms", "Largest gain"
PUBLISHED_GAINS = [
    ["Paper: Mnaimneh", "Label similarity", None, "74 of 137", "+3.57%", "+6.24%", "+39.92%"],
    ["Paper: Mnaimneh", "Label similarity, whole ontology", None, None, None, "+6.32%", None],
]
RANKS = (
    "Data",
    "New pairs",
    "Median rank",
    "Wilcoxon p",
    "Median win",
    "Median loss",
    "Top 100 to 500",
)
PUBLISHED_RANKS = [
    ["Paper: Mnaimneh", None, None, "0.0047", 345, 151, "more at every n"],
    ["Paper: Rosetta", None, None, None, 308, 190, "more at every n"],
]


def yeast(folder):
    """The 2011 annotations, Gasch's expression data and the core of Krogan's network."""
    core = datasets.headless("yeast/networks/apms/krogan2006_core.txt.gz")
    network = Source(datasets.write_by_orf(core, folder / "core.tsv", id_columns=2), "krogan")
    return replace(datasets.yeast(2011, (), folder), network=(network,), hits=(), domains=())


def with_targets(study, evidence):
    """Only `evidence`, the target terms, and the annotations of proteins that have both.

    Targets are the process terms of SGD's GO slim with enough members and no other below them.
    """
    slim = datasets.headless("yeast/annotations/go_slim_mapping.tab.gz")[:, 5].drop_nulls()
    study = replace(study, evidence=evidence).hide(np.flatnonzero(~evidence.covered))
    terms = study.labels.terms[study.labels.sizes >= FEWEST_MEMBERS]
    terms = np.intersect1d(terms, positions(slim.unique(), study.ontology.ids))
    study = replace(study, wanted=terms[study.ontology.ancestors[terms][:, terms].sum(axis=0) == 1])
    return study.hide(np.flatnonzero(row_counts(study.labels.matrix) == 0))


def mean_auc(method, study, splits):
    """Each term's AUC on the pooled folds, averaged over the repeats."""
    labels = study.labels
    scores = np.zeros((REPEATS, *labels.matrix.shape), np.float32)
    for split in splits:
        proteins = split.targets("P").proteins
        scores[split.repeat, proteins] = method.fit(split.study).score(proteins)
    return np.mean(
        [term_auc(each[labels.known], labels.matrix[labels.known]) for each in scores], 0
    )


def gains(name, study):
    splits = cross_validation(study, 5, repeats=REPEATS)
    base = mean_auc(Knn(), study, splits)
    yield [name, "Plain kNN", base.mean(), None, None, None, None]
    for label, method in METHODS.items():
        auc = mean_auc(method, study, splits)
        every, small = auc_gain_by_size(base, auc, study.labels.sizes).values()
        percents = every.mean_percent, small.mean_percent, every.largest_percent
        improved = f"{every.improved} of {every.terms}"
        yield [name, label, auc.mean(), improved, *(f"{each:+.2f}%" for each in percents)]


def rollback(name, study, later):
    """Ranks of the annotations that proteins without a target term gained, plain kNN's first."""
    labels = study.labels
    queries = np.flatnonzero(study.evidence.covered & ~labels.known)
    added = later.positives(study.codes)[queries][:, labels.terms]
    model = LabelKnn(holdout=0.2).fit(study)
    base = np.mean([Votes(each, labels).score(queries) for each in model.neighbours], axis=0)
    both = base, model.score(queries)
    for ties, average in {"ties by name": False, "ties averaged": True}.items():
        found = compare_ranks(*(ranks_of_true(each, added, average_ties=average) for each in both))
        yield [
            f"{name}, {ties}",
            added.nnz,
            f"{found.base_median:.0f} to {found.new_median:.0f}",
            f"{found.p:.2g}",
            round(found.median_win),
            round(found.median_loss),
            ", ".join(f"{new - old:+}" for old, new in found.top_hits.values()),
        ]


def main() -> None:
    whole = tasks.study_of(yeast).focus("P")
    with TemporaryDirectory() as folder:
        later = annotations_for(whole, datasets.yeast_gaf(2020, Path(folder)))
    studies = {
        "Gasch": with_targets(whole, Evidence(whole.proteins, profiles=whole.evidence.profiles)),
        "Krogan": with_targets(whole, Evidence(whole.proteins, networks=whole.evidence.networks)),
    }
    print("### Label similarity on yeast\n")
    for name, study in studies.items():
        sizes, known = study.labels.sizes, study.labels.known
        print(f"{name}: {known.sum():,} proteins, {len(sizes)} terms, {sum(sizes <= 30)} small.")
    rows = [row for name, study in studies.items() for row in gains(name, study)]
    print("", markdown(GAINS, PUBLISHED_GAINS + rows), sep="\n", end="\n\n")
    rows = [row for name, study in studies.items() for row in rollback(name, study, later)]
    print(markdown(RANKS, PUBLISHED_RANKS + rows), end="\n\n")
