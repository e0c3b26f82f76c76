"""Figures as SVG, in one style, fit to stand inside a page or to be saved."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import StringIO
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

WIDTH = 4.6
INK, MUTED, RULE = "#1c2430", "#5d6875", "#dde2e8"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b4c9a", "#444444")
"""After Okabe and Ito: distinct under the common kinds of colour blindness."""

_STYLE: Any = {
    "font.size": 9,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "svg.fonttype": "none",
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.linewidth": 1.6,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.borderaxespad": 0.2,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 1.4,
}


@dataclass
class Drawing:
    """Draw on `axes`. After the `drawing` block, `svg` holds the result."""

    name: str
    """Unique within a page, and fit to be a file name."""
    axes: Axes
    svg: Markup = field(default_factory=Markup)


@contextmanager
def drawing(name: str, height: float = 3.4) -> Iterator[Drawing]:
    """A figure that many inches high. The same drawing gives the same bytes."""
    with matplotlib.rc_context(_STYLE | {"svg.hashsalt": name}), warnings.catch_warnings():
        # Text stays text, so it is the reader's fonts that matter.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure, text = Figure((WIDTH, height), layout="constrained"), StringIO()
        drawn = Drawing(name, figure.subplots())
        yield drawn
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    # Groups are numbered alike in every figure, and a page's ids must differ.
    svg = re.sub(r'<g id="\w+"', "<g", text.getvalue())
    drawn.svg = Markup(svg[svg.index("<svg") :].replace("'DejaVu Sans'", "'DejaVu Sans', Verdana"))


def colour_of(names: Sequence[str]) -> dict[str, str]:
    return {name: COLOURS[i % len(COLOURS)] for i, name in enumerate(names)}


def legend(axes: Axes, ncols: int = 3, **options: Any) -> None:
    """Of the lines that have a label, above the plot, where it hides nothing."""
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=ncols, **options)


def diagonal(axes: Axes) -> None:
    """The unit square, with the line on which both axes agree."""
    axes.plot([0, 1], [0, 1], "--", color=MUTED, linewidth=0.8)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))


def shortened(text: str, most: int = 30) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "\N{HORIZONTAL ELLIPSIS}"
