"""Groups in plain tables: a protein and a group in a row, or a group's members in a row."""

import polars as pl

from guiltby.core.inputs import Source
from guiltby.formats.parts import Context
from guiltby.formats.table import Table

_PROTEIN = (
    r"prey|y?orf( name| id)?|(protein|gene|locus|uniprot|entrez|ensembl|member|subunit)"
    r"( ?(id|name|symbol|tag))?|accession|symbol|name"
)
_GROUP = {
    "domains": r"(pfam|interpro|inter pro|domain|family|signature|clan)s?( (id|acc|accession))?",
    "complexes": r"(complex|purification|cluster|module)(es)?( (id|name|ac))?",
    "localization": r"(.* )?(locali[sz]ation|location|compartment)s?( summary)?",
    "orthologs": r"(ortho ?group|homolog(y|ene) ?(group)?|hid|og|cog|kog|family)( id)?",
}
_FAMILY = r"\b(?:PF\d{5}|IPR\d{6}|PTHR\d{5})"


def read_memberships(table: Table, source: Source, context: Context) -> pl.DataFrame:
    """`protein`, `group` and, for orthologues, perhaps `species`."""
    file = table.file
    if table.width < 2:
        raise file.error(f"has one column, but {file.role} need two: protein, group")
    if not source.column and file.role in ("complexes", "orthologs") and _lists_members(table):
        return _read_member_lists(table, context)
    group = _group_column(table, source)
    species = None
    if file.role == "orthologs":
        species = table.find("species|organism|taxon(omy)?( id)?|tax ?id")
        species = 2 if species is None and table.width == 3 and group != 2 else species
    candidates = [i for i in range(min(table.width, 20)) if i not in (group, species)]
    headed = [i for i in table.find_all("prey") or table.find_all(_PROTEIN) if i in candidates]
    protein = context.best_column(table, headed or candidates)
    if group is None:
        group = 0 if protein == 1 else 1
    file.note(f"proteins from {table.label(protein)}, groups from {table.label(group)}")
    _refuse_other_kinds(table, protein, group)

    rows = table.read(protein=protein, group=group, species=species)
    if species is None:
        rows = rows.drop("species")
    cell = pl.col("group")
    if table.share(group, _FAMILY) > 0.5:
        listed = pl.when(cell.str.contains(_FAMILY)).then(cell.str.extract_all(_FAMILY))
        return rows.with_columns(listed.otherwise(pl.concat_list(cell)).alias("group")).explode(
            "group"
        )
    if file.role == "localization":
        rows = rows.with_columns(cell.str.to_lowercase().str.extract_all(r"[^,;|]+")).explode(
            "group"
        )
        return rows.with_columns(cell.str.strip_chars().replace("ambiguous", None))
    return rows


def _group_column(table: Table, source: Source) -> int | None:
    """None where only the study can tell which of the first two columns holds the proteins."""
    if source.column:
        return table.named(source.column)
    named = table.find(_GROUP[table.file.role], "groups?( id)?")
    if named is None and table.file.role == "domains":
        named = next(
            (i for i in range(min(table.width, 20)) if table.share(i, _FAMILY) > 0.5), None
        )
    if named is None and table.width > 3:
        choices = ", ".join(table.header[:12]) or f"1 to {table.width}"
        raise table.file.error(
            f"it is not clear which column holds the {table.file.role}; name it, as in "
            f"'{table.file.path.name},column=2' (the columns: {choices})"
        )
    return named


def _refuse_other_kinds(table: Table, protein: int, group: int) -> None:
    role, groups = table.file.role, set(table.cells(group))
    if table.share(group, r"^-?\d*[.,]\d+$") > 0.5 and role != "domains":
        raise table.file.error(f"{table.label(group)} holds measurements, not {role}")
    among_proteins = len(groups & set(table.cells(protein)))
    if role in ("domains", "localization") and among_proteins > max(2, 0.05 * len(groups)):
        raise table.file.error(f"{table.label(group)} holds proteins, not {role}; is it a network?")


def _lists_members(table: Table) -> bool:
    lengths = {sum(map(bool, row)) for row in table.sample}
    return not table.header and len(lengths) > 2 and max(lengths) > 3


def _read_member_lists(table: Table, context: Context) -> pl.DataFrame:
    """A row may start with the group's name. Otherwise its first members name it."""
    table.file.format = "one group a line"
    cells = pl.col("cells").list.filter(pl.element() != "")
    first, second = (context.recognise(set(table.cells(i))) for i in (0, 1))
    if first < 0.2 * second or table.share(0, r"[ :]") > 0.5:
        rows = table.ragged().select(group=cells.list.first(), protein=cells.list.slice(1))
    else:
        rows = table.ragged().select(protein=cells.list.sort()).unique().sort("protein")
        label = pl.col("protein").list.head(2).list.join("+")
        repeat = pl.int_range(pl.len()).over(label)
        rows = rows.with_columns(
            group=pl.when(repeat > 0).then(label + " " + (repeat + 1).cast(str)).otherwise(label)
        )
    return rows.explode("protein")
