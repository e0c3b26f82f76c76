"""Every name of a finished study's proteins, and finding them again by any of those."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from guiltby.core.arrays import Indices
from guiltby.core.study import Study
from guiltby.formats.files import InputFile, Readable
from guiltby.formats.header import is_header
from guiltby.formats.identifiers.matcher import THROUGH_A_ROW, Matcher
from guiltby.formats.identifiers.names import Roster, is_mangled, stem, without_prefix
from guiltby.formats.identifiers.records import SYNONYM
from guiltby.formats.parts import Context
from guiltby.formats.table import Table


def symbols_and_aliases(matcher: Matcher, places: Indices) -> tuple[list[str], dict[str, int]]:
    """Each protein's symbol; and the names that lead to one protein before all others."""
    symbols = [""] * len(places)
    owners: dict[str, dict[int, int]] = defaultdict(dict)
    numbers = [
        matcher.number_columns.get(which) or each.only_column_of_numbers()
        for which, each in enumerate(matcher.maps)
    ]
    for protein, place in zip(matcher.proteins, places.tolist(), strict=True):
        listed = set()
        for name, cost in protein.names.items():
            owners[name][place] = cost
        for (which, row), costs in protein.rows.items():
            for entry in matcher.maps[which].rows[row]:
                if entry.column == numbers[which] or not entry.name.isdecimal():
                    cost = costs[0] + THROUGH_A_ROW + SYNONYM * entry.weak
                    owners[entry.name][place] = min(cost, owners[entry.name].get(place, cost))
                if entry.column == matcher.maps[which].symbol_column:
                    listed.add(entry.name)
        symbols[place] = protein.symbol or min(listed, default="")
    labels = {protein.label for protein in matcher.proteins}
    aliases = {}
    for name in sorted(owners.keys() - labels):
        cost_of = owners[name]
        nearest, *others = sorted(cost_of, key=cost_of.__getitem__)
        if not others or cost_of[nearest] < cost_of[others[0]]:
            aliases[name] = nearest
    return symbols, aliases


def find_proteins(names: Sequence[str], study: Study) -> Indices:
    """The place of each name's protein, or -1. Other letter case is tried last."""
    exact = {**study.aliases, **{name: i for i, name in enumerate(study.proteins)}}
    folded: dict[str, int] = {}
    if not exact.keys() >= set(names):
        for name, place in exact.items():
            folded[name.upper()] = place if folded.get(name.upper(), place) == place else -1
        folded |= {n.upper(): i for i, n in enumerate(study.proteins) if n.isupper()}

    def find(name: str) -> int:
        forms = name, stem(name), without_prefix(stem(name))
        places = [exact.get(each) for each in forms] + [folded.get(each.upper()) for each in forms]
        return next((place for place in places if place is not None), -1)

    return np.array([find(name.strip()) for name in names], dtype=np.int64)


def find_protein(name: str, study: Study) -> int | None:
    """The place of the one protein with this id, symbol or alias."""
    (place,) = find_proteins([name], study)
    return int(place) if place >= 0 else None


def find_roster(roster: Roster, study: Study) -> list[int]:
    """The same for the ids of a further file, by the rules that joined the study's own."""
    known = Roster(
        list(study.proteins), symbols=dict(zip(study.proteins, study.display_names, strict=True))
    )
    for name, place in study.aliases.items():
        known.synonyms.setdefault(study.proteins[place], []).append(name)  # type: ignore[attr-defined]
    if study.evidence.taxa is not None:
        known.taxa = dict(zip(study.proteins, study.evidence.taxa.tolist(), strict=True))
    matcher = Matcher()
    back = dict(zip(matcher.add(known)[0], range(len(study)), strict=True))
    direct = find_proteins(roster.ids, study).tolist()
    taken = set(direct)
    by_name = (back.get(place, -1) for place in matcher.find(roster))
    return [a if a >= 0 or b in taken else b for a, b in zip(direct, by_name, strict=True)]


def match_names(names: Sequence[str], study: Study) -> tuple[Indices, list[str]]:
    """The sorted places of the named proteins, and the names that match none."""
    places = find_proteins(names, study)
    unmatched = [name for name, place in zip(names, places, strict=True) if place < 0]
    return np.unique(places[places >= 0]), unmatched


def read_protein_list(source: Readable, study: Study) -> tuple[Indices, list[str]]:
    """The sorted places of the proteins that a file lists, and the names that match none."""
    file = InputFile.of(source, "protein list")
    if file.is_fasta:
        names = [
            line[1:].split()[0]
            for line in file.text().split("\n")
            if line[:1] == ">" and line[1:].strip()
        ]
    else:
        names = _listed(Table(file, header=False), study)
    names = list(dict.fromkeys(names))
    found, unmatched = match_names(names, study)
    if len(unmatched) == len(names):
        raise file.error(
            f"names no protein of the study: it has {', '.join(names[:3])}, "
            f"but the study has {', '.join(study.proteins[:3])}; --ids can add other names"
        )
    report_mangled(file, unmatched)
    return found, unmatched


def _listed(table: Table, study: Study) -> list[str]:
    if len(table.sample) == 1:
        return table.ragged()["cells"][0].to_list()
    context = Context(lambda names: int((find_proteins(list(names), study) >= 0).sum()))
    column = context.best_column(table, range(min(table.width, 5)))
    names = table.read(name=column)["name"].drop_nulls().to_list()
    has_header = is_header(table.sample[0], table.sample[1:])
    return names[has_header and find_protein(names[0], study) is None :] if names else []


def report_mangled(file: InputFile, names: Sequence[str]) -> None:
    if mangled := [name for name in names if is_mangled(name)]:
        file.note(
            f"{len(mangled):,} name(s) were turned into dates or numbers by a spreadsheet"
            f": {', '.join(mangled[:5])}; restore them and keep the column as text",
            aloud=True,
        )
