"""What a search tool must offer, and what the external programs share."""

import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

import numpy as np

from guiltby.core.errors import GuiltbyError

MAX_EVALUE = 1.0
MAX_HITS = 100

ALIGNMENT = np.dtype(
    [
        ("query", "<i4"),
        ("subject", "<i4"),
        ("bits", "<f4"),
        ("identity", "<f4"),
        ("length", "<f4"),
        ("evalue", "<f8"),
    ]
)
TABULAR_COLUMNS = ("qseqid", "sseqid", "bitscore", "pident", "length", "evalue")


class Aligner(Protocol):
    name: str
    settings: str
    """With the version, everything but the sequences that decides the result."""
    shard_residues: int
    """Query residues for which it is worth preparing the subjects once more."""
    wide: bool
    """Whether `align` keeps all of `workers()` busy by itself."""

    def version(self) -> str: ...

    def cpu_seconds(self, query_residues: int, subject_residues: int) -> float:
        """A rough estimate for one shard."""

    def prepare(self, subjects: Sequence[str]) -> Any:
        """The subjects in the form that `align` takes, made once for all shards."""

    def align(self, queries: Sequence[str], subjects: Any) -> np.ndarray:
        """One `ALIGNMENT` for each pair found."""


class Program:
    """An aligner that runs another program."""

    wide = True

    def prepare(self, subjects: Sequence[str]) -> Sequence[str]:
        return subjects


@contextmanager
def fasta_folder(queries: Sequence[str], subjects: Sequence[str]) -> Iterator[Path]:
    """A scratch folder with queries.fa and subjects.fa, in which ids are positions."""
    with TemporaryDirectory(prefix="guiltby-search-") as folder:
        for name, sequences in (("queries.fa", queries), ("subjects.fa", subjects)):
            with Path(folder, name).open("w") as file:
                file.writelines(f">{i}\n{sequence}\n" for i, sequence in enumerate(sequences))
        yield Path(folder)


def run_program(program: str, *arguments: str, package: str, folder: Path | None = None) -> str:
    """What the program prints. `package` says where to get it."""
    path = shutil.which(program)
    if path is None:
        raise GuiltbyError(f"{program} is not on PATH; install {package}, or use --search builtin")
    command = [str(Path(path).absolute()), *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        last_words = (done.stderr.strip() or "no message").splitlines()[-1]
        raise GuiltbyError(
            f"{program} failed with status {done.returncode} ({last_words}); "
            "--search builtin needs no other program"
        )
    return done.stdout


def parse_tabular(lines: Sequence[str], program: str) -> np.ndarray:
    """Alignments from lines of `TABULAR_COLUMNS`."""
    try:
        found = np.loadtxt(lines, ALIGNMENT, ndmin=1) if lines else np.empty(0, ALIGNMENT)
    except ValueError as error:
        raise GuiltbyError(f"{program} wrote something other than hits ({error})") from None
    found["identity"] /= 100
    return found
