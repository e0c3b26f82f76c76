"""Which proteins resemble which, by sequence."""

import re
import shutil
from collections.abc import Iterable
from functools import partial

import numpy as np

from guiltby.core.arrays import Indices
from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.evidence import Evidence, Hits, derived
from guiltby.core.jobs import run_jobs
from guiltby.evidence.search.aligner import ALIGNMENT, Aligner
from guiltby.evidence.search.builtin.aligner import Builtin
from guiltby.evidence.search.diamond import Diamond
from guiltby.evidence.search.psiblast import PsiBlast
from guiltby.evidence.shards import announce, cut, residues
from guiltby.formats import cache

ALIGNERS: dict[str, Aligner] = {each.name: each for each in (Diamond(), Builtin(), PsiBlast())}
_UNUSUAL_RESIDUE = re.compile("[^ACDEFGHIKLMNPQRSTVWY]")


@derived
def homology(evidence: Evidence) -> Hits:
    """The given hits, or else a search of the sequences against themselves."""
    if evidence.hits is not None:
        return evidence.hits
    if evidence.sequences is None:
        raise GuiltbyError("homology needs --sequences or --hits")
    hits = search(evidence.sequences, evidence.sequences, tool=evidence.search)
    return hits.where(hits.query != hits.subject)


def search(queries: Iterable[str], subjects: Iterable[str], *, tool: str = "auto") -> Hits:
    """Each query's hits among the subjects, by query and best first. Empty sequences find none.

    `auto` is DIAMOND if it is on PATH, and else the built-in search. Both report weak hits too,
    down to an E-value of 1. Finished shards are cached, so an interrupted search resumes.
    """
    aligner = choose_aligner(tool)
    label = f"{aligner.name} {aligner.version()}"
    queries, subjects = list(queries), list(subjects)
    (query_rows, sought), (subject_rows, among) = _canonical(queries), _canonical(subjects)
    found = _align_in_shards(aligner, label, sought if among else [], among)
    found["query"], found["subject"] = query_rows[found["query"]], subject_rows[found["subject"]]
    order = np.lexsort((found["subject"], -found["bits"], found["query"]))
    columns = {name: found[name][order] for name in ALIGNMENT.names or ()}
    return Hits((len(queries), len(subjects)), **columns, tool=label)


def choose_aligner(tool: str) -> Aligner:
    if tool == "auto":
        tool = "diamond" if shutil.which("diamond") else "builtin"
    if tool not in ALIGNERS:
        raise unknown_choice("search tool", tool, ["auto", *ALIGNERS])
    return ALIGNERS[tool]


def _canonical(sequences: list[str]) -> tuple[Indices, list[str]]:
    """The usable sequences in alphabetical order, so that ids and row order do not matter."""
    clean = [_UNUSUAL_RESIDUE.sub("X", sequence.upper()) for sequence in sequences]
    rows = sorted((i for i, each in enumerate(clean) if each.strip("X")), key=clean.__getitem__)
    return np.array(rows, int), [clean[i] for i in rows]


def _align_in_shards(
    aligner: Aligner, label: str, queries: list[str], subjects: list[str]
) -> np.ndarray:
    shards = cut(queries, aligner.shard_residues)
    parts = [[queries[i] for i in shard] for shard in shards]
    setup = cache.content_key([label, aligner.settings, *subjects])
    keys = [cache.content_key([setup, *part]) for part in parts]
    found = {key: table for key in keys if (table := cache.load("hits", key)) is not None}
    missing = {key: part for key, part in zip(keys, parts, strict=True) if key not in found}
    if missing:
        size = residues(subjects)
        announce(
            f"searching {sum(map(len, missing.values())):,} sequences against {len(subjects):,} "
            f"with {aligner.name}",
            sum(aligner.cpu_seconds(residues(part), size) for part in missing.values()),
        )
        job = partial(aligner.align, subjects=aligner.prepare(subjects))
        tables = run_jobs(job, list(missing.values()), "Searching sequences", wide=aligner.wide)
        for key, table in zip(missing, tables, strict=True):
            cache.store("hits", key, table)
            found[key] = table
    together = np.concatenate([np.empty(0, ALIGNMENT), *(found[key] for key in keys)])
    starts = np.array([shard[0] for shard in shards], np.int32)
    together["query"] += np.repeat(starts, [len(found[key]) for key in keys])
    return together
