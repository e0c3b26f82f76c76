"""FCML and its six rivals on yeast FunCat in ten folds, beside Wang, Huang and Ding (2013)."""

import numpy as np
from scipy import sparse

from benchmarks import datasets, tasks
from benchmarks.timing import markdown
from guiltby.measures.pairs import f_measure
from guiltby.measures.papers import call_rates
from guiltby.measures.per_term import mean_defined, term_auc
from guiltby.methods.bmrf.method import Bmrf
from guiltby.methods.fcml.chi_square import ChiSquare
from guiltby.methods.fcml.correlation import Correlation
from guiltby.methods.fcml.flow import FunctionalFlow
from guiltby.methods.fcml.global_majority import GlobalMajority
from guiltby.methods.fcml.green import Fcml, Mlgf
from guiltby.methods.fcml.klr import KernelLogistic
from guiltby.methods.fcml.majority import Majority
from guiltby.protocols.folds import cross_validation

AS_PUBLISHED = Fcml(center=False, in_sample=True)
RIVALS = {
    "Majority vote": (Majority(), 30.69, 29.04),
    "Global majority vote": (GlobalMajority(), 31.13, 22.41),
    "Chi-square": (ChiSquare(signed=False), 14.8, 7.60),
    "FunctionalFlow": (FunctionalFlow(), 28.01, 27.05),
    "Kernel logistic regression": (KernelLogistic(), 36.81, 37.54),
    "MLGF": (Mlgf(center=False), 32.45, 36.36),
    "FCML": (AS_PUBLISHED, 54.83, 43.74),
}
VARIANTS = {
    "`fcml`": Fcml(),
    "`fcml`, `center=false`": Fcml(center=False),
    "`fcml`, `in_sample=true`": Fcml(in_sample=True),
    "`fcml`, `boundary=f1`": Fcml(boundary="f1"),
    "`fcml`, `boundary=f1 alpha=0`": Fcml(boundary="f1", alpha=0),
    "`fcml`, `boundary=f1 alpha=0.9`": Fcml(boundary="f1", alpha=0.9),
    "`fcml`, `boundary=f1 augment=false`": Fcml(boundary="f1", augment=False),
    "`mlgf`": Mlgf(),
    "`mlgf`, `boundary=f1`": Mlgf(boundary="f1"),
    "`majority`, `augment=true`": Majority(augment=True),
    "`chi-square`": ChiSquare(),
    "`klr`, `correlated=5`": KernelLogistic(correlated=5),
    "`bmrf`": Bmrf(),
    "`bmrf`, `augment=true`": Bmrf(augment=True),
}


def figures(method, splits):
    """Precision and F1 of the method's own calls, in percent over the folds, and its mean AUC."""
    rates, aucs = [], []
    for split in splits:
        targets, model = split.targets("all"), method.fit(split.study)
        truth = targets.truth.matrix[:, np.isin(targets.truth.terms, split.study.labels.terms)]
        calls = call_rates(model.decide(targets.proteins).called * 1.0, truth, cutoffs=[1])
        rates.append([calls.specificity, f_measure(calls.specificity, calls.sensitivity)])
        aucs.append(mean_defined(term_auc(model.score(targets.proteins), truth)))
    percent = 100 * np.array(rates)[..., 0].T
    return [*(f"{each.mean():.1f} ± {each.std(ddof=1):.1f}" for each in percent), np.mean(aucs)]


def most_correlated(study, count=5):
    terms, ids = np.arange(len(study.labels.terms)), study.ontology.ids[study.labels.terms]
    cosines = sparse.triu(Correlation(study.labels).rows(terms), k=1)
    best = np.argsort(-cosines.data)[:count]
    return ", ".join(
        map("/".join, zip(ids[cosines.row[best]], ids[cosines.col[best]], strict=True))
    )


def main() -> None:
    study = tasks.study_of(datasets.yeast_funcat)
    splits, labels = cross_validation(study, 10), study.labels
    print("### FCML on yeast FunCat\n")
    print(
        f"{labels.known.sum():,} annotated and {(~labels.known).sum():,} other proteins, "
        f"{study.evidence.networks[0].weights.nnz // 2:,} links, {len(labels.terms)} classes. "
        f"The most correlated classes are {most_correlated(study)}.\n"
    )
    ours = "Precision %", "F1 %", "Mean AUC"
    rows = [
        [name, *(f"{value:.1f}" for value in paper), *figures(method, splits)]
        for name, (method, *paper) in RIVALS.items()
    ]
    print(markdown(["Method", "Paper: precision %", "Paper: F1 %", *ours], rows), end="\n\n")
    rows = [[name, *figures(method, splits)] for name, method in VARIANTS.items()]
    print(markdown(["Defaults, and changes to them", *ours], rows), end="\n\n")
