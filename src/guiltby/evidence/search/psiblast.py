"""PSI-BLAST: Altschul et al. (1997), Nucleic Acids Research 25:3389."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from guiltby.core.jobs import workers
from guiltby.evidence.search.aligner import (
    TABULAR_COLUMNS,
    Program,
    fasta_folder,
    parse_tabular,
    run_program,
)

_blast = partial(run_program, package="ncbi-blast+ (Debian) or blast (Bioconda)")


class PsiBlast(Program):
    """With the settings of the paper behind the `cascade` method."""

    name = "psiblast"
    settings = "-evalue 0.001 -num_iterations 3 -max_hsps 1"
    shard_residues = 100_000

    def version(self) -> str:
        return _blast("psiblast", "-version").partition("\n")[0].removeprefix("psiblast: ")

    def cpu_seconds(self, query_residues: int, subject_residues: int) -> float:
        return 2e-10 * query_residues * subject_residues

    def align(self, queries: Sequence[str], subjects: Sequence[str]) -> np.ndarray:
        search = f"-query queries.fa -db subjects.fa -num_threads {workers()} {self.settings}"
        layout = " ".join(["7", *TABULAR_COLUMNS])
        with fasta_folder(queries, subjects) as folder:
            _blast("makeblastdb", "-in", "subjects.fa", "-dbtype", "prot", folder=folder)
            report = _blast("psiblast", *search.split(), "-outfmt", layout, folder=folder)
        return parse_tabular(last_iterations(report), self.name)


def last_iterations(report: str) -> list[str]:
    """The hit lines of each query's last round, from tabular output with comments."""
    latest: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in report.splitlines():
        if line.startswith("# Query:"):
            latest[line] = lines = []
        elif "\t" in line:
            lines.append(line)
    return [line for lines in latest.values() for line in lines]
