"""From whatever a weight column means to a strength in (0, 1]."""

import re

import numpy as np

from guiltby.core.arrays import Floats
from guiltby.formats.table import Table

HEADINGS = {
    "pvalue": r".*\b(p|q|e|adj p) ?val(ue)?s?\b.*|p|q|fdr|p ?adj(ust(ed)?)?",
    "rank": r".*\branks?\b.*|mr|hrr",
    "distance": r".*\b(dist|distance|dissimilarity)\b.*",
    "strength": r".*\b(weights?|(mi)?scores?|confidence|probability|reliability|similarity|"
    r"strength|correlation|cor|corr|pcc|lls|counts?)\b.*|r|rho",
}
CERTAIN_P = 1e-20
"""A p-value this small gets the full weight."""


def strengths(table: Table, column: int, values: Floats, meaning: str | None) -> Floats:
    """Without a `meaning` the heading decides, or else the values must look like strengths."""
    heading = table.headings[column] if table.header else ""
    headed = next((m for m, pattern in HEADINGS.items() if re.fullmatch(pattern, heading)), None)
    if re.search(r"\b(neg|minus)? ?log", heading) and headed == "pvalue":
        headed = "strength"
    if doubt := None if meaning else _doubt(values, headed):
        raise table.file.error(
            f"the weights in {table.label(column)} {doubt}; say what they are, as in "
            f"'{table.file.path.name},meaning=rank' (strength, rank, pvalue, distance, magnitude "
            "or none)"
        )
    meaning = meaning or headed or "strength"
    low, high = values.min(), values.max()
    if (meaning in ("rank", "pvalue", "distance") and low < 0) or (
        meaning == "pvalue" and high > 1
    ):
        raise table.file.error(f"{table.label(column)} runs from {low:g} to {high:g}: no {meaning}")
    weights, how = _convert(values, meaning)
    table.file.note(f"weights from {table.label(column)}, taken as {meaning}{how}")
    return weights


def _doubt(values: Floats, headed: str | None) -> str | None:
    low, tenth, middle, high = np.quantile(values, [0, 0.1, 0.5, 1])
    if low < 0 and headed in (None, "strength"):
        return f"go down to {low:g}"
    if low == high or headed not in (None, "strength"):
        return None
    # Under a heading such as "score", only what cannot well be a strength is doubted.
    if high <= 1 and (0 < tenth < 1e-6 if headed else high <= 0.1 or 0 < tenth < 1e-3):
        return "look like p-values"
    if headed and 0.04 < high <= 0.05 and len(values) > 20:
        return "look like p-values"
    whole = bool((values == np.round(values)).all())
    if whole and not headed and (low > 1e5 or 1950 < low < high < 2100):
        return "look like years or ids"
    if headed:
        ranks = whole and low <= 1 and high >= max(20, 0.5 * len(values)) and middle > 0.25 * high
    else:
        spread = high >= (3 if whole else 5) * low and middle - low > 0.25 * (high - low)
        ranks = spread and (1 <= low < 20 or (whole and low == 0 and high > 1))
    return f"run from {low:g} to {high:g}, and may be ranks" if ranks else None


def _convert(values: Floats, meaning: str) -> tuple[Floats, str]:
    if meaning == "rank":
        return (values + max(0, 1 - values.min())) ** -0.5, ": 1 / sqrt(rank)"
    if meaning == "pvalue":
        surprise = -np.log(np.maximum(values, CERTAIN_P))
        return surprise / max(surprise.max(), 1e-9), ": -log p, scaled"
    if meaning == "distance":
        return 1 / (1 + values / max(float(np.median(values)), 1e-9)), ": 1 / (1 + d / median)"
    values = np.abs(values) if meaning == "magnitude" else np.maximum(values, 0)
    if values.max() <= 1:
        return values, ""
    if values.max() > 20 * np.median(values[values > 0]):
        return np.log1p(values) / np.log1p(values.max()), ": log(1 + w), scaled"
    return values / values.max(), f": divided by {values.max():g}"
