"""The search that needs nothing but pip."""

from collections.abc import Sequence

import numpy as np

from guiltby.core.jobs import workers
from guiltby.evidence.search.aligner import ALIGNMENT, MAX_EVALUE, MAX_HITS


class Hmmer:
    name = "pyhmmer"
    settings = f"phmmer {MAX_EVALUE} {MAX_HITS}"
    shard_residues = 500_000

    def version(self) -> str:
        import pyhmmer

        return pyhmmer.__version__

    def cpu_seconds(self, query_residues: int, subject_residues: int) -> float:
        return 8e-11 * query_residues * subject_residues

    def align(self, queries: Sequence[str], subjects: Sequence[str]) -> np.ndarray:
        from pyhmmer import easel, phmmer

        amino = easel.Alphabet.amino()
        first, second = (
            [
                easel.TextSequence(name=str(i), sequence=s).digitize(amino)
                for i, s in enumerate(side)
            ]
            for side in (queries, subjects)
        )
        found = []
        for query, hits in enumerate(phmmer(first, second, cpus=workers(), E=MAX_EVALUE)):
            for hit in list(hits.reported)[:MAX_HITS]:
                middle = hit.best_domain.alignment.identity_sequence
                identity = sum(map(str.isalpha, middle)) / len(middle)
                found.append((query, int(hit.name), hit.score, identity, len(middle), hit.evalue))
        return np.array(found, ALIGNMENT)
