"""Predictions as the GO Consortium and CAFA take them."""

from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from guiltby import __version__
from guiltby.core.arrays import Sparse, blocks, kept, mask_of, row_of_each_entry
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify
from guiltby.formats.exports.calls import Calls
from guiltby.formats.identifiers.names import UNIPROT
from guiltby.formats.scores import write_rows

_RELATIONS = {"P": "involved_in", "F": "enables", "C": "located_in"}
_COMPLEX = "GO:0032991"
_UNIDENTIFIED_ORGANISM = 32644
_CAFA_TERMS = 1500


def write_gaf(calls: Calls, path: Path) -> None:
    """GAF 2.2: the most specific calls, as electronic annotations (IEA)."""
    ontology, today = calls.study.ontology, datetime.now(UTC)
    rows = calls.rows(calls.specific)
    if not rows["aspect"].is_in(list(_RELATIONS)).all():
        raise GuiltbyError("a GAF holds GO terms, but this run was not made with GO; try gmt")
    relation = pl.col("aspect").replace(_RELATIONS)
    if _COMPLEX in ontology.index:
        complexes = ontology.ancestors[:, [ontology.index[_COMPLEX]]].nonzero()[0].tolist()
        in_complex = pl.col("column").is_in(complexes)
        relation = pl.when(in_complex).then(pl.lit("part_of")).otherwise(relation)
    accession, empty = pl.col("protein").str.contains(f"^{UNIPROT}$"), pl.lit(None, pl.String)
    gaf = rows.with_columns(taxon=_taxa(calls, rows)).select(
        database=pl.when(accession).then(pl.lit("UniProtKB")).otherwise(pl.lit("local")),
        protein="protein",
        symbol="symbol",
        relation=relation,
        term="term",
        reference=pl.lit(f"guiltby:{__version__}"),
        code=pl.lit("IEA"),
        with_from=empty,
        aspect="aspect",
        description=empty,
        synonyms=empty,
        kind=pl.lit("protein"),
        taxon=pl.format("taxon:{}", "taxon"),
        date=pl.lit(f"{today:%Y%m%d}"),
        assigned_by=pl.lit("guiltby"),
        extension=empty,
        isoform=empty,
    )
    opening = f"!gaf-version: 2.2\n!generated-by: guiltby\n!date-generated: {today:%Y-%m-%d}\n"
    write_rows(path, [gaf], opening=opening)


def _taxa(calls: Calls, rows: pl.DataFrame) -> np.ndarray:
    """A protein without a taxon of its own gets the other targets', if there is only one."""
    taxa = calls.study.evidence.taxa
    if calls.taxon or taxa is None:
        taxa = np.full(len(calls.study), calls.taxon or 0)
    among_targets, own = taxa[calls.run.targets], taxa[rows["row"].to_numpy()]
    given = np.unique(among_targets[among_targets > 0])
    if len(given) != 1 and not own.all():
        notify("some proteins have no taxon, and are written as unidentified; --taxon gives one")
    return np.where(own > 0, own, given[0] if len(given) == 1 else _UNIDENTIFIED_ORGANISM)


def write_cafa(calls: Calls, path: Path) -> None:
    """A classic submission: two decimals, and each target's best 1,500 terms."""
    owner = row_of_each_entry(calls.matrix)
    parts = (
        _submitted(calls, kept(calls.matrix, mask_of(some, len(calls.study))[owner]))
        for some in blocks(calls.proteins, _CAFA_TERMS, 2_000_000)
    )
    frames = chain(parts, [pl.DataFrame({"last line": ["END"]})])
    write_rows(path, frames, opening="AUTHOR guiltby\nMODEL 1\n")


def _submitted(calls: Calls, matrix: Sparse) -> pl.DataFrame:
    rows = calls.rows(matrix)
    rows = rows.with_columns(depth=calls.study.ontology.depth[rows["column"].to_numpy()])
    rows = rows.sort("row", -pl.col("probability"), "depth", "column")
    rows = rows.filter(pl.int_range(pl.len()).over("row") < _CAFA_TERMS)
    hundredths = (pl.col("probability") * 100).round().cast(pl.Int32)
    score = pl.format("{}.{}", hundredths // 100, (hundredths % 100).cast(pl.String).str.zfill(2))
    return rows.select("protein", "term", score=score)
