"""Files of identifiers: which names stand together in a row."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl

from guiltby.formats.cells import MEASUREMENT, MISSING
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.names import stem
from guiltby.formats.recognise import refuse_other_databases
from guiltby.formats.table import Table

_ALIASES = r".*\b(alias|aliases|synonyms?|previous|prev|secondary)\b.*"
_SYMBOLS = r"(.* )?symbol|(gene|preferred|standard) name"
_NO_NAMES = (
    r".*\b(type|biotype|qualifier|status|reviewed|length|size|mass|start|end|stop|strand|chr|"
    r"chromosome|tax|taxon|taxid|organism|species|date|description|annotation|score|ontology|go|"
    r"pfam|interpro|inter pro|family|families|keywords|pubmed|pub med|pdb|ec|location)\b.*"
)
# STRING's and UniProt's long tables name a source for each alias. These sources hold no names.
_NO_SOURCES = (
    r"(?i)PDB|_EC\b|_DE_|description|product|MEROPS|ChEMBL|Reactome|paralog|UniRef|taxid|"
    r"protein_id|UniParc|HPA|CRC64|eggNOG|OrthoDB|GeneTree|HOGENOM|TreeFam|DrugBank|MIM|^OMA$|^KO$|EMBL$|^GI$"
)
_WEAK_SOURCES = r"(?i)synonym|alias|prev"
_SYMBOL_SOURCES = r"(?i)^(UniProt_GN_Name|Gene_Name|SGD_NAME|Ensembl_HGNC_symbol)$"


class Entry(NamedTuple):
    row: int
    name: str
    column: str
    weak: bool
    """A synonym, which yields to a proper name."""


@dataclass(frozen=True, eq=False)
class IdMap:
    file: InputFile
    names: pl.DataFrame
    """The fields of `Entry`."""
    symbol_column: str | None = None

    @cached_property
    def rows(self) -> dict[int, list[Entry]]:
        rows = defaultdict(list)
        for row, name, column, weak in self.names.iter_rows():
            rows[row].append(Entry(row, stem(name), column, weak))
        return rows

    @cached_property
    def index(self) -> dict[str, list[Entry]]:
        """By upper-case name."""
        index = defaultdict(list)
        for entries in self.rows.values():
            for entry in entries:
                index[entry.name.upper()].append(entry)
        return index

    def column_for(self, numbers: list[str]) -> str | None:
        """A bare number means nothing outside its column: the one with most of `numbers`."""
        counts = self.names.filter(pl.col("name").is_in(numbers))["column"].value_counts()
        if counts.is_empty():
            return None
        column = counts.sort("count", "column")["column"][-1]
        listed = self.names.filter(pl.col("column") == column)["name"]
        # Nodes numbered from 1 would otherwise be taken for the genes with those Entrez ids.
        return None if _count_up(numbers) and not _count_up(listed) else column

    def only_column_of_numbers(self) -> str | None:
        columns = self.names.filter(pl.col("name").str.contains(r"^\d+$"))["column"].unique()
        return columns[0] if len(columns) == 1 else None


def _count_up(names: Iterable[str]) -> bool:
    """Whether these are the numbers of rows, with hardly a gap."""
    numbers = {int(name) for name in names if name.isdecimal() and len(name) < 10}
    return len(numbers) > 20 and len(numbers) > 0.9 * max(numbers)


def read_id_map(file: InputFile) -> IdMap:
    table = Table(file)
    refuse_other_databases(table)
    if table.width < 2:
        raise file.error("has one column, but an id table needs two or more names in a row")
    sourced = table.find("source") == 2 and table.find("alias") == 1
    if sourced or (table.width == 3 and "UniProtKB-ID" in table.cells(1)):
        return _read_long(table, name=1 if sourced else 2, source=2 if sourced else 1)
    columns = [i for i in range(table.width) if not _heading_is(table, i, _NO_NAMES)]
    rows = table.read(**{str(i): i for i in columns})
    found = {i: _names_in(table, rows, i) for i in columns}
    kept = {i: names for i, names in found.items() if names is not None}
    if len(kept) < 2:
        raise file.error("has fewer than two columns of names, so it joins nothing")
    if unused := [table.label(i) for i in range(table.width) if i not in kept]:
        file.note(f"no names, so not used: {', '.join(unused)}")
    return IdMap(file, pl.concat(kept.values()), str(table.find(_SYMBOLS)))


def _heading_is(table: Table, column: int, pattern: str) -> bool:
    return column in table.find_all(pattern)


def _names_in(table: Table, rows: pl.DataFrame, column: int) -> pl.DataFrame | None:
    """The names of a column, unless it holds prose, measurements or a few categories."""
    name = pl.col("name")
    cells = rows.select(row="line", name=str(column)).drop_nulls()
    cells = cells.filter(~name.is_in(["-", "NA", "N/A", "#N/A"]), ~name.is_in(MISSING))
    if cells.is_empty() or cells["name"].n_unique() < min(len(cells), 5 + len(cells) / 20) / 2:
        return None
    if table.share(column, MEASUREMENT + r"|^\d{4}-\d\d-\d\d$|GO:\d{7}|^(PF|IPR)\d{5}") > 0.5:
        return None
    weak = _heading_is(table, column, _ALIASES)
    spaced = table.share(column, r"[a-z]{3} [a-z]{3}") < 0.05
    names = cells.with_columns(name.str.extract_all(r"[^|;,/\s]+" if spaced else r"[^|;,]+"))
    if table.share(column, r"^(sp|tr|gi)\|") > 0.5:
        names = cells.with_columns(pl.concat_list(name))
    names = names.explode("name").with_columns(name.str.strip_chars()).drop_nulls()
    names = names.filter(~name.str.contains(r"\s"), name != "")
    names = names.with_columns(name.str.replace(r"^(\d+)\.0$", "$1"))
    if not spaced and not weak and table.share(column, r"\|") < 0.2:
        return None
    if weak or not spaced:
        names = names.filter(~name.str.contains(r"^\d+$"))
    return names.with_columns(column=pl.lit(str(column)), weak=pl.lit(weak or not spaced))


def _read_long(table: Table, *, name: int, source: int) -> IdMap:
    """One alias a line; the lines of one id make a row."""
    file, alias, origin = table.file, pl.col("name"), pl.col("column")
    file.format = "STRING aliases" if name == 1 else "UniProt id mapping"
    rows = table.read(id=0, name=name, column=source)
    rows = file.reject(rows, pl.any_horizontal(pl.all().is_null()), "an empty cell")
    useless = alias.str.contains(r"\s") | (
        origin.str.contains(_NO_SOURCES) & ~origin.str.contains(" ")
    )
    rows = file.drop(rows, useless, "a description, structure or family, not a name")
    names = pl.concat(
        [
            rows.select("id", name="id", column=pl.lit("id")).unique(),
            rows.select("id", "name", "column"),
        ]
    )
    is_gene_number = origin.str.contains("(?i)GeneID|Entrez")
    names = names.filter(~alias.str.contains(r"^\d+$") | is_gene_number).select(
        row=pl.col("id").rank("dense"),
        name=alias,
        column=pl.when(origin.str.contains(_SYMBOL_SOURCES))
        .then(pl.lit("symbol"))
        .otherwise(pl.lit("alias")),
        weak=origin.str.contains(_WEAK_SOURCES),
    )
    return IdMap(file, names.unique(), "symbol")
