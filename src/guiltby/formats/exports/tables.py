"""Whole tables: Parquet for programs, and a workbook for people."""

from pathlib import Path

import polars as pl

from guiltby.core.arrays import Mask, Sparse, values_at
from guiltby.core.errors import GuiltbyError
from guiltby.formats.exports.calls import Calls

_SHEET_ROWS = 1_048_575


def write_parquet(calls: Calls, path: Path) -> None:
    """Every call, with whether it is among its protein's most specific, or known already."""
    rows = calls.rows(calls.matrix)
    rows = rows.with_columns(
        most_specific=_among(calls.specific, rows), known=_among(calls.study.curated, rows)
    )
    rows.drop("row", "column").write_parquet(path)


def write_excel(calls: Calls, path: Path) -> None:
    """The most specific calls, the most informative first, with the reasons that a run kept."""
    from xlsxwriter import Workbook

    rows = calls.rows(calls.specific)
    if len(rows) > _SHEET_ROWS:
        raise GuiltbyError(f"{len(rows):,} rows do not fit a sheet; raise --min-probability")
    known = _among(calls.study.curated, rows)
    prior = calls.run.prior[rows["column"].to_numpy()].astype(float).round(4)
    reasons = calls.run.to_frame().select("protein", "term", "knowledge", "evidence")
    rows = rows.with_columns(prior=prior, known=known).join(reasons, ["protein", "term"], "left")
    loss = (pl.col("prior") - pl.col("probability")).round(4)
    rows = rows.sort(loss, "row", "column").drop("row", "column")
    with Workbook(path, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("predictions")
        # Left to itself, the library would take "=..." and "{=...}" for formulas.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        decimals = workbook.add_format({"num_format": "0.000"})
        for place, column in enumerate(rows):
            if column.dtype == pl.String:
                longest = max(map(len, [column.name, *column.drop_nulls().head(1000)]))
                sheet.set_column(place, place, min(longest + 3, 60))
            else:
                sheet.set_column(place, place, 13, decimals if column.dtype.is_float() else None)
        sheet.write_row(0, 0, rows.columns, workbook.add_format({"bold": True}))
        for number, row in enumerate(rows.iter_rows(), start=1):
            sheet.write_row(number, 0, row)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), rows.width - 1)


def _among(matrix: Sparse, rows: pl.DataFrame) -> Mask:
    return values_at(matrix, rows["row"].to_numpy(), rows["column"].to_numpy()) > 0
