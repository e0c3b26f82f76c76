"""The accuracy tables of the docs. A cell gives process / function / component."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.timing import markdown
from guiltby.methods.registry import METHODS
from guiltby.protocols.comparison import LABELS
from guiltby.protocols.outcome import Outcome
from guiltby.protocols.time_split import PARTIAL_KNOWLEDGE

Results = dict[str, list[Outcome]]
"""One task's outcomes by method; none for a method that could run, but was not."""
Tasks = Mapping[str, Results]

OURS = "ensemble"
PARTIAL_RATIO = 1.25
GROUP_HEADER = ["Task", "Targets", "Proteins", *LABELS.values()]


@dataclass(frozen=True)
class Target:
    task: str
    measure: str
    must: tuple[float, ...]
    goal: tuple[float, ...]

    def met(self, values: Sequence[float], bounds: Sequence[float]) -> np.ndarray:
        return (np.less_equal if self.measure == "calibration_error" else np.greater_equal)(
            values, bounds
        )


TARGETS = (
    Target("yeast-holdout", "fmax", (0.67, 0.69, 0.805), (0.70, 0.73, 0.83)),
    Target("yeast-future", "fmax", (0.39, 0.49, 0.70), (0.43, 0.54, 0.73)),
    Target("yeast-funcat", "micro_f1", (0.57,), (0.62,)),
    Target("arabidopsis", "auc", (0.875,), (0.90,)),
    Target("cafa3", "fmax", (0.40, 0.59, 0.625), (0.44, 0.63, 0.66)),
    *(
        Target(task, "calibration_error", (0.02,), (0.01,))
        for task in ("yeast-holdout", "yeast-funcat", "arabidopsis", "human-holdout")
    ),
    Target("yeast-future", "calibration_error", (0.035,), (0.02,)),
    Target("cafa3", "calibration_error", (0.08,), (0.04,)),
)


def tables(tasks: Tasks, detailed: Sequence[str] = (OURS,)) -> Iterator[str]:
    """Each table that has a row, under its heading."""
    paired = "Best other", "Lead (95% interval)"
    parts = {
        f"`{OURS}` beside its targets": (
            ["Task", "Measure", "`naive`", f"`{OURS}`", "Must", "Goal", "Result"],
            _targets(tasks),
        ),
        f"`{OURS}` beside the best other method": (
            ["Task", "Aspect", "Fmax", *paired, "Mean AP", *paired],
            _rivals(tasks),
        ),
        "Partial knowledge": (
            ["Task", "Aspect", "Weighted Fmax", *paired, "Ratio", f"At least {PARTIAL_RATIO}"],
            _partial_knowledge(tasks),
        ),
        **{
            f"`{method}` on every group of targets": (
                GROUP_HEADER,
                _groups(tasks, method),
            )
            for method in detailed
        },
        **{
            f"{LABELS[measure]} of every method": (["Method", *tasks], _methods(tasks, measure))
            for measure in ("fmax", "average_precision")
        },
    }
    for title, (header, rows) in parts.items():
        if rows := list(rows):
            yield f"### {title}\n\n{markdown(header, rows)}"


def group_table(tasks: Tasks) -> str:
    return markdown(GROUP_HEADER, _groups(tasks, OURS))


def _group(outcomes: Sequence[Outcome], group: str | None = None) -> list[Outcome]:
    """An outcome for each aspect: of the named group, or of the main one."""
    return [each for each in outcomes if each.group == (group or outcomes[0].group)]


def _short(value: float, form: str = ".3f") -> str:
    return format(value, form).replace("0.", ".", abs(value) < 1)


def _cell(outcomes: Sequence[Outcome], measure: str) -> str:
    form = {"smin": ".1f", "proteins": ","}.get(measure, ".3f")
    return "/".join(_short(each.figures[measure], form) for each in outcomes)


def _targets(tasks: Tasks) -> Iterator[list[str]]:
    for target in TARGETS:
        results, measure = tasks.get(target.task, {}), target.measure
        if ours := _group(results.get(OURS, [])):
            values = [each.figures[measure] for each in ours]
            must, goal = (target.met(values, bounds) for bounds in (target.must, target.goal))
            verdicts = np.select([goal, must], ["goal", "met"], "**missed**")
            yield [
                *(target.task, LABELS[measure]),
                *(_cell(_group(results["naive"]), measure), _cell(ours, measure)),
                *("/".join(_short(b, "g") for b in each) for each in (target.must, target.goal)),
                "/".join(verdicts),
            ]


def _best_other(results: Results, ours: Outcome, measure: str) -> Outcome | None:
    others = (each for name in results if name != OURS for each in results[name])
    alike = [each for each in others if (each.aspect, each.group) == (ours.aspect, ours.group)]
    return max(alike, key=lambda each: each.figures[measure], default=None)


def _lead(ours: Outcome, other: Outcome, measure: str) -> list[str]:
    gap = ours.against(other, measure)
    lead, low, high = (_short(each, "+.3f") for each in (gap.difference, gap.low, gap.high))
    rival = f"{_cell([other], measure)} `{other.method}`"
    return [_cell([ours], measure), rival, f"{lead} ({low} to {high})"]


def _rivals(tasks: Tasks) -> Iterator[list[str]]:
    for task, results in tasks.items():
        for ours in _group(results.get(OURS, [])):
            best = {m: _best_other(results, ours, m) for m in ("fmax", "average_precision")}
            if cells := [c for m, other in best.items() if other for c in _lead(ours, other, m)]:
                yield [task, ours.aspect, *cells]


def _partial_knowledge(tasks: Tasks) -> Iterator[list[str]]:
    for task, results in tasks.items():
        for ours in _group(results.get(OURS, []), PARTIAL_KNOWLEDGE):
            if other := _best_other(results, ours, "wfmax"):
                ratio = ours.figures["wfmax"] / other.figures["wfmax"]
                verdict = "met" if ratio >= PARTIAL_RATIO else "**missed**"
                yield [task, ours.aspect, *_lead(ours, other, "wfmax"), f"{ratio:.2f}", verdict]


def _groups(tasks: Tasks, method: str) -> Iterator[list[str]]:
    for task, results in tasks.items():
        outcomes = results.get(method, [])
        for group in dict.fromkeys(each.group for each in outcomes):
            yield [task, group, *(_cell(_group(outcomes, group), m) for m in ("proteins", *LABELS))]


def _methods(tasks: Tasks, measure: str) -> Iterator[list[str]]:
    """A cell is empty where the task lacks the evidence that the method needs."""
    for name in METHODS:
        cells = [
            (_cell(_group(results[name]), measure) or "not run") if name in results else ""
            for results in tasks.values()
        ]
        if any(cells):
            yield [f"`{name}`", *cells]
