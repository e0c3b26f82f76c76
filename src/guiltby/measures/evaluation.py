"""The summaries of several predictors, as plain data, a frame or text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from guiltby.measures.bootstrap import Difference
from guiltby.measures.paper_figures import PaperFigures
from guiltby.measures.summary import Summary

if TYPE_CHECKING:
    import polars as pl

_LABELS = {
    "proteins": "Proteins",
    "coverage": "Coverage",
    "fmax": "Fmax",
    "cutoff": "  at threshold",
    "precision": "  precision",
    "recall": "  recall",
    "wfmax": "Weighted Fmax",
    "smin": "Smin (bits)",
    "terms": "True terms",
    "auc": "Mean AUC",
    "average_precision": "Mean average precision",
    "micro_f1": "Best micro F1",
    "micro_precision": "  precision",
    "micro_recall": "  recall",
    "aupr": "AUPR",
    "calibration_error": "Calibration error",
    "brier": "Brier score",
}


@dataclass(frozen=True, eq=False)
class Evaluation:
    summaries: Mapping[str, Mapping[str, Summary]]
    """By predictor, then by aspect. The others are compared with the first predictor."""
    notices: Sequence[str] = ()
    papers: Mapping[tuple[str, str], PaperFigures] = field(default_factory=dict)
    """By predictor and aspect, if they were asked for."""

    def to_dict(self) -> dict[str, dict[str, dict[str, Any]]]:
        """By predictor, aspect and measure, ready for JSON: what is undefined is None."""
        return {
            name: {aspect: _without_nan(self._entry(name, aspect)) for aspect in aspects}
            for name, aspects in self.summaries.items()
        }

    def to_frame(self) -> "pl.DataFrame":
        """A row for each predictor and aspect."""
        import polars as pl

        return pl.DataFrame(
            {"scores": name, "aspect": aspect, **summary.figures()}
            for name, aspects in self.summaries.items()
            for aspect, summary in aspects.items()
        ).fill_nan(None)

    def __str__(self) -> str:
        return "\n\n".join(f"{name}\n{_aligned(list(self._rows(name)))}" for name in self.summaries)

    def _differences(self, name: str, aspect: str) -> dict[str, Difference]:
        summary, first = self.summaries[name][aspect], next(iter(self.summaries.values()))[aspect]
        return {} if summary is first else summary.against(first)

    def _entry(self, name: str, aspect: str) -> dict[str, Any]:
        summary = self.summaries[name][aspect]
        entry = summary.figures() | {"by_size": summary.by_size()}
        if summary.rounds:
            entry["intervals"] = summary.intervals()
        if differences := self._differences(name, aspect):
            entry["against_first"] = {key: asdict(each) for key, each in differences.items()}
        if own := self.papers.get((name, aspect)):
            first = self.papers[next(iter(self.summaries)), aspect]
            entry["papers"] = own.own | ({} if own is first else own.against(first))
        return entry

    def _rows(self, name: str) -> Iterator[list[str]]:
        entries = [self._entry(name, aspect) for aspect in self.summaries[name]]
        yield ["", *self.summaries[name]]
        for key, label in _LABELS.items():
            yield [label, *(_number(entry[key]) for entry in entries)]
            if key in entries[0].get("intervals", ()):
                ends = (entry["intervals"][key] for entry in entries)
                yield ["  95% interval", *(f"{low:.3f} to {high:.3f}" for low, high in ends)]
            if key in entries[0].get("against_first", ()):
                gaps = [entry["against_first"][key] for entry in entries]
                yield [
                    "  less the first",
                    *("{difference:+.3f} (p {p:.3f})".format(**g) for g in gaps),
                ]
            if key in ("auc", "average_precision"):
                sizes = {size for entry in entries for size in entry["by_size"]}
                for size in sorted(sizes, key=lambda size: (len(size.split("-")[0]), size)):
                    means = (entry["by_size"].get(size, {}).get(key, math.nan) for entry in entries)
                    yield [f"  terms of size {size}", *map(_number, means)]
        if self.papers:
            columns = [dict(_paper_rows(entry["papers"])) for entry in entries]
            for label in columns[0]:
                yield [label, *(_number(column.get(label, math.nan)) for column in columns)]


def _paper_rows(figures: Mapping[str, Any]) -> Iterator[tuple[str, float]]:
    for place, accuracy in enumerate(figures["order_accuracy"][:3], start=1):
        yield f"Accuracy of term {place}", accuracy
    yield "False-wrong proteins", len(figures["false_wrong"])
    for rate in ("sensitivity", "specificity", "accuracy"):
        by_cutoff = dict(zip(figures["rates"]["cutoffs"], figures["rates"][rate], strict=True))
        yield f"{rate.capitalize()} at 0.5", by_cutoff[0.5]
    yield "Permutation p", figures["permutation"]["p"]
    if ranks := figures.get("ranks"):
        for terms, gain in figures["auc_gain"].items():
            yield f"AUC gain on the first, {terms} terms", gain["mean"]
        yield "Median rank of a true pair", ranks["new_median"]
        yield "  under the first", ranks["base_median"]
        yield "  Wilcoxon p", ranks["p"]


def _number(value: float) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if math.isnan(value) else f"{value:.2g}" if 0 < value < 0.01 else f"{value:.3f}"


def _aligned(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        f"  {label:{first}}" + "".join(c.rjust(w + 3) for c, w in zip(cells, widths, strict=True))
        for label, *cells in rows
    )


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_without_nan, value))
    return None if isinstance(value, float) and math.isnan(value) else value
