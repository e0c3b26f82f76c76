"""Join the ids of one file after another to the proteins known so far.

Every way from an id to a protein has a cost, which grows with each doubtful step. An id joins
the protein that it reaches most cheaply, provided that no other protein is as near to it, and no
other id of its file as near to that protein. Otherwise it stays a protein of its own.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from guiltby.formats.identifiers.maps import IdMap
from guiltby.formats.identifiers.names import Roster, series, species
from guiltby.formats.identifiers.records import ID, SYMBOL, SYNONYM, Costs, Record, Row, records_of

OTHER_CASE, THROUGH_A_ROW, TOO_FAR = 1, 2, 16
FLY = 7227
"""Here case tells genes apart: Dl is Delta, and dl is dorsal."""


@dataclass(eq=False, slots=True)
class Protein:
    label: str
    ids: list[str] = field(default_factory=list)
    """What the files that hold it call it."""
    names: dict[str, int] = field(default_factory=dict)
    symbol: str = ""
    taxon: int = 0
    rows: dict[Row, Costs] = field(default_factory=dict)


class Matcher:
    def __init__(self, maps: Sequence[IdMap] = ()) -> None:
        self.maps = maps
        self.proteins: list[Protein] = []
        self._by_id: dict[str, int] = {}
        self._by_name: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._by_row: dict[Row, list[int]] = defaultdict(list)
        self.number_columns: dict[int, str] = {}
        self.by_synonym: list[str] = []
        """The ids of the latest file that only a synonym joined to a protein."""

    def add(self, roster: Roster, *, as_written: bool = False) -> tuple[list[int], list[str]]:
        """The protein of each id, new ones included; and the ids that fit several proteins."""
        records = records_of(roster, self._by_id)
        found, ambiguous = self._resolve(records)
        if roster.genes and len(records) < len(roster.ids):
            as_written = False  # Where some sequences go by their gene, all do.
        places = {}
        for record in records:
            if record not in found:
                found[record] = len(self.proteins)
                self.proteins.append(Protein(record.label(as_written)))
                self._by_id.setdefault(self.proteins[-1].label, found[record])
            self._absorb(found[record], record)
            places.update(dict.fromkeys(record.spellings, found[record]))
        return [places[name] for name in roster.ids], sorted(each.id for each in ambiguous)

    def find(self, roster: Roster) -> list[int]:
        """The protein of each id, or -1. Nothing is added."""
        records = records_of(roster, self._by_id)
        found, _ = self._resolve(records)
        places = {name: found.get(each, -1) for each in records for name in each.spellings}
        return [places[name] for name in roster.ids]

    def recognise(self, names: Iterable[str]) -> int:
        return sum(place >= 0 for place in self.find(Roster(sorted(names))))

    def _absorb(self, place: int, record: Record) -> None:
        protein = self.proteins[place]
        protein.ids.append(record.id)
        self._by_id.setdefault(record.id, place)
        protein.symbol = protein.symbol or record.symbol
        protein.taxon = protein.taxon or record.taxon
        for name, cost in record.names.items():
            if name not in protein.names:
                self._by_name[name.upper()].append((place, name))
            protein.names[name] = min(cost, protein.names.get(name, cost))
        for row, costs in record.rows.items():
            if row in protein.rows:
                protein.rows[row] = _merged(protein.rows[row], costs)
            # A protein that a map lists by id does not also take the rows of its namesakes.
            elif all(costs[0] < c[0] + SYMBOL for r, c in protein.rows.items() if r[0] == row[0]):
                protein.rows[row] = costs
                self._by_row[row].append(place)

    def _resolve(self, records: list[Record]) -> tuple[dict[Record, int], list[Record]]:
        self._place_in_maps(records)
        found = {each: self._by_id[each.id] for each in records if each.id in self._by_id}
        claims: dict[int, list[tuple[Costs, Record]]] = defaultdict(list)
        ambiguous, self.by_synonym = [], []
        for record in records if self.proteins else ():
            if record not in found and (ways := self._ways(record)):
                (costs, place), *others = ways
                if others and others[0][0] == costs:
                    ambiguous.append(record)
                else:
                    claims[place].append((costs, record))
        for record, place in found.items():
            if place in claims:
                claims[place].append(((-1,), record))
        for place, rivals in claims.items():
            for costs, record in rivals:
                beaten = (
                    theirs <= costs and _compete(record, costs, other)
                    for theirs, other in rivals
                    if other is not record
                )
                if record in found or not any(beaten):
                    found[record] = place
                    self.by_synonym += [record.id] * (costs[0] >= SYNONYM)
                else:
                    ambiguous.append(record)
        return found, ambiguous

    def _place_in_maps(self, records: list[Record]) -> None:
        """Give each record the rows that fit it best in each map, if need be by way of another."""
        numbers = [name for each in records for name in each.names if name.isdecimal()]
        columns = [each.column_for(numbers) if numbers else None for each in self.maps]
        for which, column in enumerate(columns):
            if column:
                self.number_columns.setdefault(which, column)
        for record in records if self.maps else ():
            own = [self._rows(i, record.names, column) for i, column in enumerate(columns)]
            record.rows = {row: costs for rows in own for row, costs in rows.items()}
            if record.rows and not all(own):
                borrowed = {
                    entry.name: costs[0] + SYMBOL
                    for (which, row), costs in sorted(record.rows.items(), key=lambda r: -r[1][0])
                    for entry in self.maps[which].rows[row]
                    if not entry.weak and series(entry.name) and not entry.name.isdecimal()
                }
                for which in (i for i, rows in enumerate(own) if not rows):
                    record.rows |= self._rows(which, borrowed, None)

    def _rows(self, which: int, names: dict[str, int], numbers: str | None) -> dict[Row, Costs]:
        rows: dict[Row, Costs] = {}
        for name, cost in names.items():
            for entry in self.maps[which].index.get(name.upper(), ()):
                if entry.column == numbers or not name.isdecimal():
                    total = cost + SYNONYM * entry.weak + OTHER_CASE * (entry.name != name)
                    row = which, entry.row
                    rows[row] = _merged(rows[row], (total,)) if row in rows else (total,)
        best = min(rows.values())[0] if rows else 0
        return {row: costs for row, costs in rows.items() if costs[0] == best < TOO_FAR}

    def _ways(self, record: Record) -> list[tuple[Costs, int]]:
        """The proteins that a record may be, nearest first."""
        ways: dict[int, set[int]] = defaultdict(set)
        for name, cost in record.names.items():
            for place, theirs in self._by_name.get(name.upper(), ()):
                protein = self.proteins[place]
                if theirs != name and FLY in (protein.taxon, record.taxon) and not series(name):
                    continue
                if self._may_share(record, cost, protein, protein.names[theirs]):
                    ways[place].add(cost + protein.names[theirs] + OTHER_CASE * (theirs != name))
        for row, costs in record.rows.items():
            for place in self._by_row.get(row, ()):
                protein = self.proteins[place]
                if not (_differ(record, protein) and costs[0] + protein.rows[row][0] >= SYMBOL):
                    ways[place] |= {a + b + THROUGH_A_ROW for a in costs for b in protein.rows[row]}
        return sorted(
            ((*sorted(costs), 10 * TOO_FAR), place)
            for place, costs in ways.items()
            if min(costs) < TOO_FAR and not self._is_sibling(record, place)
        )

    def _may_share(self, record: Record, cost: int, protein: Protein, their_cost: int) -> bool:
        """Whether a common name is reason enough to join the two."""
        if cost + their_cost >= SYNONYM:
            listed = [
                {which for (which, _), costs in each.rows.items() if costs[0] == ID}
                for each in (record, protein)
            ]
            if listed[0] & listed[1] and record.rows.keys().isdisjoint(protein.rows):
                return False  # A map knows both, and keeps them apart.
        return not (cost and their_cost and _differ(record, protein))

    def _is_sibling(self, record: Record, place: int) -> bool:
        """Whether the protein already has another id of the record's series.

        Two genes for one accession, or two accessions for one symbol, remain two proteins,
        unless a map translates the one id into the other from column to column.
        """
        protein = self.proteins[place]
        if record.is_part or not (own := series(record.id)):
            return False
        others = {name.upper() for name in protein.ids if series(name) == own}
        if not others or any(protein.names.get(name) == ID for name in record.exact_names()):
            return False
        if not others.isdisjoint(name.upper() for name in record.exact_names()):
            return False
        for which, row in record.rows.keys() & protein.rows.keys():
            column = {entry.name.upper(): entry.column for entry in self.maps[which].rows[row]}
            mine = column.get(record.id.upper())
            if mine and any(column.get(name, mine) != mine for name in others):
                return False
        return True


def _merged(first: Costs, second: Costs) -> Costs:
    return first if first == second else tuple(sorted({*first, *second}))


def _differ(record: Record, protein: Protein) -> bool:
    return bool(record.taxon and protein.taxon) and species(record.taxon) != species(protein.taxon)


def _compete(record: Record, costs: Costs, other: Record) -> bool:
    """Whether two ids of one file cannot both be one protein.

    They can if they are probes or transcripts, or a systematic id and its proper symbol.
    """
    if record.is_part:
        return False
    return costs[0] >= SYNONYM or series(record.id) == series(other.id)
