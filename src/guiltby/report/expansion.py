"""The page of an `expand` run."""

import numpy as np

from guiltby.core.arrays import Floats
from guiltby.methods.expansion.result import Expansion
from guiltby.report.embedded import Listing
from guiltby.report.page import render
from guiltby.report.plots import Series
from guiltby.report.sources import influence, meanings


def expansion_report(expansion: Expansion) -> str:
    study, ranking, order = expansion.study, expansion.ranking, expansion.order
    columns = {
        "rank": expansion.ranks(ranking.score),
        "score": ranking.score,
        "probability": ranking.probability,
        "listed": expansion.listed,
        "evidence": expansion.reasons,
    }
    listing = Listing(
        study,
        np.arange(len(study)),
        expansion.trails,
        order,
        np.zeros_like(order),
        {name: each[order] for name, each in columns.items()},
        {source: part[order] for source, part in ranking.parts.items()},
        prior=np.array([expansion.listed.mean()]),
    )
    return render(
        "expansion.html",
        record=expansion.record,
        coherence=ranking.coherence,
        best=study.display_names[order[~expansion.listed[order]][:5]],
        sources=influence(ranking.parts, expansion.listed),
        meanings=meanings(ranking.parts, expansion.trails),
        curves=[
            Series("the evidence", 0, _recovered(expansion, ranking.score)),
            Series("degree alone", 1, _recovered(expansion, ranking.degree), dashed=True),
        ],
        data=listing.embedded(),
    )


def _recovered(expansion: Expansion, score: Floats) -> list[tuple[float, float]]:
    """The ROC curve: the shares of other proteins and of members above falling thresholds."""
    groups = (~expansion.listed, expansion.listed)
    falling = [np.sort(-score[expansion.judged & group]) for group in groups]
    steps = np.linspace(0, 1, 200)
    thresholds = np.unique([np.quantile(each, steps, method="nearest") for each in falling])
    shares = (np.searchsorted(each, thresholds, "right") / len(each) for each in falling)
    return [(0, 0), *zip(*shares, strict=True)]
