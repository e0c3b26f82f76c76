"""DIAMOND: Buchfink, Reuter and Drost (2021), Nature Methods 18:366."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from guiltby.core.jobs import workers
from guiltby.evidence.search.aligner import (
    MAX_EVALUE,
    MAX_HITS,
    TABULAR_COLUMNS,
    Program,
    fasta_folder,
    parse_tabular,
    run_program,
)

_diamond = partial(run_program, "diamond", package="diamond-aligner (Debian) or diamond (Bioconda)")


class Diamond(Program):
    name = "diamond"
    settings = f"--very-sensitive --evalue {MAX_EVALUE} --max-target-seqs {MAX_HITS}"
    # Each shard indexes the subjects' seeds anew, so a whole proteome should fit in one.
    shard_residues = 16_000_000

    def version(self) -> str:
        return _diamond("version").strip().removeprefix("diamond version ")

    def cpu_seconds(self, query_residues: int, subject_residues: int) -> float:
        total, pairs = query_residues + subject_residues, query_residues * subject_residues
        return 2.5e-6 * total + 7e-13 * pairs

    def align(self, queries: Sequence[str], subjects: Sequence[str]) -> np.ndarray:
        # Without --ignore-warnings, DIAMOND takes a peptide such as GATTACA for DNA, and stops.
        search = (
            f"blastp --query queries.fa --db subjects.fa {self.settings} --threads {workers()} "
            "--quiet --ignore-warnings --outfmt 6"
        )
        with fasta_folder(queries, subjects) as folder:
            table = _diamond(*search.split(), *TABULAR_COLUMNS, folder=folder)
        return parse_tabular(table.splitlines(), self.name)
