"""The folder of a finished run."""

from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from guiltby.core.arrays import Floats
from guiltby.core.errors import GuiltbyError
from guiltby.core.run import Predictions, Run
from guiltby.core.trails import Trail
from guiltby.formats.bundle import read_bundle, read_record, understood, write_bundle, write_record
from guiltby.formats.spreadsheet import write_for_people
from guiltby.formats.stored_study import restored_study, stored_study

FORMAT_VERSION = 1
RECORD, TABLE, SCORES, PAGE, DETAILS, CALLS = RUN_FILES = (
    *("run.json", "predictions.tsv", "scores.tsv.gz", "report.html", "details.zip", "calls.tsv"),
)
DECIMALS = 4


def rounded(probabilities: Floats) -> Floats:
    """To the digits that are written, so that every output of a run shows the same values."""
    return _from_steps(_to_steps(probabilities))


def _to_steps(probabilities: Floats) -> Floats:
    return np.rint(probabilities * 10**DECIMALS).astype(np.uint16)


def _from_steps(steps: Floats) -> Floats:
    return steps / np.float32(10**DECIMALS)


def write_run(run: Run, folder: Path) -> None:
    """Write the table, the details and the record."""
    write_for_people(run.to_frame(), folder / TABLE)
    steps = run.probabilities.copy()
    steps.data = _to_steps(steps.data)
    stored = replace(run, record={}, study=stored_study(run.study), probabilities=steps)  # type: ignore[arg-type]
    write_bundle(folder / DETAILS, stored)
    write_record(folder / RECORD, run.record)


def open_run(folder: str | PathLike[str]) -> Run:
    """Reopen the folder of a finished `predict` or `annotate`."""
    record = read_record(Path(folder, RECORD), "run", FORMAT_VERSION)
    stored = read_bundle(Path(folder, DETAILS))
    with understood(Path(folder, DETAILS)):
        stored["probabilities"].data = _from_steps(stored["probabilities"].data)
        rebuilt = {
            "record": record,
            "study": restored_study(stored["study"]),
            "predictions": Predictions(**stored["predictions"]),
            "trails": tuple(Trail(**each) for each in stored["trails"]),
        }
        run = Run(**(stored | rebuilt))
    with understood(Path(folder, RECORD)):
        described = list(record["aspects"]), record["counts"]["predictions"]
    if described != (list(run.cutoffs), len(run.predictions)):
        raise GuiltbyError(f"its {RECORD} and {DETAILS} are of different runs", path=folder)
    return run


def holds_calls(folder: Path) -> bool:
    """Whether the folder's `calls.tsv` is a run's, and not a user's file of that name."""
    with suppress(GuiltbyError):
        return read_record(folder / RECORD, "run", FORMAT_VERSION).get("scores", {}).get("calls")
    return False
