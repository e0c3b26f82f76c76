"""From the terms that files name to the terms of an ontology."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import Indices, Names, Sparse, binary, kept, positions
from guiltby.core.ontology import Ontology
from guiltby.formats.annotations.statements import Statements
from guiltby.formats.files import InputFile
from guiltby.formats.header import is_header
from guiltby.formats.ontology import FUNCAT, GO_ROOTS, funcat_tree, read_ontology
from guiltby.formats.recognise import GO_ID
from guiltby.formats.table import Table

PROTEIN_BINDING = "GO:0005515"
UNCLASSIFIED = ("98", "99")
"""FunCat's ways of saying that nothing is known."""


def implied_ontology(found: Sequence[Statements], *, flat: bool) -> Ontology:
    """FunCat numbers imply their tree, and other labels are flat. GO needs its file."""
    terms: set[str] = set()
    for each in found:
        own = each.rows["term"].unique()
        if not flat and own.str.contains(r"^GO:\d{7}$").any():
            raise each.file.error(
                "has GO terms, which need their hierarchy: give --ontology go-basic.obo, "
                "or --flat to take them as unrelated labels"
            )
        terms |= set(own)
    numbers = {term for term in terms if re.fullmatch(FUNCAT, term)}
    if not flat and any("." in term for term in numbers) and len(numbers) > 0.5 * len(terms):
        for each in found:
            _refuse_damaged_numbers(each)
        return funcat_tree(numbers)
    return Ontology.from_links(sorted(terms - set(GO_ROOTS)))


def _refuse_damaged_numbers(found: Statements) -> None:
    damaged = found.rows.filter(pl.col("term").str.contains(r"^\d([.,]\d\d?)?$|^\d\d[.,]\d$"))
    if len(damaged):
        line, term = damaged.select("line", "term").row(0)
        raise found.file.error(f"the FunCat number {term} has lost a zero; keep it as text", line)


def usable_rows(found: Statements, ontology: Ontology, *, as_is: bool = False) -> pl.DataFrame:
    """The statements that say something, with `index`, their live term's place in `ontology`."""
    file, term = found.file, pl.col("term")
    rows = file.drop(found.rows, pl.col("code") == "ND", "ND (nothing known)")
    if ontology.kind == "flat":
        rows = file.drop(rows, term.is_in(GO_ROOTS), "root term")
    if ontology.kind == "funcat" and not as_is:
        rows = file.drop(rows, term.is_in(UNCLASSIFIED), "unclassified")
    named = rows["term"].unique().sort().to_list()
    retired = [name for name in named if name in ontology.replacements]
    unknown = sorted(set(named) - ontology.index.keys() - set(retired))
    if named and len(unknown) > (len(named) - 1 if as_is else 0.5 * len(named)):
        raise file.error(
            f"{len(unknown):,} of its {len(named):,} terms are not in the ontology, such as "
            f"{', '.join(unknown[:3])}; give the full ontology, not a slim or another kind"
        )
    if unknown:
        file.note(
            f"{len(unknown):,} terms are not in the ontology, such as {unknown[0]}",
            aloud=len(unknown) > 0.02 * len(named),
        )
    rows = file.drop(rows, term.is_in(unknown), "term not in the ontology")
    ended = [name for name in retired if not ontology.replacements[name]]
    rows = file.drop(rows, term.is_in(ended), "obsolete term without a successor")
    if remapped := rows["term"].is_in(retired).sum():
        file.note(f"{remapped:,} rows moved from a secondary or obsolete id to the current term")
    places = pl.DataFrame(
        [
            (name, ontology.index[live])
            for name in named
            for live in ontology.replacements.get(name, (name,))
            if live in ontology.index
        ],
        {"term": pl.String, "index": pl.Int64},
        orient="row",
    )
    rows = rows.join(places, on="term")
    binding = pl.col("index") == ontology.index.get(PROTEIN_BINDING, -1)
    return rows if as_is else file.drop(rows, binding, "bare protein binding")


def read_term_list(file: InputFile, ontology: Ontology) -> Indices:
    """The sorted places of the terms in a list, which may also be a slim in OBO format."""
    if file.is_obo:
        names = list(read_ontology(file).ids)
    else:
        table = Table(file, header=False)
        column = next((i for i in range(table.width) if table.share(i, GO_ID) > 0.5), 0)
        listed = pl.col("term")
        go_id = listed.str.extract(GO_ID, 0).str.replace(r"^...", "GO:")
        rows = table.read(term=column).drop_nulls().select(pl.coalesce(go_id, listed))
        names = rows["term"].to_list()
        if is_header(table.sample[0], table.sample[1:]):
            names = [name for name in names if name != names[0] or name in ontology.index]
    live = {name: ontology.replacements.get(name, (name,)) for name in names}
    unknown = [name for name, terms in live.items() if ontology.index.keys().isdisjoint(terms)]
    if len(unknown) == len(live):
        raise file.error(f"names no term of the study, whose terms look like {ontology.ids[0]}")
    if unknown:
        file.note(f"{len(unknown):,} term(s) are not in the ontology: {unknown[0]}", aloud=True)
    places = positions([term for terms in live.values() for term in terms], ontology.ids)
    return np.setdiff1d(places, -1)


def assemble(
    proteins: Names, ontology: Ontology, parts: Sequence[tuple[pl.DataFrame, dict[str, int]]]
) -> Annotations:
    """Join files' usable rows, each with the places of its ids, in an order of their own."""
    schema = {"protein": pl.Int64, "index": pl.Int64, "code": pl.String}
    frames = [pl.DataFrame(schema={**schema, "negated": pl.Boolean, "date": pl.Int32})]
    for rows, places in parts:
        place = pl.col("protein").replace_strict(places, default=-1, return_dtype=pl.Int64)
        frames.append(rows.with_columns(place).select(frames[0].columns))
    rows = pl.concat(frames).filter(pl.col("protein") >= 0).sort(pl.all())
    codes = rows["code"].unique().sort()
    code: Indices = rows["code"].cast(pl.Enum(codes)).to_physical().to_numpy()
    return Annotations(
        proteins,
        ontology,
        protein=np.array(rows["protein"]),
        term=np.array(rows["index"]),
        code=np.array(codes.to_list(), dtype=str)[code],
        negated=np.array(rows["negated"]),
        date=np.array(rows["date"]),
    )


def worth_listing(calls: Sparse, ontology: Ontology) -> Sparse:
    """The calls that no other call of the protein implies, but for bare protein binding."""
    called = binary(calls)
    leaves = Sparse(calls.multiply(called > called @ ontology.ancestors - called))
    return kept(leaves, (ontology.ids != PROTEIN_BINDING)[leaves.indices])
