"""The result of a benchmark: methods ranked on each group of targets."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from guiltby.core.ontology import ASPECT_NAMES, Ontology
from guiltby.protocols.outcome import PER_TERM, Outcome

if TYPE_CHECKING:
    import polars as pl

FORMAT = 1
WITH_INTERVALS = ("fmax", "wfmax", "smin", *PER_TERM)
LABELS = {
    "fmax": "Fmax",
    "wfmax": "Weighted Fmax",
    "smin": "Smin",
    "average_precision": "Mean AP",
    "auc": "Mean AUC",
    "micro_f1": "Micro F1",
    "calibration_error": "Calibration error",
}


@dataclass(frozen=True, eq=False)
class Comparison:
    outcomes: Sequence[Outcome]
    measure: str
    """What methods are ranked by."""
    protocol: str
    """The splits, in words."""
    caveat: str = ""
    record: Mapping[str, Any] = field(default_factory=dict)
    """Options, input checksums and whatever else lets the run be repeated."""
    notices: Sequence[str] = ()

    @property
    def rankings(self) -> dict[tuple[str, str], list[Outcome]]:
        """By aspect and group, the best method first."""
        groups: dict[tuple[str, str], list[Outcome]] = {}
        for outcome in sorted(self.outcomes, key=lambda o: list(ASPECT_NAMES).index(o.aspect)):
            groups.setdefault((outcome.aspect, outcome.group), []).append(outcome)
        return {
            key: sorted(group, key=lambda outcome: -outcome.figures[self.measure])
            for key, group in groups.items()
        }

    @property
    def main_rankings(self) -> dict[str, list[Outcome]]:
        """By aspect, that of its first group."""
        main: dict[str, list[Outcome]] = {}
        for (aspect, _), ranking in self.rankings.items():
            main.setdefault(aspect, ranking)
        return main

    def rows(self, aspect: str, group: str) -> list[dict[str, Any]]:
        """One ranking as plain numbers. What is undefined is None."""
        ranking = self.rankings[aspect, group]
        return [
            _defined(dict(self._cells(rank, outcome, ranking[0])))
            for rank, outcome in enumerate(ranking, start=1)
        ]

    def to_frame(self) -> "pl.DataFrame":
        """A row for each aspect, group and method."""
        import polars as pl

        rows = [row for key in self.rankings for row in self.rows(*key)]
        return pl.DataFrame(rows, infer_schema_length=None).cast({pl.Null: pl.Float64})

    def per_term(self, ontology: Ontology) -> "pl.DataFrame":
        """A row for each method, and each term that a target of the main group has."""
        import polars as pl

        frames = (
            pl.DataFrame(
                {
                    "aspect": each.aspect,
                    "method": each.method,
                    "term": ontology.ids[each.terms].tolist(),
                    "name": ontology.names[each.terms].tolist(),
                    "size": each.sizes,
                    **{name: getattr(each, name).round(4) for name in PER_TERM},
                }
            )
            for ranking in self.main_rankings.values()
            for each in ranking
        )
        return pl.concat(frames).fill_nan(None)

    def to_dict(self) -> dict[str, Any]:
        results = [
            row | {"by_size": {size: _defined(means) for size, means in outcome.by_size.items()}}
            for key, ranking in self.rankings.items()
            for row, outcome in zip(self.rows(*key), ranking, strict=True)
        ]
        summary = {"protocol": self.protocol, "ranked_by": self.measure, "results": results}
        return {"format": FORMAT, **self.record, **summary, "notices": list(self.notices)}

    def __str__(self) -> str:
        """The main group of each aspect."""
        tables = [self._table(a, ranking[0].group) for a, ranking in self.main_rankings.items()]
        return "\n\n".join(filter(None, [self.protocol, *tables, self.caveat]))

    def _cells(self, rank: int, outcome: Outcome, best: Outcome) -> Iterator[tuple[str, Any]]:
        names = {"aspect": outcome.aspect, "targets": outcome.group, "method": outcome.method}
        yield from (names | {"rank": rank}).items()
        for name, value in outcome.figures.items():
            yield name, value
            if name in WITH_INTERVALS:
                yield from zip((f"{name}_low", f"{name}_high"), outcome.interval(name), strict=True)
        gap = outcome.against(best, self.measure)
        values = gap.difference, gap.low, gap.high, gap.p
        for name, value in zip(("gap", "gap_low", "gap_high", "gap_p"), values, strict=True):
            yield name, math.nan if outcome is best else value
        cost = outcome.cost
        yield "seconds", cost and cost.wall
        yield "cpu_seconds", cost and cost.cpu
        yield "memory_mb", cost and round(cost.memory / 1e6)
        yield "added_mb", cost and round((cost.memory - cost.before) / 1e6)

    def _table(self, aspect: str, group: str) -> str:
        rows = self.rows(aspect, group)
        shown = [name for name in ("fmax", "average_precision", "auc") if rows[0][name] is not None]
        lines = [["", *(LABELS[name] for name in shown), "Gap to best", "Seconds", "Peak MB"]]
        for row in rows:
            figures = (estimate(row, name, interval=name == self.measure) for name in shown)
            forms = "{seconds:.1f}", "{memory_mb} (+{added_mb})"
            cost = (form.format(**row) if row["seconds"] else "" for form in forms)
            lines.append([row["method"], *figures, estimate(row, "gap"), *cost])
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        title = f"{ASPECT_NAMES[aspect].capitalize()}, {rows[0]['proteins']:,} targets ({group})"
        return "\n  ".join([title, *body])


def estimate(row: Mapping[str, Any], name: str, *, interval: bool = True) -> str:
    """
    >>> estimate({"fmax": 0.5, "fmax_low": 0.48, "fmax_high": 0.5212}, "fmax")
    '0.500 (0.480 to 0.521)'
    """
    text = "" if row[name] is None else f"{row[name]:.3f}"
    if interval and row.get(f"{name}_low") is not None:
        text += f" ({row[f'{name}_low']:.3f} to {row[f'{name}_high']:.3f})"
    return text


def _defined(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: (None if math.isnan(value) else round(value, 6))
        if isinstance(value, float)
        else value
        for name, value in values.items()
    }
