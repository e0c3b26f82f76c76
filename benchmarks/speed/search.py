"""The built-in search beside plain phmmer and DIAMOND, in cost and in what its hits predict."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks import datasets, tasks
from benchmarks.timing import Row, time_call
from guiltby.core.evidence import Evidence
from guiltby.core.jobs import workers
from guiltby.evidence.homology import search
from guiltby.evidence.shards import residues
from guiltby.methods.registry import make_method
from guiltby.protocols.compare import Contest
from guiltby.protocols.cost import Cost

PHMMER_STEP = 50
"""phmmer gets every 50th query; its cost for each is independent of the others."""
HUMAN_STEP = 10


@contextmanager
def empty_cache() -> Iterator[None]:
    with TemporaryDirectory() as folder, patch.dict(os.environ, GUILTBY_CACHE=folder):
        yield


def scaled(cost: Cost, sample, everything) -> Cost:
    factor = residues(everything) / residues(sample)
    return replace(cost, wall=cost.wall * factor, cpu=cost.cpu * factor)


def phmmer(queries, subjects) -> int:
    import pyhmmer

    amino = pyhmmer.easel.Alphabet.amino()
    first, second = (
        [pyhmmer.easel.TextSequence(name="p", sequence=each).digitize(amino) for each in side]
        for side in (queries, subjects)
    )
    return sum(map(len, pyhmmer.phmmer(first, second, cpus=workers(), E=1)))


def fmax(split, hits) -> str:
    """Of the ensemble with no evidence but these hits, so that nothing hides a difference."""
    evidence = Evidence(split.study.proteins, hits=hits.where(hits.query != hits.subject))
    contest = Contest([replace(split, study=replace(split.study, evidence=evidence))], bootstrap=0)
    ensemble = make_method("ensemble", evidence, None, seed=0)
    outcomes = (contest.run("ensemble", ensemble, aspect)[0] for aspect in "PFC")
    return "/".join(f"{outcome.figures['fmax']:.3f}" for outcome in outcomes)


def yeast_rows() -> list[Row]:
    split = tasks.yeast_holdout()
    sequences = split.study.evidence.sequences
    ours, cost = time_call(partial(search, sequences, sequences, tool="builtin"))
    theirs, diamond = time_call(partial(search, sequences, sequences, tool="diamond"))
    present = [each for each in sequences if each]
    sample = present[::PHMMER_STEP]
    _, plain = time_call(partial(phmmer, sample, present))
    work = f"Search with pip alone, {len(present):,} yeast proteins against themselves"
    estimate = f"phmmer's cost is scaled from {len(sample)} queries"
    accuracy = f"Fmax from hits alone {fmax(split, ours)}; from DIAMOND's {fmax(split, theirs)}"
    return [
        Row(work, cost, "pyhmmer phmmer", scaled(plain, sample, present), "10x", estimate),
        Row("The same", cost, "DIAMOND", replace(diamond, memory=0), "Fmax within .01", accuracy),
    ]


def proteome_row() -> Row:
    queries = [each for _, each in datasets.fasta("human/swissprot_sequences.fasta.xz")]
    subjects = [each for _, each in datasets.fasta("cafa/train_sequences.fasta.xz")]
    sample = queries[::HUMAN_STEP]
    _, cost = time_call(partial(search, sample, subjects, tool="builtin"))
    work = f"Search with pip alone, {len(queries):,} human proteins against {len(subjects):,}"
    note = f"scaled from {len(sample):,} queries, since shards are independent"
    return Row(work, scaled(cost, sample, queries), note=note)


def measure() -> list[Row]:
    with empty_cache():
        search(["ACDEFGHIK"], ["ACDEFGHIK"], tool="builtin")  # Compiles, on a first run.
        return [*yeast_rows(), proteome_row()]
