"""The figures of a benchmark. Each takes a name, and outcomes with the best first."""

from collections.abc import Mapping, Sequence

import numpy as np

from guiltby.measures.pairs import f_measure
from guiltby.protocols.comparison import LABELS
from guiltby.protocols.diagnostics import BIN_WIDTH, Diagnostics, balanced_boundary
from guiltby.protocols.outcome import Outcome
from guiltby.report.figures import (
    COLOURS,
    INK,
    MUTED,
    Drawing,
    diagonal,
    drawing,
    legend,
    shortened,
)
from guiltby.report.plots import FEWEST_PAIRS

Colours = Mapping[str, str]
SMALL_TERM = 30


def ranking(name: str, outcomes: Sequence[Outcome], measure: str, colours: Colours) -> Drawing:
    with drawing(name, height=max(3.4, 0.6 + 0.2 * len(outcomes))) as drawn:
        for place, outcome in enumerate(outcomes):
            colour = colours.get(outcome.method, MUTED)
            drawn.axes.plot(outcome.interval(measure), [place] * 2, color=colour, linewidth=2)
            drawn.axes.plot(outcome.figures[measure], place, "o", color=colour, markersize=6)
        drawn.axes.set_yticks(range(len(outcomes)), [shortened(o.method, 20) for o in outcomes])
        drawn.axes.tick_params("y", labelcolor=INK, length=0)
        drawn.axes.set(xlabel=LABELS[measure], ylim=(len(outcomes) - 0.5, -0.5))
    return drawn


def precision_recall(name: str, outcomes: Sequence[Outcome], colours: Colours) -> Drawing:
    """A dot marks each curve's highest F."""
    with drawing(name) as drawn:
        for each in outcomes:
            precision, recall = each.precision[each.recall > 0], each.recall[each.recall > 0]
            best = [int(f_measure(precision, recall).argmax())] if len(recall) else []
            drawn.axes.plot(
                recall, precision, "o-", c=colours[each.method], label=each.method, markevery=best
            )
        drawn.axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
        legend(drawn.axes)
    return drawn


def reliability(name: str, outcomes: Sequence[Outcome], colours: Colours) -> Drawing:
    with drawing(name) as drawn:
        diagonal(drawn.axes)
        for each in outcomes:
            shown = each.reliability.pairs >= FEWEST_PAIRS
            points = each.reliability.predicted[shown], each.reliability.observed[shown]
            drawn.axes.plot(*points, "o-", color=colours[each.method], label=each.method)
        drawn.axes.set(xlabel="Probability given", ylabel="Share that is true")
        legend(drawn.axes)
    return drawn


def by_size(name: str, outcomes: Sequence[Outcome], measure: str, colours: Colours) -> Drawing:
    classes = outcomes[0].by_size
    with drawing(name) as drawn:
        for outcome in outcomes:
            means = [each[measure] for each in outcome.by_size.values()]
            drawn.axes.plot(means, "o-", color=colours[outcome.method], label=outcome.method)
        ticks = [f"{size}\n({means['terms']:,})" for size, means in classes.items()]
        drawn.axes.set_xticks(range(len(classes)), ticks)
        drawn.axes.set(xlabel="Training proteins of a term (terms)", ylabel=LABELS[measure])
        drawn.axes.set(xlim=(-0.4, len(classes) - 0.6))
        legend(drawn.axes)
    return drawn


def per_term(name: str, first: Outcome, second: Outcome) -> Drawing:
    small = first.sizes < SMALL_TERM
    groups = {f"under {SMALL_TERM} proteins": small, f"{SMALL_TERM} or more": ~small}
    few = len(small) < 200
    with drawing(name) as drawn:
        for (label, chosen), colour in zip(groups.items(), (COLOURS[4], COLOURS[0]), strict=True):
            points = second.average_precision[chosen], first.average_precision[chosen]
            size, alpha = (5, 0.9) if few else (2.6, 0.5)
            drawn.axes.plot(*points, "o", color=colour, label=label, ms=size, alpha=alpha, mew=0)
        diagonal(drawn.axes)
        drawn.axes.set_xlabel(f"Average precision of {shortened(second.method, 20)}")
        drawn.axes.set_ylabel(f"Average precision of {shortened(first.method, 20)}")
        legend(drawn.axes, markerscale=1 if few else 2)
    return drawn


def label_correlation(name: str, diagnostics: Diagnostics) -> Drawing:
    size = len(diagnostics.names)
    with drawing(name) as drawn:
        cosines = np.ma.masked_where(np.eye(size, dtype=bool), diagnostics.correlation)
        edges = np.arange(size + 1) - 0.5
        mesh = drawn.axes.pcolormesh(edges, edges, cosines, cmap="Blues", vmin=0)
        labels = [f"{shortened(text, 26)} {i:2}" for i, text in enumerate(diagnostics.names, 1)]
        drawn.axes.set_yticks(range(size), labels)
        drawn.axes.set_xticks(range(size), [str(i + 1) for i in range(size)])
        drawn.axes.tick_params(length=0, labelsize=7, labelcolor=INK)
        drawn.axes.tick_params("x", labelsize=6)
        drawn.axes.grid(visible=False)
        drawn.axes.invert_yaxis()
        drawn.axes.figure.colorbar(mesh, shrink=0.7, pad=0.02)
    return drawn


def decision_boundary(name: str, outcome: Outcome) -> Drawing | None:
    """None unless the term's scores can be cut."""
    scores, truth = outcome.example
    if not np.isfinite(boundary := balanced_boundary(scores, truth)):
        return None
    cuts = np.unique(np.r_[np.quantile(scores, np.linspace(0, 1, 201)), boundary])
    missed, false = (
        np.searchsorted(np.sort(scores[each]), cuts, "right") / each.sum()
        for each in (truth, ~truth)
    )
    rates = {"members missed": missed, "others called": 1 - false, "sum": missed + 1 - false}
    with drawing(name) as drawn:
        for (label, rate), colour in zip(rates.items(), (*COLOURS[:2], INK), strict=True):
            drawn.axes.plot(cuts, rate, color=colour, label=label)
        drawn.axes.axvline(boundary, color=MUTED, linestyle="--", linewidth=1)
        drawn.axes.set(xlabel="Boundary on the score", ylabel="Error rate", ylim=(0, None))
        legend(drawn.axes)
    return drawn


def sharing(name: str, diagnostics: Diagnostics, source: int) -> Drawing:
    table, deepest = diagnostics.sharing[source], len(diagnostics.background)
    levels = np.unique(np.linspace(1, min(deepest, 7), 4).round().astype(int))
    filled = table.pairs > 0
    with drawing(name) as drawn:
        for level, colour in zip(levels, COLOURS, strict=False):
            curve = table.bounds[filled] + BIN_WIDTH / 2, table.probability[filled, level - 1]
            drawn.axes.plot(*curve, "o-", color=colour, label=f"level {level}")
            drawn.axes.axhline(diagnostics.background[level - 1], color=colour, linestyle=":", lw=1)
        drawn.axes.set(xlabel="Correlation of expression", ylabel="Chance of a shared term")
        drawn.axes.set(ylim=(0, 1.02))
        legend(drawn.axes, ncols=4)
    return drawn
