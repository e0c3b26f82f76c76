"""Annotations in gene sets, FASTA headers and the output of annotation tools."""

import polars as pl

from guiltby.formats.annotations.statements import Statements, statements
from guiltby.formats.fasta import read_fasta
from guiltby.formats.files import InputFile
from guiltby.formats.ontology import FUNCAT
from guiltby.formats.recognise import GO_ID, is_eggnog, is_interproscan, is_uniprot, read_gmt
from guiltby.formats.table import Table

ELECTRONIC = "IEA"


def is_from_tool(table: Table) -> bool:
    return is_eggnog(table) or is_interproscan(table) or is_uniprot(table)


def read_tool_output(table: Table, taxon: int | None) -> Statements:
    """These say nothing of evidence, and much of what they list was never reviewed."""
    file = table.file
    if is_interproscan(table):
        file.format, terms, columns = "InterProScan", [13], {"protein": 0}
    elif is_eggnog(table):
        file.format, terms = "eggNOG-mapper", table.find_all("gos?|go terms|g os")
        columns = {"protein": table.place("query( name)?", 0)}
    else:
        file.format, terms = "UniProt table", table.find_all("gene ontology.*")
        found = {
            "protein": table.find("entry"),
            "equivalents": table.find("entry name"),
            "synonyms": table.find("gene names", "gene names .*"),
            "symbol": table.find("gene names primary", "gene names"),
            "taxon": table.find("organism id"),
        }
        columns = {name: i for name, i in found.items() if i is not None}
    if not terms:
        raise file.error(f"has no column of GO terms (read as {file.format})")
    rows = table.read(**columns, **{f"term{i}": i for i in terms})
    if "synonyms" in columns:
        rows = rows.with_columns(pl.col("synonyms").str.replace_all(r"[;\s]+", "|"))
    if "symbol" in columns:
        rows = rows.with_columns(pl.col("symbol").str.extract(r"^([^;\s]+)"))
    cell = pl.concat_str(pl.col(r"^term\d+$"), separator=" ", ignore_nulls=True)
    rows = rows.with_columns(term=cell.str.extract_all(GO_ID).list.unique())
    return statements(file, rows.explode("term", empty_as_null=True), ELECTRONIC)


def read_gene_sets(table: Table, taxon: int | None) -> Statements:
    rows = read_gmt(table)
    go_id = pl.coalesce(pl.col(each).str.extract(GO_ID, 0) for each in ("group", "description"))
    return statements(table.file, rows.with_columns(term=pl.coalesce(go_id, "group")))


def read_funcat_headers(file: InputFile) -> Statements:
    """MIPS wrote each protein's categories after its id: `>YBL014c 11.02.01;11.02.03`."""
    fasta = read_fasta(file)
    file.format = "FunCat in FASTA headers"
    labels = pl.Series(list(fasta.headers)).str.extract(rf"^\S+\s+({FUNCAT}(;{FUNCAT})*)(\s|$)")
    if labels.null_count() > len(labels) / 2:
        raise file.error("is a FASTA file without FunCat numbers in its headers, not annotations")
    rows = pl.DataFrame({"protein": list(fasta.ids), "term": labels.str.split(";")})
    return statements(file, rows.with_row_index("line", 1).explode("term"))
