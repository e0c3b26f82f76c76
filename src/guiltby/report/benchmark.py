"""The page of a benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from guiltby.core.ontology import ASPECT_NAMES
from guiltby.protocols.comparison import LABELS, Comparison
from guiltby.protocols.diagnostics import Diagnostics
from guiltby.protocols.outcome import Outcome
from guiltby.report import benchmark_figures as draw
from guiltby.report.figures import COLOURS, Drawing, colour_of
from guiltby.report.page import render

CURVES = 6
"""How many of the best methods get a line in the plots."""


@dataclass(frozen=True)
class Section:
    """One aspect."""

    aspect: str
    title: str
    tables: dict[str, list[dict[str, Any]]]
    """By group of targets, the main one first."""
    drawings: dict[str, Drawing]
    diagnostics: Diagnostics
    wins: tuple[int, int]
    """The terms on which the best method beats the second, and the other way round."""


def benchmark_page(
    comparison: Comparison, diagnostics: Mapping[str, Diagnostics]
) -> tuple[str, list[Drawing]]:
    """The HTML, and the figures in it."""
    rankings, main = comparison.rankings, comparison.main_rankings
    leaders = [outcome.method for ranking in main.values() for outcome in ranking[:CURVES]]
    leaders, sections = list(dict.fromkeys(leaders)), []
    for aspect, ranking in main.items():
        # A method keeps its colour from aspect to aspect, if there are enough to go round.
        own = [outcome.method for outcome in ranking[:CURVES]]
        colours = colour_of(leaders if len(leaders) <= len(COLOURS) else own)
        gaps = ranking[0].average_precision - ranking[:2][-1].average_precision
        sections.append(
            Section(
                aspect,
                ASPECT_NAMES[aspect].capitalize(),
                {group: comparison.rows(of, group) for of, group in rankings if of == aspect},
                _drawings(aspect, ranking, comparison.measure, diagnostics[aspect], colours),
                diagnostics[aspect],
                (int(np.sum(gaps > 0)), int(np.sum(gaps < 0))),
            )
        )
    page = render("benchmark.html", comparison=comparison, sections=sections, labels=LABELS)
    return page, [each for section in sections for each in section.drawings.values()]


def _drawings(
    aspect: str,
    ranking: Sequence[Outcome],
    measure: str,
    diagnostics: Diagnostics,
    colours: Mapping[str, str],
) -> dict[str, Drawing]:
    top = ranking[:CURVES]
    drawn: list[Drawing | None] = [
        draw.ranking(f"{aspect}-ranking", ranking, measure, colours),
        draw.by_size(f"{aspect}-precision-by-size", top, "average_precision", colours),
        draw.by_size(f"{aspect}-auc-by-size", top, "auc", colours),
        draw.decision_boundary(f"{aspect}-boundary", top[0]),
    ]
    if measure == "fmax":
        drawn.append(draw.precision_recall(f"{aspect}-precision-recall", top, colours))
        drawn.append(draw.reliability(f"{aspect}-reliability", top, colours))
    if len(top) > 1:
        drawn.append(draw.per_term(f"{aspect}-per-term", *top[:2]))
    if len(diagnostics.names) > 1:
        drawn.append(draw.label_correlation(f"{aspect}-label-correlation", diagnostics))
    for source in range(len(diagnostics.sharing)):
        drawn.append(draw.sharing(f"{aspect}-sharing-{source + 1}", diagnostics, source))
    return {each.name.removeprefix(f"{aspect}-"): each for each in drawn if each}
