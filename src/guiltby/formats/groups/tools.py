"""Groups as databases and annotation tools list them. Readers give `protein` and `group`."""

import re

import polars as pl

from guiltby.core.inputs import Source
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.names import UNIPROT
from guiltby.formats.table import Table

DOMAIN_EVALUE = 1e-3
"""HMMER reports domains up to an E-value of 10, most of which are noise."""
_NOT_FAMILIES = r"(?i)^(MobiDB|Coils|SignalP|Phobius|TMHMM|DeepTMHMM)"
_DOMAIN_ROW = re.compile(
    # Target and query, each with accession and length; scores; six positions; accuracy.
    r"\s*(\S+\s+\S+\s+\d+\s+){2}([-\d.eE+]+\s+){9}(\d+\s+){6}[01](\.\d+)?(\s|$)"
)
_COLUMNS = {
    # By kind of evidence: the headings that hold it in UniProt's and eggNOG-mapper's tables.
    "domains": r"(cross reference )?(inter ?pro|pfams?|pfa ms)",
    "complexes": r"(cross reference )?complex ?portal",
    "orthologs": r"(cross reference )?(egg ?nog( o ?gs)?|ortho ?db)",
    "localization": r"subcellular location.*",
}


def is_domtblout(file: InputFile) -> bool:
    return any(map(_DOMAIN_ROW.match, file.head[:50]))


def read_domtblout(file: InputFile) -> pl.DataFrame:
    """hmmscan puts the domain first, and hmmsearch the protein; the footer says which ran."""
    lines = pl.Series("text", file.text().split("\n")).to_frame().with_row_index("line", 1)
    program = lines["text"].str.extract(r"^# Program:\s+(\w+)").drop_nulls()
    rows = lines.filter(pl.col("text").str.contains(r"^\s*[^#\s]"))
    file.rows = len(rows)
    field = pl.col("text").str.extract_all(r"\S+")
    rows = rows.select(
        "line", **{f"f{i}": field.list.get(i, null_on_oob=True) for i in (0, 1, 3, 4, 12, 21)}
    )
    rows = rows.with_columns(pl.col("f12").cast(pl.Float64, strict=False))
    rows = file.reject(rows, pl.any_horizontal(pl.all().is_null()), "too few fields")
    first, second = ((rows[column] != "-").sum() for column in ("f1", "f4"))
    if program.is_empty() and first == second:
        raise file.error("lacks the footer that says whether hmmscan or hmmsearch wrote it")
    scanned = first > second if program.is_empty() else program[0] == "hmmscan"
    file.format = f"{'hmmscan' if scanned else 'hmmsearch'} domtblout"
    protein, name, accession = ("f3", "f0", "f1") if scanned else ("f0", "f3", "f4")
    rows = file.drop(rows, pl.col("f12") > DOMAIN_EVALUE, f"domain E-value over {DOMAIN_EVALUE}")
    family = pl.col(accession).replace("-", None).str.replace(r"\.\d+$", "")
    return rows.select(protein=protein, group=pl.coalesce(family, name))


def read_interproscan(table: Table, source: Source) -> pl.DataFrame:
    """A match counts as its InterPro entry where it has one, so databases that agree count once."""
    file = table.file
    file.format = "InterProScan"
    entry = table.named(source.column) if source.column else 11
    rows = table.read(protein=0, analysis=3, signature=4, entry=entry)
    rows = file.reject(
        rows, pl.any_horizontal(pl.col("protein", "signature").is_null()), "too few columns"
    )
    rows = file.drop(
        rows, pl.col("analysis").str.contains(_NOT_FAMILIES), "a feature, not a family"
    )
    return rows.with_columns(group=pl.coalesce(pl.col("entry").replace("-", None), "signature"))


def read_listed(table: Table, source: Source, protein: int) -> pl.DataFrame:
    """Tables with a row a protein, whose cells list its groups."""
    role = table.file.role
    columns = [table.named(source.column)] if source.column else table.find_all(_COLUMNS[role])
    if not columns:
        raise table.file.error(f"has no column of {role}; name one with column=")
    table.file.note(f"{role} from {', '.join(map(table.label, columns))}")
    rows = table.read(protein=protein, **{f"group{i}": i for i in columns})
    cell = pl.concat_str(pl.col(r"^group\d+$"), separator=";", ignore_nulls=True)
    if role == "localization":
        cell = cell.str.replace_all(r"Note=.*|\{[^}]*\}|\[[^\]]*\]:|SUBCELLULAR LOCATION:", "")
        cell = cell.str.replace_all(".", ";", literal=True)
    rows = rows.select("protein", group=cell.str.extract_all(r"[^;,]+")).explode("group")
    return rows.with_columns(pl.col("group").str.strip_chars())


def is_complex_portal(table: Table) -> bool:
    group, listed = table.place("complex ac", 0), table.place("identifiers and .*", 4)
    return table.share(group, r"^CPX-\d+$") > 0.5 and table.share(listed, r"\(\d+\)") > 0.5


def read_complex_portal(table: Table) -> pl.DataFrame:
    """The last column has nested complexes expanded; old releases lack it."""
    table.file.format = "Complex Portal"
    rows = table.read(
        group=table.place("complex ac", 0),
        listed=table.place("identifiers and .*", 4),
        expanded=table.find("expanded participant list") if table.header else 18,
    )
    members = pl.coalesce(pl.col("expanded").replace("-", None), "listed")
    proteins = members.str.extract_all(rf"\b{UNIPROT}(-\d+|-PRO_\d+)?\b")
    return rows.select("group", protein=proteins).explode("protein")


def is_orthofinder(table: Table) -> bool:
    """A plain table may open with the same heading, but repeats its groups."""
    first = (table.header or table.sample[0])[0].lower()
    headed = first in ("orthogroup", "hog") and table.find("protein|gene") is None
    distinct = len(set(table.cells(0))) == len(table.cells(0))
    return table.width > 2 and distinct and (headed or table.share(0, r"^OG\d{7}$") > 0.9)


def read_orthofinder(table: Table) -> pl.DataFrame:
    """One column a species. Also gives `species`."""
    table.file.format = "OrthoFinder"
    if not table.header and table.share(0, r"^OG\d{7}$") < 1:
        table = Table(table.file, header=True)
    skipped = table.find_all("og|gene tree parent clade")
    columns = [i for i in range(1, table.width) if i not in skipped]
    rows = table.read(group=0, **{str(i): i for i in columns}).drop("line")
    rows = rows.unpivot(index="group", variable_name="species", value_name="protein")
    return rows.with_columns(pl.col("protein").str.extract_all(r"[^,\s]+")).explode("protein")
