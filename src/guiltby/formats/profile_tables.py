"""Tables of proteins by numbers: plain either way round, GEO series matrices, PCL and GCT."""

import re

import numpy as np
import polars as pl

from guiltby.core.arrays import Floats
from guiltby.core.inputs import Source
from guiltby.formats.cells import MEASUREMENT, MISSING
from guiltby.formats.files import InputFile
from guiltby.formats.parts import Context
from guiltby.formats.recognise import refuse_other_databases
from guiltby.formats.table import Table

_IDS = r"(entrez|ncbi)( ?gene)?( ?id)?|(gene|protein|transcript|tax) ?(id)?|id"
_NOT_CONDITIONS = (
    r"gweight|gorder|name|description|chr|chromosome|start|end|strand|(gene |effective )?length|"
    r"base ?mean|ave ?expr|lfc ?se|stat|(adj )?[pq] ?val(ue)?|padj|fdr"
)
_NOT_GENES = (
    r"^(EWEIGHT|EORDER|Total|TOTAL|Sum|Mean|Average|"
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous))$"
)


def read_table(file: InputFile, source: Source, context: Context) -> tuple[pl.Series, Floats]:
    """Names, and a row of numbers for each."""
    table, extra_rows, extra_columns = _open(file)
    refuse_other_databases(table)
    table.sample = table.sample[extra_rows:50]
    if not source.column and _is_transposed(table, context):
        return _read_transposed(table)
    described = {*range(1, extra_columns + 1), *table.find_all(_IDS)}
    if table.share(0, MEASUREMENT) < 0.5:
        described.add(0)
    ids = [i for i in range(table.width) if i in described or _holds_text(table, i)]
    if not ids:
        raise file.error("has no column of protein ids")
    column = table.named(source.column) if source.column else context.best_column(table, ids[:10])
    if column:
        file.note(f"proteins from {table.label(column)}")
    unused = {column, *ids, *table.find_all(_NOT_CONDITIONS if file.role == "expression" else "$^")}
    data = {str(i): i for i in range(table.width) if i not in unused}
    if not any(map(table.is_numeric, data.values())):
        raise file.error(f"has no columns of numbers, which {file.role} needs")

    if table.separator == "," and table.header[-2:] == ["", ""]:
        raise file.error("has rows longer than its header; are decimal commas left unquoted?")
    columns = {"id": column, "last": table.width - 1, **data}
    batches = (table.numbers(batch, *data) for batch in table.batches(columns))
    rows = pl.concat(batch.cast({pl.Float64: pl.Float32}) for batch in batches)[extra_rows:]
    rows = rows.filter(~pl.col("id").str.contains(_NOT_GENES).fill_null(False))
    file.rows = len(rows)
    if table.separator == " ":
        rows = file.reject(rows, pl.col("last").is_null(), "a value left out (write NA)")
    # A column of remarks may be empty in the first rows.
    texts = rows.select(pl.col(*data).null_count() > pl.col(*data).is_not_nan().sum()).row(0)
    names = [name for name, is_text in zip(data, texts, strict=True) if not is_text]
    rows = file.drop(rows, pl.col("id").is_null(), "no id")
    rows = file.reject(rows, pl.any_horizontal(pl.col(names).is_null()), "text for a number")
    # Proteomics lists a group of proteins with the leading one first.
    leading = rows["id"].str.replace(r"(.);.*", "$1")
    return leading, rows.select(names).to_numpy(order="c")


def _holds_text(table: Table, column: int) -> bool:
    filled = any(cell.lower() not in MISSING for cell in table.cells(column))
    return filled and not table.is_numeric(column)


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
    if not table.header and _starts_with_times(table):
        table = Table(file, header=True)
    if table.find("gweight") or table.sample[0][0] == "EWEIGHT":
        file.format = "PCL"
    return table, 0, 0


def _starts_with_times(table: Table) -> bool:
    """Conditions may be numbers. They count up, as measurements seldom do."""
    name, *cells = table.sample[0]
    times = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,9}", cell)]
    rising = len(times) == len(cells) > 2 and times == sorted(set(times))
    return rising and not re.search(r"\d", name) and table.share(1, r"[.,]") > 0.5


def _is_transposed(table: Table, context: Context) -> bool:
    across = (table.header or table.sample[0])[1:]
    across = across[:: len(across) // 300 + 1]
    if len(across) < 20 or not (table.header or table.share(1, MEASUREMENT) > 0.5):
        return False
    down = set(table.cells(0))
    known = context.recognise(set(across)) / len(across)
    return known > 0.1 and known > 5 * context.recognise(down) / max(len(down), 1)


def _read_transposed(table: Table) -> tuple[pl.Series, Floats]:
    file, rows = table.file, table.ragged()
    file.note("proteins are in the columns, so the table was turned")
    names, rows = (table.header, rows) if table.header else (rows["cells"][0].to_list(), rows[1:])
    at = pl.int_ranges(1, len(names))
    cells = rows.select("line", value=pl.col("cells").list.gather(at, null_on_oob=True))
    values = table.numbers(
        cells.explode("value").with_columns(pl.col("value").replace("", None)), "value"
    )
    bad = pl.col("value").is_null().any().over("line")
    values = file.reject(values, bad, "text for a number")
    matrix = values["value"].to_numpy().astype(np.float32).reshape(-1, len(names) - 1).T
    named = pl.Series(names[1:], dtype=pl.String)
    return named.filter(named != ""), matrix[(named != "").to_numpy()]
