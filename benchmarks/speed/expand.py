"""`expand` on yeast, as a whole command, once the evidence is cached."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import datasets
from benchmarks.timing import GUILTBY, Row, time_command
from guiltby.formats.study_file import write_study_file

ERGOSTEROL = "ERG1 ERG2 ERG3 ERG6 ERG7 ERG9 ERG11 ERG24 ERG25 HMG1 MVD1"


def measure() -> list[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_study_file(folder / "study.toml", datasets.yeast_2020(folder))
        (folder / "genes.txt").write_text(ERGOSTEROL.replace(" ", "\n"))
        command = [*GUILTBY, "expand", "genes.txt", "study.toml", "--out", "out", "--force"]
        time_command(command, cwd=folder)
        _, cost = time_command(command, cwd=folder)
    note = "a second run; reading the annotations and GO is included"
    return [Row("`guiltby expand`, 11 yeast genes", cost, target="5 s", note=note)]
