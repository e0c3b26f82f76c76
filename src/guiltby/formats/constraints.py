"""GO's taxon constraints, and the taxonomy that tells to whom they apply."""

import re
from collections.abc import Iterator, Sequence

from guiltby.core.constraints import Constraints
from guiltby.core.errors import GuiltbyError
from guiltby.formats.files import InputFile, Readable

# GO's tables spell a union NCBITaxon:Union_0000004, and its OBO files NCBITaxon_Union:0000004.
_TAXON = r"NCBITaxon[:_](?:Union[:_])?\d+"
_RELATIONS = {
    **dict.fromkeys(("in_taxon", "only_in_taxon", "RO:0002162", "RO:0002160"), "only"),
    **dict.fromkeys(("never_in_taxon", "RO:0002161"), "never"),
}
_TAG = re.compile(
    rf"^id: *(\S+)|^(?:(?:relationship|property_value): *)?"
    rf"({'|'.join(_RELATIONS)}|is_a|union_of):? +({_TAXON})",
    re.MULTILINE,
)
_ROW = re.compile(rf"^\"?(GO[:_]\d+)\b.*?({_TAXON})", re.MULTILINE)


def read_constraints(sources: Sequence[Readable]) -> Constraints:
    """From any mix of OBO files, GO's only_in_taxon and never_in_taxon tables, and nodes.dmp."""
    found = Constraints()
    for source in sources:
        file, empty = InputFile.of(source, "constraints"), True
        read = _obo if file.is_obo else _nodes if "\t|\t" in file.first_line else _table
        for subject, relation, taxon in read(file):
            found.add(subject, relation, taxon)
            empty = False
        if empty:
            raise file.error("holds neither taxon constraints nor taxa; go-basic.obo never does")
    if not found.rules:
        raise GuiltbyError("the --constraints files hold taxa, but no constraint on any term")
    return found


def _taxon(name: str) -> str:
    """
    >>> _taxon("NCBITaxon:2"), _taxon("NCBITaxon:Union_0000004"), _taxon("NCBITaxon_Union:0000004")
    ('2', 'union 4', 'union 4')
    """
    return "union " * ("Union" in name) + str(int(re.split("[:_]", name)[-1]))


def _obo(file: InputFile) -> Iterator[tuple[str, str, str]]:
    subject = ""
    for chunk in file.chunks():
        for opened, tag, taxon in _TAG.findall(chunk.decode(errors="replace")):
            subject = opened or subject
            if tag in _RELATIONS and subject.startswith("GO:"):
                yield subject, _RELATIONS[tag], _taxon(taxon)
            elif tag == "is_a" and re.fullmatch(_TAXON, subject):
                yield _taxon(subject), "within", _taxon(taxon)
            elif tag == "union_of" and re.fullmatch(_TAXON, subject):
                yield _taxon(taxon), "within", _taxon(subject)


def _nodes(file: InputFile) -> Iterator[tuple[str, str, str]]:
    for chunk in file.chunks():
        for child, parent in re.findall(r"(?m)^(\d+)\t\|\t(\d+)\t", chunk.decode(errors="replace")):
            yield child, "within", parent


def _table(file: InputFile) -> Iterator[tuple[str, str, str]]:
    """GO's two tables have the same columns, so only their names tell them apart."""
    rows = _ROW.findall(file.text())
    relations = set(re.findall(r"only|never", file.path.name.lower()))
    if rows and len(relations) != 1:
        raise file.error("must have 'only' or 'never' in its name, as in only_in_taxon.tsv")
    for term, taxon in rows:
        yield term.replace("_", ":"), min(relations), _taxon(taxon)
