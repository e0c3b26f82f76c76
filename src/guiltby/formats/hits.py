"""Given alignments: BLAST's tabular format, or any table that names its columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from guiltby.core.arrays import Indices
from guiltby.core.evidence import Hits
from guiltby.core.inputs import Source
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.names import Roster, number
from guiltby.formats.parts import Context, Part
from guiltby.formats.table import Table

_VALUES = ("bits", "identity", "length", "evalue")
_HEADINGS = {
    "bits": "bit ?score|bits",
    "identity": "[pf]ident|(percent )?identity",
    "length": "(alignment |aln )?(length|len)",
    "evalue": "e ?value",
}
_STANDARD = {"bits": 11, "identity": 2, "length": 3, "evalue": 10}
_EXPECTED = "give the 12 standard columns (--outfmt 6), or a header that names bitscore"


def hit_rows(file: InputFile) -> pl.DataFrame:
    """The names of query and subject, and the values of each hit."""
    table = Table(file)
    columns = {name: table.find(pattern) for name, pattern in _HEADINGS.items()}
    if columns["bits"] is None:
        if table.width < 12:
            raise file.error(f"has {table.width} column(s); {_EXPECTED}")
        file.format, columns = "BLAST tabular", dict(_STANDARD)
    query = table.place("qseqid|qacc(ver)?|query( id)?", 0)
    subject = table.place("sseqid|sacc(ver)?|(subject|target)( id)?", 1)
    batches = table.batches({"query": query, "subject": subject, **columns})
    rows = pl.concat(table.numbers(batch, *_VALUES) for batch in batches)
    bits, identity, evalue = pl.col("bits"), pl.col("identity"), pl.col("evalue")
    whole = pl.all_horizontal(pl.all().is_not_null()) & bits.is_finite() & (bits > 0)
    rows = file.reject(rows, ~whole, "no pair or no bit score")
    # Columns can be reordered without a trace, but a strong hit never has a large E-value.
    absurd = (identity.fill_nan(0) > 100) | ((bits > 100) | (bits < 1)) & (evalue.fill_nan(0) > 1)
    rows = file.reject(
        rows, absurd | (pl.col("length").fill_nan(1) % 1 != 0), f"values out of place; {_EXPECTED}"
    )
    if (rows["identity"].fill_nan(0) > 1).any():
        rows = rows.with_columns(identity / 100)
    return rows


def read_hits(file: InputFile, source: Source, context: Context) -> Part:
    """The part builds a frame of hits, which `best_hits` combines with those of other files."""
    rows = hit_rows(file)
    ids, ends = number(rows["query"], rows["subject"])

    def build(name: str, places: Indices, size: int) -> list[pl.DataFrame]:
        placed = rows.select(*_VALUES, query=places[ends[0]], subject=places[ends[1]])
        return [file.drop(placed, pl.col("query") == pl.col("subject"), "a hit on itself")]

    return Part(Roster(ids), build)


def best_hits(frames: Sequence[pl.DataFrame], size: int) -> Hits:
    """The best row of each pair; by query, and within a query the strongest first."""
    rows = pl.concat(frames).sort(
        "query", "bits", "subject", *_VALUES[1:], descending=[False, True, False, True, True, False]
    )
    rows = rows.unique(["query", "subject"], keep="first", maintain_order=True)
    types = {"query": np.int64, "subject": np.int64, "evalue": np.float64}
    columns: dict[str, Any] = {
        name: np.array(rows[name], dtype=types.get(name, np.float32)) for name in rows.columns
    }
    return Hits((size, size), **columns)
