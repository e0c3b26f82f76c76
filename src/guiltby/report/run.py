"""The page of a `predict` or `annotate` run."""

from collections.abc import Mapping
from dataclasses import dataclass
from inspect import getdoc
from typing import Any

import numpy as np

from guiltby.core.arrays import Mask, positions, row_counts
from guiltby.core.run import Run
from guiltby.methods.own_terms import UNREVIEWED
from guiltby.methods.registry import METHODS
from guiltby.report import plots
from guiltby.report.embedded import Listing
from guiltby.report.page import render
from guiltby.report.sources import influence, meanings

LIKELY, SPECIFIC = 0.5, 0.1
"""The lowest probability and the highest prior of a strong prediction."""
KNOWLEDGE = "none", "partial", "electronic"


@dataclass(frozen=True)
class Aspect:
    key: str
    record: Mapping[str, Any]
    strong: dict[str, int]
    """By group of targets: the proteins with a strong prediction."""
    sources: dict[str, float]


def run_report(run: Run) -> str:
    found, entry = run.predictions, METHODS.get(run.record["method"])
    strong = (found.probability >= LIKELY) & (run.prior[found.term] <= SPECIFIC)
    columns: dict[str, np.ndarray] = {
        "probability": found.probability,
        "baseline": found.baseline.round(3),
        "knowledge": positions(found.knowledge, KNOWLEDGE),
        "strong": strong,
        "evidence": found.evidence,
    }
    listing = Listing(
        run.study,
        run.targets,
        run.trails,
        found.protein,
        found.term,
        columns,
        found.shares,
        run.prior,
        run.probabilities,
    )
    trials = [
        (
            aspect["name"] * (group == "unknown"),
            colour,
            aspect[group]["accuracy"],
            group == "partial",
        )
        for colour, aspect in enumerate(run.record["aspects"].values())
        for group in ("unknown", "partial")
        if group in aspect
    ]
    return render(
        "run.html",
        record=run.record,
        ontology=run.study.ontology.kind,
        aspects=[_aspect(run, key, strong) for key in run.record["aspects"]],
        strong={"proteins": len(np.unique(found.protein[strong])), "rows": int(strong.sum())},
        likely=LIKELY,
        specific=SPECIFIC,
        knowledge=KNOWLEDGE,
        unreviewed=UNREVIEWED,
        sources=list(influence(found.shares, np.ones(len(found), bool))),
        meanings=meanings(found.shares, run.trails),
        summary=entry and (getdoc(entry.method_class) or "").partition("\n")[0],
        citation=entry and entry.citation,
        curves=[plots.precision_recall(*trial) for trial in trials],
        reliabilities=[plots.reliability(*trial) for trial in trials],
        data=listing.embedded(),
    )


def _aspect(run: Run, key: str, strong: Mask) -> Aspect:
    found, ontology = run.predictions, run.study.ontology
    here = (ontology.aspects == key)[found.term]
    known = row_counts(run.study.curated[:, ontology.terms_of(key)]) > 0
    further = known[np.unique(found.protein[here & strong])]
    counts = {"unknown": int((~further).sum()), "partial": int(further.sum())}
    return Aspect(key, run.record["aspects"][key], counts, influence(found.shares, here))
