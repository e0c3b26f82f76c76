"""Reading: GO with a GAF beside goatools, and a STRING file of 14 million rows beside polars."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from xopen import xopen

from benchmarks import data_folder
from benchmarks.timing import Row, time_command
from guiltby.protocols.cost import Cost

PROTEINS, PAIRS = 19_700, 7_000_000
CHANNELS = {
    # Roughly the share of human pairs that each channel supports.
    **{"neighborhood": 0.05, "fusion": 0.003, "cooccurence": 0.02, "coexpression": 0.55},
    **{"experimental": 0.45, "database": 0.06, "textmining": 0.85},
}

OUR_GAF = """
from guiltby.formats.annotations import read_annotations
from guiltby.formats.ontology import read_ontology
def work():
    return read_annotations("goa.gaf", read_ontology("go.obo"), as_is=True).positives().nnz
"""
THEIR_GAF = """
from functools import cache
from goatools.anno.gaf_reader import GafReader
from goatools.obo_parser import GODag
def work():
    dag = GODag("go.obo", optional_attrs={"relationship"}, prt=None)
    @cache
    def above(term):
        links = [*dag[term].parents, *dag[term].relationship.get("part_of", ())]
        kept = [each.id for each in links if each.namespace == dag[term].namespace]
        return frozenset({dag[term].id}).union(*map(above, kept))
    direct = GafReader("goa.gaf", prt=None).get_id2gos_nss()
    return sum(len(set().union(*(above(t) for t in ts if t in dag))) for ts in direct.values())
"""
OUR_STRING = """
from guiltby import read_study
def work():
    options = {"annotations": "labels.tsv", "network": "links.txt", "ids": "ids.tsv"}
    return read_study(**options).files[1].rows
"""
THEIR_STRING = """
import polars
def work():
    return len(polars.read_csv("links.txt", separator=" "))
"""
_TIMED = """
import time
wall, cpu = time.perf_counter(), time.process_time()
result = work()
print("\\n", result, time.perf_counter() - wall, time.process_time() - cpu)
"""


def _compare(work: str, peer: str, target: str, programs: list[str], folder: Path) -> list[Row]:
    """Each in a process of its own: as a whole, and the call alone, without the imports."""
    # The first use after an install compiles a reader; it also brings the files into memory.
    time_command([sys.executable, "-c", programs[0] + _TIMED], cwd=folder)
    results, wholes, calls = [], [], []
    for program in programs:
        printed, whole = time_command([sys.executable, "-c", program + _TIMED], cwd=folder)
        result, wall, cpu = printed.split()[-3:]
        results.append(int(result))
        wholes.append(whole)
        calls.append(Cost(float(wall), float(cpu), 0))
    note = "counts: {:,} and {:,}".format(*results)
    return [
        Row(f"{work}, whole process", wholes[0], peer, wholes[1], target, note),
        Row(f"{work}, the call", calls[0], peer, calls[1], target),
    ]


def go_and_gaf(folder: Path) -> list[Row]:
    """The counts are of propagated pairs. goatools does not follow `replaced_by`."""
    sources = {"go.obo": "go/go-2019-01-27.obo.gz", "goa.gaf": "human/goa_human_2019-01.gaf.gz"}
    for name, source in sources.items():
        with xopen(data_folder() / source, "rb") as packed, (folder / name).open("wb") as plain:
            shutil.copyfileobj(packed, plain)
    work = "Reading GO and the human GAF, propagating"
    return _compare(work, "goatools", "5x", [OUR_GAF, THEIR_GAF], folder)


def write_string(folder: Path) -> None:
    """Simulated in the layout of `protein.links.detailed`: sorted, each pair both ways."""
    rng = np.random.default_rng(0)
    first, second = rng.integers(PROTEINS, size=(2, PAIRS), dtype=np.int32)
    scores = {
        name: rng.integers(42, 400, PAIRS, dtype=np.int16) * (rng.random(PAIRS) < share)
        for name, share in CHANNELS.items()
    }
    pairs = pl.DataFrame({"protein1": first, "protein2": second, **scores})
    pairs = pairs.with_columns(combined_score=pl.max_horizontal(*CHANNELS).clip(150))
    back = pairs.with_columns(protein1="protein2", protein2="protein1")
    names = pl.Series([f"9606.ENSP{13 * i:011}" for i in range(PROTEINS)])
    links = pl.concat([pairs, back]).sort("protein1")
    links = links.with_columns(names.gather(links[end]).alias(end) for end in links.columns[:2])
    links.write_csv(folder / "links.txt", separator=" ")
    ids = pl.DataFrame({"uniprot": [f"P{i:05}" for i in range(PROTEINS)], "string": names})
    ids.write_csv(folder / "ids.tsv", separator="\t")
    ids.select(protein="uniprot", term=pl.lit("growth")).write_csv(folder / "labels.tsv")


def string(folder: Path) -> list[Row]:
    """Ours also combines the channels, joins the ids to accessions and builds the matrix."""
    write_string(folder)
    work = f"A STRING file of {2 * PAIRS / 1e6:.0f} million rows, identifiers matched"
    return _compare(work, "polars", "0.5x", [OUR_STRING, THEIR_STRING], folder)


def measure() -> list[Row]:
    with TemporaryDirectory() as scratch:
        return [*go_and_gaf(Path(scratch)), *string(Path(scratch))]
