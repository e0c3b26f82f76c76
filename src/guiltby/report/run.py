"""The page of a `predict` or `annotate` run."""

from collections.abc import Mapping
from dataclasses import dataclass
from inspect import getdoc
from typing import Any

import numpy as np

from guiltby.core.arrays import Floats, Mask, row_counts
from guiltby.core.run import Run
from guiltby.methods.registry import METHODS
from guiltby.report import plots
from guiltby.report.embedded import Listing
from guiltby.report.page import render

LIKELY, SPECIFIC = 0.5, 0.1
"""A strong prediction has at least the first as its probability, and at most the second as prior."""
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
    columns = {
        "probability": found.probability,
        "baseline": found.baseline.round(3),
        "knowledge": sum(i * (found.knowledge == each) for i, each in enumerate(KNOWLEDGE)),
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
        sources=list(influence(found.shares, np.ones(len(found), bool))),
        kinds={trail.source: trail.kind for trail in run.trails},
        summary=entry and (getdoc(entry.method_class) or "").partition("\n")[0],
        citation=entry and entry.citation,
        curves=[plots.precision_recall(*trial) for trial in trials],
        reliabilities=[plots.reliability(*trial) for trial in trials],
        data=listing.embedded(),
    )


def influence(shares: Mapping[str, Floats], rows: Mask) -> dict[str, float]:
    """Each source's part of all that the sources add to the scores of some rows, largest first."""
    added = {source: float(each[rows].clip(0).sum()) for source, each in shares.items()}
    ranked = sorted(added.items(), key=lambda item: -item[1])
    return {source: amount / sum(added.values()) for source, amount in ranked if amount}


def _aspect(run: Run, key: str, strong: Mask) -> Aspect:
    found, ontology = run.predictions, run.study.ontology
    here = (ontology.aspects == key)[found.term]
    known = row_counts(run.study.curated[:, ontology.terms_of(key)]) > 0
    further = known[np.unique(found.protein[here & strong])]
    counts = {"unknown": int((~further).sum()), "partial": int(further.sum())}
    return Aspect(key, run.record["aspects"][key], counts, influence(found.shares, here))
