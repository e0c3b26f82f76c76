"""Ontologies: OBO files, the FunCat scheme, and the hierarchy that bare labels imply."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from guiltby.core.arrays import as_names, indicator
from guiltby.core.errors import GuiltbyError
from guiltby.core.ontology import Ontology
from guiltby.formats.files import InputFile, Readable

FUNCAT = r"\d\d(?:\.\d{2,3})*"
GO_ROOTS = ("GO:0008150", "GO:0003674", "GO:0005575", "GO:0003673")
"""Process, function, component, and the obsolete term that once stood above them."""
_ASPECTS = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}
_TAGS = "id|name|namespace|is_a|alt_id|is_obsolete|replaced_by"
_WANTED = rf"(?m)^[ \t]*(?:\[|(?:{_TAGS}):|relationship:[ \t]*(?:part_of|BFO:0000050)\s).*"


def read_ontology(source: Readable) -> Ontology:
    """Read an OBO file or the FunCat scheme. Terms are sorted by id.

    Only `is_a` and `part_of` links within one namespace are kept, as in CAFA.
    """
    file = InputFile.of(source, "ontology")
    if file.is_obo or file.first_line.startswith("format-version"):
        ontology = _read_obo(file)
    else:
        ontology = _read_funcat(file)
    try:
        _ = ontology.depth
    except GuiltbyError as cycle:
        raise file.error(str(cycle)) from None
    return ontology


def funcat_tree(numbers: Collection[str], names: Mapping[str, str] | None = None) -> Ontology:
    """The categories and all above them: 01.02.03 is a kind of 01.02, which is a kind of 01."""
    ids = sorted({n.rsplit(".", cut)[0] for n in numbers for cut in range(n.count(".") + 1)})
    links = [(number, number.rpartition(".")[0]) for number in ids if "." in number]
    tree = Ontology.from_links(ids, links, kind="funcat")
    return replace(tree, names=as_names((names or {}).get(number, number) for number in ids))


def _read_funcat(file: InputFile) -> Ontology:
    lines = [line.strip() for line in file.text().split("\n")]
    lines = [line for line in lines if line and not line.startswith("#")]
    pattern = re.compile(rf'"?({FUNCAT})"?[\s,;]+"?(.*?[A-Za-z].*?)"?')
    names = {found[1]: found[2] for line in lines if (found := pattern.fullmatch(line))}
    if 2 * len(names) <= len(lines):
        raise file.error("is neither an OBO file nor the FunCat scheme")
    file.format, file.rows = "FunCat scheme", len(lines)
    file.count("no category number", len(lines) - len(names))
    version = re.search(r"Version\s+(\S+)", file.first_line)
    return replace(funcat_tree(names, names), version=version[1] if version else "")


def _statements(file: InputFile) -> tuple[pl.DataFrame, bool]:
    """The `id`, `tag` and `value` of each line about a term; and whether a [Typedef] follows."""
    tags = pl.concat(_lines(file))
    opens = pl.col("tag").cast(pl.String).str.starts_with("[")
    tags = tags.with_columns(stanza=opens.cum_sum(), kind=pl.when(opens).then("tag").forward_fill())
    is_closed = tags["kind"].last() == "[Typedef]"
    tags = tags.filter(pl.col("kind") == "[Term]").drop_nulls().drop("kind")
    ids = tags.filter(pl.col("tag") == "id").select("stanza", id="value")
    ids = ids.unique("stanza", keep="first")
    return tags.join(ids, on="stanza", maintain_order="left"), is_closed


def _lines(file: InputFile) -> Iterator[pl.DataFrame]:
    """Piece by piece, so that definitions and synonyms are never all in memory."""
    tag, value, lines = pl.col("tag"), pl.col("value"), 0
    target = value.str.extract(r"^(?:(?:part_of|BFO:0000050)\s+)?([^\s!{]+)")
    for chunk in file.chunks():
        lines += chunk.count(b"\n")
        file.unfinished_line = 0 if chunk.endswith(b"\n") else lines + 1
        found = pl.Series([chunk.decode(errors="replace")]).str.extract_all(_WANTED).explode()
        parts = found.str.strip_chars().str.splitn(":", 2).struct.rename_fields(["tag", "value"])
        tags = parts.struct.unnest().with_columns(value.str.strip_chars())
        yield tags.select(
            tag.cast(pl.Categorical), value=pl.when(tag == "name").then(value).otherwise(target)
        )


def _read_obo(file: InputFile) -> Ontology:
    statements, is_closed = _statements(file)

    def tagged(*tags: str) -> pl.DataFrame:
        return statements.filter(pl.col("tag").is_in(tags)).select("id", "value")

    terms = tagged("id").select("id").unique().sort("id")
    file.format, file.rows = "OBO", len(terms)
    for tag in ("name", "namespace", "is_obsolete"):
        values = tagged(tag).unique("id", keep="first").rename({"value": tag})
        terms = terms.join(values, on="id", how="left", maintain_order="left")
    is_obsolete = pl.col("is_obsolete").str.to_lowercase() == "true"
    obsolete = terms.filter(is_obsolete)["id"]
    terms = file.drop(terms, is_obsolete, "obsolete")

    header = dict(re.findall(r"^([a-z-]+): *(.*?)\s*$", "\n".join(file.head[:100]), re.MULTILINE))
    namespace = pl.col("namespace").fill_null(header.get("default-namespace", ""))
    terms = terms.with_columns(aspect=namespace.replace_strict(_ASPECTS, default=None))
    if terms["aspect"].is_not_null().any():
        terms = file.drop(terms, pl.col("aspect").is_null(), "outside GO's three namespaces")
    if terms.is_empty():
        raise file.error("holds no terms")
    terms = terms.with_columns(pl.col("aspect").fill_null("all")).with_row_index()

    places = terms.select("id", "index", "aspect")
    links = tagged("is_a", "relationship").join(places, on="id")
    links = links.join(places, left_on="value", right_on="id", how="left", suffix="_above")
    if dangling := links["index_above"].null_count():
        file.note(f"{dangling:,} links lead to terms that are not in the file")
        # A whole release ends with the definitions of its relations, and a cut one without.
        is_cut = file.unfinished_line and not is_closed
        if file.rows > 1000 and (is_cut or dangling > 0.05 * len(links)):
            raise file.error(f"{dangling:,} links lead to terms that it lacks; is it truncated?")
    links = links.filter(pl.col("aspect") == pl.col("aspect_above"))
    ids, names, aspects = (
        np.array(column.to_list(), dtype=object)
        for column in terms.select("id", pl.coalesce("name", "id"), "aspect")
    )
    successors: dict[str, list[str]] = {term: [] for term in obsolete}
    for old, new in [*tagged("replaced_by").rows(), *tagged("alt_id").select("value", "id").rows()]:
        successors.setdefault(old, []).append(new)
    return Ontology(
        ids,
        names,
        aspects,
        indicator(links["index"].to_numpy(), links["index_above"].to_numpy(), (len(ids),) * 2),
        version=header.get("data-version", ""),
        replacements=_follow(successors, set(ids)),
    )


def _follow(successors: Mapping[str, list[str]], live: set[str]) -> dict[str, tuple[str, ...]]:
    """The live terms at the ends of each chain of replacements."""
    replacements = {}
    for old in successors.keys() - live:
        seen, pending = {old}, [old]
        while pending:
            new = set(successors.get(pending.pop(), ())) - seen
            seen |= new
            pending += new - live
        replacements[old] = tuple(sorted(seen & live))
    return replacements
