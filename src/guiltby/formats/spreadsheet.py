"""Tables that people open in a spreadsheet."""

from pathlib import Path

import polars as pl


def write_for_people(table: pl.DataFrame, path: Path) -> None:
    """Tab-separated. Text that would be taken for a formula gets an apostrophe in front."""
    guarded = pl.col(pl.String).str.replace(r"^(\s*[=+\-@])", "'$1").replace("", None)
    table.with_columns(guarded).write_csv(path, separator="\t", float_scientific=False)
