"""Proteins by numbers: expression tables (plain, GEO, PCL, GCT) and features."""

import re
from typing import cast

import numpy as np
import polars as pl

from guiltby.core.arrays import Floats, Indices, indicator
from guiltby.core.evidence import ProfileKind, Profiles
from guiltby.core.inputs import Source
from guiltby.formats.embeddings import read_arrays
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.names import Roster, number
from guiltby.formats.parts import Context, Part
from guiltby.formats.table import Table

FEWEST_CONDITIONS = 3
_NOT_CONDITIONS = (
    r"gweight|gorder|name|description|chr|chromosome|start|end|strand|(gene |effective )?length|"
    r"entrez( gene)?( id)?|gene ?id"
)
_NOT_GENES = r"^(EWEIGHT|EORDER|__\w+|N_(unmapped|multimapping|noFeature|ambiguous))$"


def read_profiles(file: InputFile, source: Source, context: Context) -> Part:
    """`file.role` is "expression" or "features". Rows of one protein are averaged."""
    names, values = read_arrays(file) or _read_table(file, source, context)
    values = np.where(np.isfinite(values), values, np.nan)
    values = values[:, ~np.isnan(values).all(axis=0)]
    if values.shape[1] < (FEWEST_CONDITIONS if file.role == "expression" else 1):
        raise file.error(f"has {values.shape[1]} column(s) of numbers, too few for {file.role}")
    ids, (row,) = number(names)
    if len(ids) < len(names):
        if len(ids) < 0.5 * len(names) and values.shape[1] < FEWEST_CONDITIONS:
            raise file.error("has many rows for each protein, but needs one; is it a network?")
        file.note(f"{len(names) - len(ids):,} rows repeat an id, and were averaged with it")
    file.note(f"{values.shape[1]:,} columns of numbers")
    if file.role == "expression":
        values = _on_log_scale(file, values)

    def build(name: str, places: Indices, size: int) -> list[Profiles]:
        return [Profiles(name, _averaged(values, places[row], size), cast(ProfileKind, file.role))]

    return Part(Roster(ids, probes=file.format == "GEO series matrix"), build)


def _averaged(values: Floats, places: Indices, size: int) -> Floats:
    result = np.full((size, values.shape[1]), np.nan, dtype=np.float32)
    result[places] = values
    shared = np.flatnonzero(np.bincount(places)[places] > 1)
    proteins, slot = np.unique(places[shared], return_inverse=True)
    gather = indicator(slot, np.arange(len(shared)), (len(proteins), len(shared)))
    with np.errstate(invalid="ignore"):
        totals = gather @ np.nan_to_num(values[shared]).astype(np.float64)
        result[proteins] = totals / (gather @ ~np.isnan(values[shared]))
    return result


def _on_log_scale(file: InputFile, values: Floats) -> Floats:
    """On the raw scale, a correlation is decided by the few highest values."""
    present = values[~np.isnan(values)]
    if present.min() >= 0 and present.max() > 20 and (present == np.round(present)).all():
        file.note("taken for counts: scaled to equal column totals, then log2(1 + x)")
        totals = np.maximum(np.nansum(values, axis=0, dtype=np.float64), 1)
        return np.log2(1 + values * (np.median(totals) / totals))
    if present.max() > 50 and np.mean(present < 0) < 0.4:
        file.note("taken for TPM or raw intensities: log2(1 + x)")
        return np.log2(1 + np.maximum(values, 0))
    return values


def _open(file: InputFile) -> tuple[Table, int, int]:
    """The table; and how many of its rows, and of its columns after the first, are not data."""
    if file.first_line.startswith("!Series_"):
        file.format = "GEO series matrix"
        rows = sum(bool(line.strip()) and not line.startswith("!") for line in file.head)
        if rows < 2:
            raise file.error(
                "is a GEO series without values, as sequencing series are; "
                "use the table of counts from its supplementary files"
            )
        return Table(file, header=True), 0, 0
    if re.match(r"#1\.[23]\b", file.first_line):
        file.format = "GCT"
        sizes = [int(size) for size in re.findall(r"\b\d{1,9}\b", "".join(file.head[1:2]))]
        columns, rows = sizes[2:4] if len(sizes) >= 4 else (1, 0)
        return Table(file, header=True, skip=2), rows, columns
    table = Table(file)
    if not table.header and table.width > 3 and not re.search(r"\d", table.sample[0][0]):
        # Conditions may be numbers, such as times; they count up, as measurements seldom do.
        times = [
            float(cell) for cell in table.sample[0][1:] if re.fullmatch(r"\d+", cell, re.ASCII)
        ]
        if (
            len(times) == table.width - 1
            and times == sorted(set(times))
            and table.share(1, r"[.,]") > 0.5
        ):
            table = Table(file, header=True)
    if table.find("gweight") or table.sample[0][0] == "EWEIGHT":
        file.format = "PCL"
    return table, 0, 0


def _read_table(file: InputFile, source: Source, context: Context) -> tuple[pl.Series, Floats]:
    table, extra_rows, extra_columns = _open(file)
    described = {0, *range(min(extra_columns + 1, table.width)), *table.find_all(_NOT_CONDITIONS)}
    table.sample = table.sample[extra_rows:50]
    data = [i for i in range(table.width) if i not in described and table.is_numeric(i)]
    if not data:
        raise file.error(f"has no columns of numbers, which {file.role} needs")
    labels = [i for i in range(min(table.width, 10)) if i not in data]
    labels = [
        i
        for i in labels
        if not i or not table.is_numeric(i) or i in table.find_all("entrez.*|gene ?id")
    ]
    column = table.named(source.column) if source.column else context.best_column(table, labels)
    if column:
        file.note(f"proteins from {table.label(column)}")
    names = [str(i) for i in data if i != column]
    rows = table.read(id=column, **{name: int(name) for name in names})[extra_rows:]
    rows = rows.filter(~pl.col("id").str.contains(_NOT_GENES).fill_null(False))
    file.rows = len(rows)
    rows = table.numbers(file.drop(rows, pl.col("id").is_null(), "no id"), *names)
    rows = file.reject(
        rows, pl.any_horizontal(pl.col(names).is_null()), "text in place of a number"
    )
    return rows["id"], rows.select(names).cast(pl.Float32).to_numpy(order="c")
