"""Formats that can serve as more than one kind of input."""

import polars as pl

from guiltby.formats.table import Table

GO_ID = r"(?i)\bGO[:_]\d{7}\b"


def is_eggnog(table: Table) -> bool:
    return table.find("query( name)?") is not None and table.find("seed .*ortholog") is not None


def is_interproscan(table: Table) -> bool:
    return table.width >= 11 and table.share(1, "^[0-9a-fA-F]{32}$") > 0.5


def is_uniprot(table: Table) -> bool:
    known = "entry name|gene names.*|gene ontology.*|protein names|inter ?pro|pfam|cross ref.*"
    return table.find("entry") is not None and table.find(known) is not None


def is_gaf(table: Table) -> bool:
    declared = any("gaf-version" in line for line in table.preamble)
    return declared or (table.share(4, GO_ID) > 0.5 and table.share(8, "^[PFCpfc]$") > 0.5)


def is_string(table: Table) -> bool:
    return all(
        table.find_all(p) for p in ("(protein|node) 1", "(protein|node) 2", "combined score")
    )


def is_blast(table: Table) -> bool:
    counts = (table.share(i, r"^\d+$") == 1 for i in range(3, 10))
    return 12 <= table.width < 20 and not table.is_numeric(1) and all(counts)


def refuse_other_databases(table: Table) -> None:
    """These have columns of ids and of numbers, so a reader of plain tables would take them."""
    for fits, what in (
        (is_gaf, "a GAF; give it as --annotations"),
        (is_string, "STRING links; give it as --network"),
        (is_blast, "a table of sequence hits; give it as --hits"),
    ):
        if fits(table):
            raise table.file.error(f"is {what}")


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
