"""Methods at their defaults on the accuracy tasks. Each pair's result is kept in a file."""

import pickle
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from benchmarks import RESULTS
from benchmarks.accuracy_tables import Results, tables
from benchmarks.tasks import TASKS
from guiltby.core.errors import unknown_choice
from guiltby.formats.atomic import atomic_file
from guiltby.methods.registry import METHODS
from guiltby.protocols.compare import Contest
from guiltby.protocols.entrants import entrants
from guiltby.protocols.outcome import Outcome
from guiltby.protocols.split import Split

FORMAT = 1


@dataclass(frozen=True)
class Record:
    truth: str
    """A digest. Results are comparable, and their bootstrap rounds paired, only where it agrees."""
    runnable: list[str]
    outcomes: list[Outcome]


def main(
    tasks: Sequence[str] = (), methods: Sequence[str] = (), *, reuse: bool = False, run: bool = True
) -> None:
    for what, names, choices in (("task", tasks, TASKS), ("method", methods, METHODS)):
        for name in set(names) - set(choices):
            raise unknown_choice(what, name, choices)
    for task in tasks or TASKS:
        wanted = [m for m in methods or METHODS if not (reuse and _path(task, m).exists())]
        if run and wanted:
            run_task(task, TASKS[task](), wanted)
    kept = {task: results for task in tasks or TASKS if (results := kept_results(task))}
    print(*tables(kept, detailed=methods or ["ensemble"]), sep="\n\n", end="\n\n")


def run_task(task: str, split: Split, methods: Iterable[str]) -> None:
    """Measure those of the methods that the task's evidence lets run, and keep the results."""
    contest, evidence = Contest([split]), split.study.evidence
    runnable = [name for name, entry in METHODS.items() if entry.can_run(evidence)]
    for entrant in entrants([each for each in methods if each in runnable], evidence, {}):
        name = entrant.label
        entrant.derive_evidence(evidence)
        by_aspect = [contest.run(name, entrant.method, aspect) for aspect in split.aspects]
        record = Record(_digest(split), runnable, [o for outcomes in by_aspect for o in outcomes])
        with atomic_file(_path(task, name)) as scratch:
            scratch.write_bytes(pickle.dumps(record))
        fmax = "/".join(f"{main.figures['fmax']:.3f}" for main, *_ in by_aspect)
        seconds = sum(main.cost.cpu for main, *_ in by_aspect)
        print(f"{task}, {name}: Fmax {fmax}, {seconds:.0f} CPU s", file=sys.stderr, flush=True)


def kept_results(task: str) -> Results:
    """Each method that can run, with its outcomes on the same truth as the newest result's."""
    paths = [path for name in METHODS if (path := _path(task, name)).exists()]
    paths.sort(key=lambda path: -path.stat().st_mtime)
    records: dict[str, Record] = {path.stem: pickle.loads(path.read_bytes()) for path in paths}
    if not records:
        return {}
    newest = records[paths[0].stem]
    results: Results = {name: [] for name in newest.runnable}
    for name, record in records.items():
        if record.truth == newest.truth:
            results[name] = record.outcomes
        else:
            print(f"{task}, {name}: left out, as its targets differ; rerun it", file=sys.stderr)
    return results


def _path(task: str, method: str) -> Path:
    return RESULTS / f"accuracy-{FORMAT}" / task / f"{method}.pickle"


def _digest(split: Split) -> str:
    digest = sha256()
    for each in split.tests:
        rows, columns = each.truth.matrix.nonzero()
        terms = split.study.ontology.ids[each.truth.terms[columns]]
        digest.update("\t".join([each.group, *each.truth.proteins[rows], *terms]).encode())
    return digest.hexdigest()
