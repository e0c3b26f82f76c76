"""The ids of one file, gathered where they are only spellings or isoforms of each other."""

import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field

from guiltby.formats.identifiers.names import Roster, is_part, stem, without_prefix

ID, SYMBOL, SYNONYM = 0, 4, 8
"""The cost of going by a name of each sort."""

Row = tuple[int, int]
"""An id map's number, and a row of it."""
Costs = tuple[int, ...]
"""The distinct costs of all ways, cheapest first, so that further ways break a tie."""


@dataclass(eq=False, slots=True)
class Record:
    """One protein, as one file knows it."""

    id: str
    spellings: list[str]
    is_part: bool
    """A probe or transcript, which shares its gene with others."""
    names: dict[str, int] = field(default_factory=dict)
    symbol: str = ""
    taxon: int = 0
    rows: dict[Row, Costs] = field(default_factory=dict)
    """The rows of id maps that it stands in, with the costs of getting there."""

    def label(self, as_written: bool) -> str:
        return self.spellings[0] if as_written and len(self.spellings) == 1 else self.id

    def exact_names(self) -> list[str]:
        return [name for name, cost in self.names.items() if cost == ID]


def records_of(roster: Roster, known: Container[str]) -> list[Record]:
    """Isoforms go to their gene, unless the study already knows them apart."""
    groups: dict[str, list[str]] = defaultdict(list)
    for name in roster.ids:
        own, gene = stem(name), roster.genes.get(name)
        groups[stem(gene) if gene and own not in known else own].append(name)
    by_case: dict[str, list[str]] = defaultdict(list)
    for name in sorted(groups):
        by_case[name.upper()].append(name)
    for first, *others in by_case.values():
        for other in others:
            if _is_slip(first, other) and not (first in known and other in known):
                groups[first] += groups.pop(other)
    return [_record(name, sorted(groups[name]), roster) for name in sorted(groups)]


def _is_slip(first: str, other: str) -> bool:
    """Whether case alone is no reason to tell two ids apart.

    ACAT1 and Acat1 may be of two species, and Dl and dl are two genes of the fly.

    >>> _is_slip("AT1G01010", "At1g01010"), _is_slip("TP53", "tp53"), _is_slip("ACAT1", "Acat1")
    (True, True, False)
    """
    shouted = first.isupper() and other.islower() and not (first.isalpha() and len(first) < 3)
    return shouted or len(re.findall(r"\d", first)) > 2


def _record(name: str, spellings: list[str], roster: Roster) -> Record:
    record = Record(name, spellings, is_part(name) if roster.probes is None else roster.probes)
    names = record.names
    for each in spellings:
        for synonym in filter(_is_name, roster.synonyms.get(each, ())):
            names[synonym] = SYNONYM
        record.symbol = record.symbol or roster.symbols.get(each, "")
        record.taxon = record.taxon or roster.taxa.get(each, 0)
    if _is_name(record.symbol):
        names[record.symbol] = SYMBOL
    for each in spellings:
        for same in (name, each, *roster.equivalents.get(each, ())):
            names[same := stem(same)] = names[without_prefix(same)] = ID
    return record


def _is_name(text: str) -> bool:
    return len(text) > 0 and text != "-" and not text.isdecimal() and " " not in text
