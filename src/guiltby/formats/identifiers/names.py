"""What a name says about itself, and the names that one file uses."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import polars as pl

from guiltby.core.arrays import Indices
from guiltby.formats.header import form

UNIPROT = r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})"
_MONTH = "jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_MANGLED = re.compile(
    rf"\d\d?[-./ ] ?({_MONTH})[a-z]*\.?([-/ ]\d+)?|({_MONTH})-\d\d|\d{{4}}-\d\d-\d\d( [\d:]+)?"
    r"|\d\d?[/.]\d\d?[/.](19|20)?\d\d|\d([.,]\d+)?e\+\d+|\d{1,3}([,\s]\d{3})+",
    re.IGNORECASE,
)
_WRAPPED = re.compile(r"(?:gi\|\d+\|)?(?:sp|tr|ref|gb|emb|dbj)\|([^|]+)(?:\|[^|]*)?")
_SUFFIXED = re.compile(
    rf"(?:uniprot(?:kb)?:)?({UNIPROT})(?:-\d+|[-:]PRO_\d+|\.\d+)?"
    r"|((?:[ANWXY][MPR]_|ENS[A-Z]*)\d{6,})\.\d+"  # RefSeq and Ensembl versions
    r"|([1-9]\d*)\.0"  # Gene numbers that have been floats
    r"|(\w+[\dCM]G\d{5,})(?:\.\d+)+"  # Plant loci, as in AT1G01010.2
    r"|(.+)(?:\.t\d+|-mRNA-\d+)|(TRINITY_\w+_g\d+)_i\d+(?:\.p\d+)?",  # Gene finders' transcripts
    re.IGNORECASE,
)
_TAXON_PREFIX = re.compile(r"\d{3,7}\.(?=\D)|(?:SGD|MGI(?=:MGI)|FB|WB|TAIR|ZFIN|PomBase|GeneID):")
_NUMBERED = re.compile(rf"({UNIPROT})|(\D*)\d{{4,}}|\d+")
_PART = re.compile(r".+_at|ILMN_\d+|A_\d+_P\d+|ENS[A-Z]*[TP]\d+|[NX][MP]_\d+|FB(pp|tr)\d+")
_SPECIES_OF_STRAIN = {
    **{559292: 4932, 284812: 4896, 237561: 5476, 36329: 5833, 39947: 4530},
    **{511145: 562, 83333: 562, 316407: 562, 224308: 1423, 208964: 287, 83332: 1773},
}

Recogniser = Callable[[Iterable[str]], int]
"""Counts how many of some names the study knows so far."""


@dataclass(eq=False)
class Roster:
    """The distinct ids of one file, and what else the file says about each."""

    ids: list[str]
    equivalents: dict[str, Sequence[str]] = field(default_factory=dict)
    """The protein's ids in other databases."""
    symbols: dict[str, str] = field(default_factory=dict)
    synonyms: dict[str, Sequence[str]] = field(default_factory=dict)
    genes: dict[str, str] = field(default_factory=dict)
    """Ids with the same gene are isoforms."""
    taxa: dict[str, int] = field(default_factory=dict)
    probes: bool | None = None
    """Whether several ids may measure one gene. If None, each id's form decides."""


def number(*columns: pl.Series) -> tuple[list[str], list[Indices]]:
    """The sorted distinct names in some columns, and each column as positions among them."""
    names = pl.concat([column.unique() for column in columns]).unique().sort()
    kind = pl.Enum(names)
    return names.to_list(), [column.cast(kind).to_physical().to_numpy() for column in columns]


def accession(name: str) -> str:
    """
    >>> accession("sp|P04637|P53_HUMAN"), accession("gi|57163783|ref|NP_001009242.1|")
    ('P04637', 'NP_001009242.1')
    """
    return found[1] if "|" in name and (found := _WRAPPED.fullmatch(name)) else name


def stem(name: str) -> str:
    """The name without the suffix of an isoform, chain or version, where its type has such.

    >>> [stem(name) for name in ("P12345-2", "NP_001009242.1", "AT1G01010.2", "NKX2-5")]
    ['P12345', 'NP_001009242', 'AT1G01010', 'NKX2-5']
    """
    if name.isalnum():
        return name
    found = _SUFFIXED.fullmatch(name := accession(name))
    return found[found.lastindex or 0] if found else name


def without_prefix(name: str) -> str:
    """The name without STRING's taxon or a database's tag.

    >>> without_prefix("4896.SPAC212.08c"), without_prefix("SGD:S000000001")
    ('SPAC212.08c', 'S000000001')
    """
    return stem(name[found.end() :]) if (found := _TAXON_PREFIX.match(name)) else name


def series(name: str) -> str:
    """The series of ids that a name belongs to; empty for a symbol. A protein has one id in each.

    >>> series("YBR009C") == series("YNL030W") != series("P02309")
    True
    """
    name = without_prefix(name).upper()
    if found := _NUMBERED.fullmatch(name):
        return "UniProt" if found[1] else f"{found[2] or ''}#"
    if len(name) > 6 and len(re.findall(r"\d", name)) > 2:
        return form(re.sub(r"-[A-Z]$", "", name))
    return ""


def is_part(name: str) -> bool:
    """Whether the name is that of a probe, transcript or translation, of which a gene has many."""
    return _PART.fullmatch(name) is not None


def is_mangled(name: str) -> bool:
    """Whether a spreadsheet has made a date or a number of a name.

    >>> [is_mangled(name) for name in ("2-Sep", "2.31E+19", "7,157", "SEPT2", "2310009E13")]
    [True, True, True, False, False]
    """
    return _MANGLED.fullmatch(name) is not None


def species(taxon: int) -> int:
    """Databases file some model organisms under the species, and others under the strain."""
    return _SPECIES_OF_STRAIN.get(taxon, taxon)
