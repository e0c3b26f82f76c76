"""Known functions, from any of the formats that hold them."""

from collections.abc import Sequence

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import as_names
from guiltby.core.ontology import Ontology
from guiltby.formats.annotations import consortium, tables
from guiltby.formats.annotations.plain import read_plain
from guiltby.formats.annotations.statements import Statements
from guiltby.formats.annotations.terms import assemble, implied_ontology, usable_rows
from guiltby.formats.files import InputFile, Readable, each_of
from guiltby.formats.recognise import is_gaf, is_gmt
from guiltby.formats.table import Table

_FORMATS = (
    (is_gaf, consortium.read_gaf),
    (consortium.is_gpad, consortium.read_gpad),
    (consortium.is_gene2go, consortium.read_gene2go),
    (tables.is_from_tool, tables.read_tool_output),
    (is_gmt, tables.read_gene_sets),
)


def read_statements(source: Readable, *, taxon: int | None = None) -> Statements:
    """What one file says, before its terms are looked up or its proteins matched."""
    file = InputFile.of(source, "annotations")
    if file.is_fasta:
        return tables.read_funcat_headers(file)
    table = Table(file)
    read = next((read for fits, read in _FORMATS if fits(table)), read_plain)
    return read(table, taxon)


def read_annotations(
    sources: Readable | Sequence[Readable],
    ontology: Ontology | None = None,
    *,
    flat: bool = False,
    as_is: bool = False,
    taxon: int | None = None,
) -> Annotations:
    """Read annotations on their own: `proteins` are the files' ids as written, sorted.

    Without an `ontology` the labels imply one; `flat` allows that for GO ids. ND rows are always
    dropped, and bare protein binding is too, unless the file is a truth to be taken `as_is`.
    """
    found = [read_statements(each, taxon=taxon) for each in each_of(sources)]
    if ontology is None:
        ontology = implied_ontology(found, flat=flat)
    proteins = sorted({name for each in found for name in each.roster.ids})
    places = {name: i for i, name in enumerate(proteins)}
    parts = [(usable_rows(each, ontology, as_is=as_is), places) for each in found]
    return assemble(as_names(proteins), ontology, parts)
