"""Tables for enrichment tools. Those that do not read the ontology get the ancestors too."""

from pathlib import Path

import polars as pl

from guiltby.core.errors import GuiltbyError
from guiltby.formats.exports.calls import Calls
from guiltby.formats.scores import write_rows


def write_gmt(calls: Calls, path: Path) -> None:
    """Term, its name, then its proteins."""
    sets = calls.rows(calls.implied).group_by("term", "name").agg(pl.col("protein").str.join("\t"))
    write_rows(path, [sets.sort("term")])


def write_clusterprofiler(calls: Calls, path: Path) -> None:
    """Columns 1 and 2 are `enricher`'s TERM2GENE, and 1 and 3 its TERM2NAME."""
    rows = calls.rows(calls.implied).sort("term", "protein")
    name = pl.col("name").str.replace_all('"', "'")  # R would open a quotation.
    write_rows(path, [rows.select("term", gene="protein", name=name)], opening="term\tgene\tname\n")


def write_topgo(calls: Calls, path: Path) -> None:
    """For `readMappings`."""
    write_rows(path, [_terms_by_protein(calls, ", ")])


def write_goatools(calls: Calls, path: Path) -> None:
    """Its "id2gos" form."""
    write_rows(path, [_terms_by_protein(calls, ";")])


def _terms_by_protein(calls: Calls, separator: str) -> pl.DataFrame:
    rows = calls.rows(calls.specific)
    if len(torn := rows["term"].filter(rows["term"].str.contains(separator[0], literal=True))):
        raise GuiltbyError(f"this format would split the term {torn[0]!r} in two; try gmt")
    return rows.group_by("protein", maintain_order=True).agg(pl.col("term").str.join(separator))
