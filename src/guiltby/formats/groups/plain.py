"""Groups in plain tables: a protein and a group in a row, or a group's members in a row."""

import polars as pl

from guiltby.core.inputs import Source
from guiltby.formats.cells import MEASUREMENT
from guiltby.formats.labels import further_columns, holds_the_same_names, read_labels, refuse_matrix
from guiltby.formats.parts import Context
from guiltby.formats.table import Table

_PROTEIN = (
    r"prey|y?orf( name| id)?|(protein|gene|locus|uniprot|entrez|ensembl|member|subunit)s?"
    r"( ?(id|name|symbol|tag))?|subunits .*|accession|symbol|name"
)
_GROUP = {
    "domains": r"(pfam|interpro|inter pro|domain|family|signature|clan)s?( (id|acc|accession))?",
    "complexes": r"(complex|purification|cluster|module)(es)?( (id|name|ac))?",
    "localization": r"(.* )?(locali[sz]ation|location|compartment)s?( summary)?",
    "orthologs": r"(ortho ?group|homolog(y|ene) ?(group)?|hid|og|cog|kog|family)( id)?",
}
_FAMILY = r"(?i)\b(?:PF\d{5}|IPR\d{6}|PTHR\d{5})"


def read_memberships(table: Table, source: Source, context: Context) -> pl.DataFrame:
    """`protein`, `group` and, for orthologues, perhaps `species`."""
    file = table.file
    if table.width < 2:
        raise file.error("has one column, but needs two: protein, group")
    refuse_matrix(table, "protein, group")
    has_members = file.role in ("complexes", "orthologs")
    if not source.column and has_members and _lists_members(table, context):
        return _read_member_lists(table, context)
    group = _group_column(table, source)
    species = None
    if file.role == "orthologs":
        species = table.find("species|organism|taxon(omy)?( id)?|tax ?id")
        species = 2 if species is None and table.width == 3 and group != 2 else species
    candidates = [i for i in range(min(table.width, 20)) if i not in (group, species)]
    headed = [i for i in table.find_all("prey") or table.find_all(_PROTEIN) if i in candidates]
    protein = context.best_column(table, headed or candidates, lists=has_members)
    if group is None:
        # A second name of the protein may stand between it and its group.
        rest = [i for i in candidates if i != protein]
        rest.sort(key=lambda i: not has_members and table.is_numeric(i))
        group = next((i for i in rest if not context.holds_proteins(table, i)), rest[0])
    file.note(f"proteins from {table.label(protein)}, groups from {table.label(group)}")
    _refuse_other_kinds(table, protein, group, species, context)

    further = further_columns(table, group, _FAMILY) if group > max(protein, species or 0) else []
    rows = read_labels(table, [group, *further], _FAMILY, protein=protein, species=species)
    rows = rows.rename({"label": "group"})
    if species is None:
        rows = rows.drop("species")
    if has_members or table.share(protein, "[;,]") > 0.2:
        rows = rows.with_columns(pl.col("protein").str.extract_all(r"[^;,\s]+")).explode("protein")
    if file.role == "localization":
        cell = pl.col("group")
        rows = rows.with_columns(cell.str.to_lowercase().str.split(",")).explode("group")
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


def _refuse_other_kinds(
    table: Table, protein: int, group: int, species: int | None, context: Context
) -> None:
    role, groups = table.file.role, set(table.cells(group))
    # CATH numbers its classes of domains 1.10, 3.40 and so on.
    is_class = role == "domains" and group == 1 and 2 * len(groups) < len(table.sample)
    for column in (group, species):
        if column is not None and table.share(column, MEASUREMENT) > 0.5 and not is_class:
            raise table.file.error(f"{table.label(column)} holds measurements, not {role}")
    if role in ("domains", "localization") and (
        holds_the_same_names(table, protein, group) or context.holds_proteins(table, group)
    ):
        raise table.file.error(f"{table.label(group)} holds proteins, not {role}; is it a network?")


def _lists_members(table: Table, context: Context) -> bool:
    if table.header or table.width < 3:
        return False
    lengths = {sum(map(bool, row)) for row in table.sample}
    if context.holds_proteins(table, 0) and not context.holds_proteins(table, 1):
        return False
    all_proteins = all(context.holds_proteins(table, i) for i in (1, 2))
    return all_proteins or (len(lengths) > 2 and max(lengths) > 3)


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
