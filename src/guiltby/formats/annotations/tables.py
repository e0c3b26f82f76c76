"""Annotations in plain tables, gene sets, FASTA headers and the output of annotation tools."""

import polars as pl

from guiltby.formats.annotations.eco import CODES, evidence_code
from guiltby.formats.annotations.statements import GO_ID, Statements, statements
from guiltby.formats.fasta import read_fasta
from guiltby.formats.files import InputFile
from guiltby.formats.layout import MISSING
from guiltby.formats.ontology import FUNCAT
from guiltby.formats.recognise import is_eggnog, is_interproscan, is_uniprot, read_gmt
from guiltby.formats.table import Table

ELECTRONIC = "IEA"
_FUNCAT_LIST = rf"^{FUNCAT}(\s*[;,|]\s*{FUNCAT})*$"


def is_from_tool(table: Table) -> bool:
    return is_eggnog(table) or is_interproscan(table) or is_uniprot(table)


def read_tool_output(table: Table, taxon: int | None) -> Statements:
    """These say nothing of evidence, and much of what they list was never reviewed."""
    file = table.file
    if is_interproscan(table):
        file.format, terms, columns = "InterProScan", [13], {"protein": 0}
    elif is_eggnog(table):
        file.format, terms = "eggNOG-mapper", table.find_all("gos?|go terms|g os")
        columns = {"protein": 0}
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


def read_plain(table: Table, taxon: int | None) -> Statements:
    """Protein and term, with a code, qualifier and date where the table has them."""
    file = table.file
    if table.width < 2:
        raise file.error("has one column, but annotations need two: protein, term")
    term = _term_column(table)
    others = [i for i in range(table.width) if i != term]
    protein = table.find(r"(protein|gene|orf|locus|uniprot|entrez|entry)( ?id)?|accession")
    protein = others[0] if protein in (None, term) else protein
    codes = rf"^(?i:{'|'.join(CODES)}|ECO:\d+)$"
    columns = {
        "code": next((i for i in others[1:] if table.share(i, codes) > 0.8), None),
        "qualifier": table.find("qualifiers?|negation|relation"),
        "date": table.find("date"),
    }
    file.note(f"proteins from {table.label(protein or 0)}, terms from {table.label(term)}")
    if sum(table.share(i, rf"^{GO_ID[4:]}$") > 0.9 for i in others) and not table.header:
        rows = table.ragged().select(
            "line", protein=pl.col("cells").list.first(), term=pl.col("cells").list.join(" ")
        )
    else:
        rows = table.read(protein=protein, term=term, **columns)
        rows = rows.with_columns(evidence_code(pl.col("code")))
    cell = pl.col("term")
    rows = rows.with_columns(term=pl.when(~cell.str.to_lowercase().is_in(MISSING)).then(cell))
    if file.unfinished_line:
        cut = cell.is_null() | cell.str.contains(r"^G(O(:\d{0,6})?)?$") & (
            table.share(term, GO_ID) > 0
        )
        rows = file.reject(rows, cut & (pl.col("line") == file.unfinished_line), "no term")
    file.count("no term", rows["term"].null_count())
    if table.share(term, GO_ID) > 0:
        listed = pl.when(cell.str.contains(GO_ID)).then(cell.str.extract_all(GO_ID))
        rows = rows.with_columns(listed.otherwise(pl.concat_list(cell))).explode("term")
    elif table.share(term, _FUNCAT_LIST) > 0.5:
        rows = rows.with_columns(cell.str.extract_all(r"[^;,|\s]+")).explode("term")
    return statements(file, rows)


def _term_column(table: Table) -> int:
    for pattern in (GO_ID, rf"^\d\d\.{FUNCAT}"):
        shares = [table.share(i, pattern) for i in range(min(table.width, 50))]
        if max(shares) > 0.2:
            return shares.index(max(shares))
    named = table.find(r"(go )?terms?( id)?|labels?|funcat|function|class|category|annotation")
    if named is None and table.width > 2 and table.share(2, r"^-?\d*[.,]\d+$") > 0.5:
        raise table.file.error("looks like a network or a table of numbers, not annotations")
    return 1 if named is None else named
