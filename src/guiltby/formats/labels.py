"""Tables that give proteins labels (terms, domains, groups): one or several in a row."""

import polars as pl

from guiltby.formats.cells import BLANKS, is_missing
from guiltby.formats.table import Table

_ID_LIST = r"^[\w:.]*\d\d([,\s]+[\w:.]*\d\d)+$"
_FLAG = r"(?i)^([01](\.0)?|t|f|true|false|yes|no)$"


def refuse_matrix(table: Table, expected: str) -> None:
    """Its second column would pass for labels, or partners, called 0 and 1."""
    columns, names = range(1, min(table.width, 30)), set(table.cells(0))
    square = len(names.intersection(table.header)) > 0.5 * len(names) > 1
    flags = table.width > 2 and all(table.share(i, _FLAG) == 1 for i in columns)
    if table.header and (square or flags):
        raise table.file.error(f"is a matrix; give one pair a row: {expected}")


def holds_the_same_names(table: Table, protein: int, column: int) -> bool:
    """Whether the proteins recur among the labels, as they do in a network."""
    labels = set(table.cells(column))
    common = labels.intersection(table.cells(protein))
    counts = table.share(column, r"^\d{1,3}$") > 0.5
    return not counts and len(common) > max(2, 0.05 * len(labels))


def further_columns(table: Table, column: int, accession: str) -> list[int]:
    """The unheaded columns into which rows with several labels run on."""
    headed = max((i + 1 for i, heading in enumerate(table.header) if heading), default=0)
    later = range(max(column + 1, headed), table.widest())
    if table.share(column, accession) > 0.5:
        return list(later)
    lengths = {sum(map(bool, row)) for row in table.sample if row[column]}
    if not later or (len(lengths) == 1 and later.stop == table.width):
        return []
    labels, following = set(table.cells(column)), table.cells(later[0])
    if following and sum(cell in labels for cell in following) >= 0.5 * len(following):
        return list(later)
    if table.separator == " ":
        raise table.file.error(
            "has rows of unequal length, so its labels may hold spaces; separate columns with tabs"
        )
    return []


def read_labels(
    table: Table, columns: list[int], accession: str, **others: int | None
) -> pl.DataFrame:
    """`line`, `others`, and a row for each `label`; one with null where a row has none.

    A cell may list several. Where it holds ids that match `accession`, they are its labels.
    """
    rows = table.read(**others, **{f"label{i}": i for i in columns})
    first, *further = (pl.col(f"label{i}") for i in columns)
    if table.share(columns[0], accession) > 0.5:
        further = [pl.when(cell.str.contains(accession)).then(cell) for cell in further]
    cell = pl.concat_str(first, *further, separator=";", ignore_nulls=True) if further else first
    rows = rows.select("line", *others, cell=cell)
    labels = _split(rows.select("cell").unique(), accession)
    return rows.join(labels, on="cell", how="left", maintain_order="left").drop("cell")


def _split(cells: pl.DataFrame, accession: str) -> pl.DataFrame:
    cell, label = pl.col("cell"), pl.col("label")
    labels = cells.with_columns(
        label=pl.when(cell.str.contains(accession))
        .then(cell.str.to_uppercase().str.extract_all(accession))
        .when(cell.str.contains(_ID_LIST) & cell.str.contains(r"[A-Za-z.]"))
        .then(cell.str.extract_all(r"[^,\s]+"))
        .otherwise(cell.str.extract_all(r"[^;|]+"))
    ).explode("label")
    labels = labels.with_columns(label.str.replace_all(r"\s+", " ").str.strip_chars(BLANKS + "."))
    # Single letters, as in COG's classes, may differ by case alone.
    same = pl.when(label.str.len_chars() > 2).then(label.str.to_lowercase()).otherwise(label)
    return labels.filter(~is_missing(label)).with_columns(label.min().over(same)).unique()
