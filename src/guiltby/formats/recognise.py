"""Formats that can serve as more than one kind of input."""

import polars as pl

from guiltby.formats.table import Table


def is_eggnog(table: Table) -> bool:
    return table.find("query( name)?") == 0 and table.find("seed .*ortholog") is not None


def is_interproscan(table: Table) -> bool:
    return table.width >= 11 and table.share(1, "^[0-9a-fA-F]{32}$") > 0.5


def is_uniprot(table: Table) -> bool:
    known = "entry name|gene names.*|gene ontology.*|protein names|inter ?pro|pfam|cross ref.*"
    return table.find("entry") is not None and table.find(known) is not None


def is_gmt(table: Table) -> bool:
    """Rows of a set's name, a description, then any number of members."""
    if ".gmt" in table.file.path.name.lower():
        return True
    if table.header or table.width < 3:
        return False
    lengths = {sum(map(bool, row[2:])) for row in table.sample}
    described = all(row[1].lower() in ("", "na") or "://" in row[1] for row in table.sample)
    named_by_term = table.share(0, r"GO:\d{7}") + table.share(1, r"GO:\d{7}.* .*") > 0.9
    unique = len(set(table.cells(0))) == len(table.sample)
    return unique and (described or (named_by_term and len(lengths) > 2))


def read_gmt(table: Table) -> pl.DataFrame:
    """`line`, `group`, `description` and `protein`."""
    table.file.format = "GMT"
    cells = pl.col("cells")
    rows = Table(table.file, header=False).ragged()
    rows = rows.select(
        "line",
        group=cells.list.first(),
        description=cells.list.get(1, null_on_oob=True),
        protein=cells.list.slice(2),
    )
    return rows.explode("protein", empty_as_null=False).filter(pl.col("protein") != "")
