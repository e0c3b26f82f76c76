"""The one shape in which every annotation format is handed on."""

from dataclasses import dataclass

import polars as pl

from guiltby.core.annotations import PLAIN
from guiltby.formats.annotations.eco import CODES
from guiltby.formats.cells import is_missing
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.names import Roster

NEGATION = r"(?i)(^|[|\s])NOT($|[|\s_])"
"""In a qualifier."""
_DATE = r"^(?:19|20)[0-9]{2}[-/.]?(?:0[1-9]|1[0-2])[-/.]?[0-3][0-9]"


@dataclass(frozen=True, eq=False)
class Statements:
    file: InputFile
    rows: pl.DataFrame
    """`line`, `protein`, `term`, `code`, `negated` and `date`."""
    roster: Roster
    """Includes proteins of which the file says only that nothing is known."""


def statements(file: InputFile, rows: pl.DataFrame, code: str = PLAIN) -> Statements:
    """Complete what a reader found.

    `rows` has `line`, `protein` and `term`, and perhaps `code`, `qualifier`, `date`, `taxon`,
    `symbol`, and `synonyms` and `equivalents` joined by bars. A row without a term only
    names a protein.
    """
    optional = {"code", "qualifier", "date", "taxon", "symbol"} - set(rows.columns)
    rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in optional)
    rows = file.reject(rows, pl.col("protein").is_null(), "no protein id")
    complete = rows.drop_nulls("term").select(
        "line",
        "protein",
        term=pl.col("term").str.replace(r"^(?i)GO[:_](\d{7})$", "GO:$1"),
        code=pl.col("code").str.to_uppercase().str.head(8).fill_null(code),
        negated=pl.col("qualifier").str.contains(NEGATION).fill_null(False),
        date=pl.col("date").replace_strict(_dates(file, rows), default=0, return_dtype=pl.Int32),
    )
    if unknown := sorted(set(complete["code"].unique()) - {*CODES, PLAIN}):
        file.note(
            f"unknown evidence codes count as unreviewed: {', '.join(unknown[:5])}", aloud=True
        )
    if complete.is_empty():
        raise file.error(f"holds no annotations (read as {file.format})")
    return Statements(file, complete, _roster(rows))


def _dates(file: InputFile, rows: pl.DataFrame) -> dict[str, int]:
    """Each as YYYYMMDD. Only the year may come first, as 01/02/2020 has two readings."""
    date = pl.col("date")
    stated = rows.group_by(date).agg(pl.col("line").min()).filter(~is_missing(date))
    stated = stated.with_columns(day=date.str.extract(_DATE, 0).str.replace_all(r"\D", ""))
    if len(unread := stated.filter(pl.col("day").is_null()).sort("line")):
        text, line, _ = unread.row(0)
        file.note(
            f"rows with a date such as {text!r} (line {line}) count as undated; write YYYY-MM-DD",
            aloud=True,
        )
    return {text: int(day) for text, _, day in stated.drop_nulls().rows()}


def _roster(rows: pl.DataFrame) -> Roster:
    roster = Roster(rows["protein"].unique().sort().to_list())

    def distinct(column: str) -> pl.DataFrame:
        return rows.select("protein", column).drop_nulls().unique().sort(column, descending=True)

    roster.symbols = dict(distinct("symbol").rows())
    taxon = pl.col("taxon").str.extract(r"([0-9]{1,9})").cast(pl.Int64)
    roster.taxa = dict(distinct("taxon").with_columns(taxon).drop_nulls().rows())
    for column, names in (("synonyms", roster.synonyms), ("equivalents", roster.equivalents)):
        if column in rows.columns:
            for protein, cell in distinct(column).rows():
                names[protein] = [*names.get(protein, ()), *cell.split("|")]
    return roster
