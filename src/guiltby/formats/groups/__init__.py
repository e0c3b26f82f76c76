"""Domains, complexes, compartments and orthologue groups, from any format that holds them."""

from typing import cast

import polars as pl

from guiltby.core.arrays import Indices, Sparse, as_names, indicator
from guiltby.core.evidence import GroupKind, Groups
from guiltby.core.inputs import Source
from guiltby.formats import limits, recognise
from guiltby.formats.cells import is_missing
from guiltby.formats.files import InputFile
from guiltby.formats.groups import tools
from guiltby.formats.groups.plain import read_memberships
from guiltby.formats.identifiers.names import Roster, number
from guiltby.formats.parts import Context, Part
from guiltby.formats.table import Table


def read_groups(file: InputFile, source: Source, context: Context) -> Part:
    """`file.role` says which kind of groups these are."""
    rows = _memberships(file, source, context)
    rows = file.drop(rows, is_missing(pl.col("group")), "no group")
    others = None
    if "species" in rows.columns:
        rows, others = _split_by_species(file, rows, context)
    rows = file.drop(rows, pl.col("protein").fill_null("-") == "-", "no protein")
    if rows.is_empty():
        raise file.error(f"holds no {file.role} (read as {file.format})")
    rows = rows.select("protein", "group").unique()
    if file.role == "complexes":
        largest, size = rows["group"].value_counts().sort("count", "group").row(-1)
        if size > limits.COMPLEX_MEMBERS:
            raise file.error(
                f"{largest!r} has {size:,} members; the limit is {limits.COMPLEX_MEMBERS:,}"
            )
    ids, (protein,) = number(rows["protein"])
    labels, (group,) = number(rows["group"])
    species = None if others is None else _presence(others, labels)

    def build(name: str, places: Indices, size: int) -> list[Groups]:
        members = indicator(places[protein], group, (size, len(labels)))
        return [Groups(name, members, as_names(labels), cast(GroupKind, file.role), species)]

    return Part(Roster(ids), build)


def _memberships(file: InputFile, source: Source, context: Context) -> pl.DataFrame:
    if tools.is_domtblout(file):
        return tools.read_domtblout(file)
    table = Table(file)
    recognise.refuse_other_databases(table)
    if recognise.is_interproscan(table):
        return tools.read_interproscan(table, source)
    if recognise.is_eggnog(table):
        file.format = "eggNOG-mapper"
        return tools.read_listed(table, source, protein=table.place("query( name)?", 0))
    if recognise.is_uniprot(table):
        file.format = "UniProt table"
        return tools.read_listed(table, source, protein=table.named("entry"))
    if tools.is_complex_portal(table):
        return tools.read_complex_portal(table)
    if tools.is_orthofinder(table):
        return tools.read_orthofinder(table)
    if recognise.is_gmt(table):
        return recognise.read_gmt(table)
    return read_memberships(table, source, context)


def _split_by_species(
    file: InputFile, rows: pl.DataFrame, context: Context
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of the study's own species, and the others, whose proteins stay out of the study."""
    rows = rows.with_columns(pl.col("species").fill_null(""))
    if file.format == "OrthoFinder":
        rows = rows.drop_nulls("protein")
    members = dict(rows.group_by("species").agg(pl.col("protein").drop_nulls().unique()).rows())
    known = {name: context.recognise(members[name]) for name in sorted(members)}
    best = max(known.values(), default=0)
    own = [name for name in known if name in map(str, context.species) and known[name]]
    # Symbols recur across species, but the other species' ids are seldom all known.
    share = {name: known[name] / max(len(members[name]), 1) for name in known}
    own = own or [name for name in known if known[name] == best or share[name] > 0.95]
    file.count(
        "of another species (kept as a phylogenetic profile)", (~rows["species"].is_in(own)).sum()
    )
    return rows.filter(pl.col("species").is_in(own)), rows.filter(~pl.col("species").is_in(own))


def _presence(others: pl.DataFrame, labels: list[str]) -> Sparse | None:
    others = others.filter(pl.col("group").is_in(labels))
    if others.is_empty():
        return None
    names, (species,) = number(others["species"])
    group = others["group"].cast(pl.Enum(labels)).to_physical().to_numpy()
    return indicator(group, species, (len(labels), len(names)))
