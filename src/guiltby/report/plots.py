"""Lines for the plots that a template draws, since a plotting library would slow every run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

FEWEST_PAIRS = 10
Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Series:
    label: str
    colour: int
    points: Points
    dots: Points = ()
    dashed: bool = False


def precision_recall(label: str, colour: int, accuracy: Mapping[str, Any], dashed: bool) -> Series:
    """From a run's record, with a dot at the cut-off."""
    curve = zip(accuracy["curve"]["recall"], accuracy["curve"]["precision"], strict=True)
    points = [(recall, precision) for recall, precision in curve if recall]
    dots = [(accuracy["recall"], accuracy["precision"])] if points else []
    return Series(label, colour, points, dots, dashed)


def reliability(label: str, colour: int, accuracy: Mapping[str, Any], dashed: bool) -> Series:
    columns = (accuracy["reliability"][name] for name in ("pairs", "predicted", "observed"))
    points = [(x, y) for pairs, x, y in zip(*columns, strict=True) if pairs >= FEWEST_PAIRS]
    return Series(label, colour, points, () if dashed else points, dashed)
