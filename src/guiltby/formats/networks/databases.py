"""Interaction databases, with one row an experiment: BioGRID's tables and PSI-MITAB."""

import polars as pl

from guiltby.core.inputs import Source
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.names import Roster, species
from guiltby.formats.networks.edges import from_rows
from guiltby.formats.parts import Context, Part
from guiltby.formats.table import Table

_NO_PROTEIN = r"(?i)^(chebi|chembl|rnacentral|pubchem|drugbank|complex portal|ddbj|intact)"
_GENETIC = r"(?i)genetic|synthetic|suppress|MI:(0208|079[4-9]|080[0-2]|2402)"
_BIOGRID = {
    "method": ("experimental system( name)?", 11),
    "kind": ("experimental system type", 12),
    **{
        name + end: (f"{heading} (interactor )?{end}", at + step * k)
        for name, heading, at, step in (
            ("", "entrez gene( id)?", 1, 1),
            ("locus", "systematic name", 5, 1),
            ("symbol", "official symbol", 7, 1),
            ("taxon", "organism( id)?", 15, 1),
            ("other", "swiss prot accessions", 23, 3),
        )
        for k, end in enumerate("ab")
    },
}


def _biogrid_columns(table: Table) -> dict[str, int | None]:
    """By heading, as people keep only some columns; without a header, where TAB3 has them."""
    return {
        name: table.find(pattern) if table.header else at
        for name, (pattern, at) in _BIOGRID.items()
    }


def is_biogrid(table: Table) -> bool:
    columns = _biogrid_columns(table)
    named = any(columns[name] is not None for name in ("a", "locusa", "symbola"))
    kind = columns["kind"]
    return named and kind is not None and table.share(kind, "^(?i:physical|genetic)$") > 0.5


def read_biogrid(table: Table, source: Source, context: Context) -> Part:
    """Its score column is on each paper's own scale, so every link has weight 1."""
    file, columns = table.file, _biogrid_columns(table)
    file.format = "BioGRID TAB3" if table.width > 24 else "BioGRID TAB2"
    if not table.header and table.width <= 26:
        columns |= {"othera": None, "otherb": None}
    rows = pl.concat(
        batch.with_columns(pl.exclude("line").replace("-", None))
        for batch in table.batches(columns)
    )
    rows = rows.with_columns(
        pl.col("kind").str.to_lowercase(),
        *(pl.coalesce(end, f"locus{end}", f"symbol{end}") for end in "ab"),
        *(
            pl.concat_str(pl.col(f"^(locus|other){end}$"), separator="|", ignore_nulls=True).alias(
                f"other{end}"
            )
            for end in "ab"
        ),
    )
    rows = file.reject(rows, ~pl.col("kind").is_in(["physical", "genetic"]), "no interaction type")
    rows = file.drop(rows, pl.col("method").str.contains("RNA"), "protein-RNA")
    return _finish(file, source, context, rows)


def is_mitab(table: Table) -> bool:
    return table.width >= 11 and table.share(9, "^taxid:") > 0.5


def read_mitab(table: Table, source: Source, context: Context) -> Part:
    """Weights are IntAct's MI scores, if every row has one."""
    file = table.file
    file.format = "PSI-MITAB"
    both = {"": 0, "other": 2, "symbol": 4, "taxon": 9, "type": 20}
    columns = {f"{name}{end}": i + k for name, i in both.items() for k, end in enumerate("ab")}
    rows = table.read(**columns, kind=11, weight=14, negative=35)
    rows = file.reject(
        rows, pl.any_horizontal(pl.col("a", "b", "kind").is_null()), "too few columns"
    )
    rows = file.drop(rows, pl.col("negative").str.to_lowercase() == "true", "shown not to interact")
    foreign = pl.col("a", "b").str.contains(_NO_PROTEIN) | pl.col("a", "b").is_in(["-"])
    typed = pl.col("typea", "typeb").str.contains(r"(?i)\(.*(nucleic|[dr]na|molecule|complex).*\)")
    rows = file.drop(rows, pl.any_horizontal(foreign, typed), "a partner that is no protein")
    listed = r"(?i)(?:uniprot[\w/-]*|refseq|ensembl\w*):[\w.-]+"
    rows = rows.with_columns(
        pl.col("a", "b").str.extract(r'^[^:|]*:"?([^|"(]+)'),
        pl.col("othera", "otherb")
        .str.extract_all(listed)
        .list.join("|")
        .str.replace_all(r"[^:|]+:", ""),
        pl.col("symbola", "symbolb").str.extract(r':"?([^:|"(]+)"?\(gene name\)'),
        pl.col("taxona", "taxonb").str.extract(r"^taxid:(\d+)"),
        kind=pl.when(pl.col("kind").str.contains(_GENETIC))
        .then(pl.lit("genetic"))
        .otherwise(pl.lit("physical")),
        weight=pl.col("weight")
        .str.extract(r"miscore:([01](?:\.[0-9]+)?)")
        .cast(pl.Float64)
        .clip(0, 1),
    )
    if rows["weight"].has_nulls() or source.meaning == "none":
        rows = rows.drop("weight")
    return _finish(file, source, context, rows)


def _finish(file: InputFile, source: Source, context: Context, rows: pl.DataFrame) -> Part:
    if source.column or source.meaning not in (None, "none"):
        raise file.error(
            f"is {file.format}, whose weights cannot be chosen with column= or meaning="
        )
    rows = file.drop(rows, pl.any_horizontal(pl.col("a", "b").is_null()), "no partner")
    taxa = {t for end in "ab" for t in rows[f"taxon{end}"].unique().drop_nulls()}
    numbers = {t: species(int(t)) for t in taxa if t.isdecimal() and len(t) < 10}
    rows = rows.with_columns(
        pl.col("taxona", "taxonb")
        .replace_strict(numbers, default=0, return_dtype=pl.Int64)
        .fill_null(0)
    )
    rows = file.drop(rows, pl.col("taxona") != pl.col("taxonb"), "partners of two species")
    if not context.species.isdisjoint(numbers.values()):
        rows = file.drop(rows, ~pl.col("taxona").is_in([0, *context.species]), "another species")
    part = from_rows(file, source, rows)
    _describe(part.roster, rows)
    return part


def _describe(roster: Roster, rows: pl.DataFrame) -> None:
    ends = [
        rows.select(id=e, symbol=f"symbol{e}", other=f"other{e}", taxon=f"taxon{e}") for e in "ab"
    ]
    for name, symbol, others, taxon in pl.concat(ends).unique().sort(pl.all()).iter_rows():
        roster.symbols[name], roster.taxa[name] = symbol or "", taxon
        roster.equivalents[name] = [each for each in (others or "").split("|") if each]
