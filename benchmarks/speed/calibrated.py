"""`fcml`, `bmrf` and `elastic-net` as whole commands: reading, calibration and report included."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import datasets, tasks
from benchmarks.timing import GUILTBY, Row, time_command
from guiltby.formats.study_file import write_study_file


def predict(study: Path, data: str, method: str, *options: str) -> Row:
    command = [*GUILTBY, "predict", study, "--method", method, "--out", study.parent / method]
    _, cost = time_command([*command, *options])
    note = "three fits: one to predict, and two to calibrate"
    return Row(f"`guiltby predict --method {method}`, {data}", cost, note=note)


def measure() -> list[Row]:
    with TemporaryDirectory() as scratch:
        yeast = tasks.write_holdout(datasets.yeast_2020, Path(scratch, "yeast"))
        plant = Path(scratch, "study.toml")
        write_study_file(plant, datasets.arabidopsis(Path(scratch)))
        return [
            predict(yeast, "yeast processes", "fcml", "--aspect", "P"),
            *(predict(plant, "Arabidopsis", method) for method in ("bmrf", "elastic-net")),
        ]
