"""Annotations with evidence codes, as the GO Consortium and NCBI publish them."""

import polars as pl

from guiltby.formats.annotations.eco import evidence_code
from guiltby.formats.annotations.statements import Statements, statements
from guiltby.formats.identifiers.names import species
from guiltby.formats.recognise import GO_ID
from guiltby.formats.table import Table

_NO_PROTEIN = r"(?i)complex|^([^m]|m[^r]).*rna|^rna"


def read_gaf(table: Table, taxon: int | None) -> Statements:
    file = table.file
    file.format = "GAF"
    rows = table.read(
        protein=1, symbol=2, qualifier=3, term=4, code=6, synonyms=10, type=11, taxon=12, date=13
    )
    rows = _well_formed(table, rows)
    rows = file.drop(rows, pl.col("type").str.contains(_NO_PROTEIN), "about a complex or an RNA")
    return statements(file, rows)


def is_gpad(table: Table) -> bool:
    return table.share(3, GO_ID) > 0.5 and table.share(5, r"^(?i:ECO):\d+$") > 0.5


def read_gpad(table: Table, taxon: int | None) -> Statements:
    if table.share(0, ":") > 0.5:
        table.file.format = "GPAD 2"
        rows = table.read(protein=0, qualifier=1, term=3, code=5, date=8)
        rows = rows.with_columns(pl.col("protein").str.replace("^[^:]*:", ""))
    else:
        table.file.format = "GPAD 1"
        rows = table.read(protein=1, qualifier=2, term=3, code=5, date=8)
    rows = _well_formed(table, rows)
    return statements(table.file, rows.with_columns(evidence_code(pl.col("code"))))


def is_gene2go(table: Table) -> bool:
    numbered = table.is_numeric(0) and table.is_numeric(1)
    return numbered and table.share(2, GO_ID) > 0.5 and table.share(3, "^[A-Za-z]{2,3}$") > 0.5


def read_gene2go(table: Table, taxon: int | None) -> Statements:
    """NCBI puts all species in one file, so it is filtered as it is read."""
    file, kept = table.file, []
    file.format = "gene2go"
    columns = {"taxon": 0, "protein": 1, "term": 2, "code": 3, "qualifier": 4}
    seen: set[str] = set()
    for rows in table.batches(columns):
        seen |= set(rows["taxon"].unique().str.extract("^([0-9]{1,9})$").drop_nulls())
        if taxon:
            others = [each for each in seen if species(int(each)) != species(taxon)]
            rows = file.drop(rows, pl.col("taxon").is_in(others), "another species")
        elif len(seen) > 1:
            raise file.error("holds several species; choose one with --taxon")
        kept.append(rows)
    rows = pl.concat(kept)
    if rows.is_empty():
        raise file.error(f"has no rows for taxon {taxon}")
    return statements(file, _well_formed(table, rows))


def _well_formed(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    rows = table.file.reject(rows, ~pl.col("term").str.contains(r"^\w+[:_]\d+$"), "no term id")
    return table.file.reject(rows, pl.col("code").is_null(), "no evidence code")
