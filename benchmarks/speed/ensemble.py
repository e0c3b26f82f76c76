"""The main job as a whole command: the demo, yeast beside a logistic regression, and human."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.linear_model import LogisticRegression

import guiltby
from benchmarks import datasets, tasks
from benchmarks.timing import GUILTBY, Row, time_call, time_command
from guiltby.core.jobs import parallel, run_jobs, workers
from guiltby.evidence.networks import merged_network
from guiltby.measures.per_protein import protein_curve
from guiltby.methods.ensemble.method import Ensemble
from guiltby.methods.predictor import fit_predictor
from guiltby.protocols.cost import Cost

SAMPLED_TERMS = 40


def logistic_regression() -> tuple[Cost, str]:
    """One model a term on dense adjacency rows, as in GenePlexus, for a sample of the terms.

    The cost is scaled up to all terms, and shared perfectly among the cores.
    """
    split, rng = tasks.yeast_holdout(), np.random.default_rng(0)
    rows = merged_network(split.study.evidence).toarray()
    seconds, ours, theirs = 0.0, [], []
    for aspect in split.aspects:
        study, targets = split.study.focus(aspect), split.targets(aspect)
        labels, design = study.labels, rows[study.labels.known]
        # Drawn in proportion to their size, terms stand for the pairs; timing needs an even draw.
        even = rng.choice(len(labels.terms), SAMPLED_TERMS, replace=False)
        common = rng.choice(
            len(labels.terms), SAMPLED_TERMS, False, labels.prior / labels.prior.sum()
        )

        def fit(term, labels=labels, design=design, test=rows[targets.proteins]):
            members = labels.matrix[:, [term]].toarray()[labels.known, 0]
            return LogisticRegression(max_iter=1000).fit(design, members).predict_proba(test)[:, 1]

        with parallel(1):
            _, cost = time_call(lambda terms=even: list(run_jobs(fit, terms)))
        seconds += cost.cpu * len(labels.terms) / SAMPLED_TERMS
        truth = targets.truth.matrix[:, np.searchsorted(targets.truth.terms, labels.terms[common])]
        some = np.flatnonzero(truth.sum(axis=1))
        peer = np.column_stack(list(run_jobs(fit, common)))
        own = fit_predictor(Ensemble(), study).probabilities(targets.proteins)[:, common]
        for figures, scores in ((ours, own), (theirs, peer)):
            figures.append(f"{protein_curve(scores[some], truth[some]).fmax:.3f}")
    note = f"Fmax on {SAMPLED_TERMS} terms an aspect: {'/'.join(ours)} against {'/'.join(theirs)}"
    return Cost(seconds / workers(), seconds, 0), note


def measure() -> list[Row]:
    def cost(*arguments: object, **options: object) -> Cost:
        return time_command([*GUILTBY, *arguments, "--workers", workers()], **options)[1]

    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        uncompiled = os.environ | {"NUMBA_CACHE_DIR": str(folder / "numba")}
        first = cost("demo", "--out", folder / "first", env=uncompiled)
        again = cost("demo", "--out", folder / "again", env=uncompiled)
        uncached = uncompiled | {"GUILTBY_CACHE": str(folder / "cache")}
        yeast = tasks.write_holdout(datasets.yeast_2020, folder / "yeast")
        human = tasks.write_holdout(datasets.human, folder / "human")
        whole = cost("predict", yeast, "--out", folder / "yeast-run", env=uncached)
        _, in_python = time_call(lambda: guiltby.predict(yeast))
        large = cost("predict", human, "--out", folder / "human-run", env=uncached)
    peer_cost, note = logistic_regression()
    peer = "A logistic regression per term, scaled up from a sample"
    return [
        Row("`--help`", time_command([*GUILTBY, "--help"])[1], target="0.3 s"),
        Row("`demo`, first run, compiling", first, target="20 s"),
        Row("`demo`, later runs", again, target="20 s"),
        Row("`predict`, yeast holdout", whole, peer, peer_cost, "10x; 30 s, 2 GB", note),
        Row("The same in Python, without files", in_python),
        Row("`predict`, human holdout", large, target="3 minutes, 6 GB"),
    ]
