"""The proteins of a study, gathered as its files join one after another."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from guiltby.core.arrays import Indices, Names, as_names
from guiltby.formats import limits
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.lookup import report_mangled, symbols_and_aliases
from guiltby.formats.identifiers.maps import IdMap
from guiltby.formats.identifiers.matcher import Matcher
from guiltby.formats.identifiers.names import Roster, species
from guiltby.formats.joins import Joined
from guiltby.formats.parts import Context


@dataclass(frozen=True, eq=False)
class Census:
    """The outcome. Everything in it counts proteins in the order of their ids."""

    proteins: Names
    symbols: Names
    aliases: dict[str, int]
    taxa: Indices | None
    files: list[Joined]


class Register:
    def __init__(self, maps: Sequence[IdMap], taxon: int | None) -> None:
        self._matcher, self._taxon = Matcher(maps), taxon
        self._files: list[Joined] = []

    def context(self) -> Context:
        taxa = {self._taxon} if self._taxon else {each.taxon for each in self._matcher.proteins}
        return Context(self._matcher.recognise, frozenset(map(species, taxa - {0})))

    def add(self, file: InputFile, roster: Roster) -> None:
        if max(len(roster.ids), len(self._matcher.proteins)) > limits.PROTEINS:
            raise file.error(f"the study has over {limits.PROTEINS:,} proteins, the limit")
        as_written = file.role in ("annotations", "sequences")
        places, ambiguous = self._matcher.add(roster, as_written=as_written)
        if ambiguous:
            examples = ", ".join(ambiguous[:3])
            file.note(f"{len(ambiguous):,} ambiguous id(s) were kept apart, such as {examples}")
        if weak := sorted(self._matcher.by_synonym):
            file.note(
                f"{len(weak):,} id(s) joined by a synonym only, such as {', '.join(weak[:3])}"
            )
        if merged := len(places) - len(set(places)):
            file.note(f"{merged:,} id(s) are isoforms or other names of another id in the file")
        report_mangled(file, roster.ids)
        self._files.append(Joined(file, roster.ids, np.array(places, dtype=np.int64)))

    def close(self) -> Census:
        labels = [protein.label for protein in self._matcher.proteins]
        order = np.array(sorted(range(len(labels)), key=labels.__getitem__), dtype=np.int64)
        places = np.argsort(order).astype(np.int32)
        symbols, aliases = symbols_and_aliases(self._matcher, places)
        taxa = np.array(self._taxa(), dtype=np.int64)[order]
        files = [Joined(each.file, each.ids, places[each.places]) for each in self._files]
        return Census(
            as_names(labels)[order], as_names(symbols), aliases, taxa if taxa.any() else None, files
        )

    def _taxa(self) -> list[int]:
        """One organism gets one number, whether its files give the species' or the strain's."""
        stated = Counter(protein.taxon for protein in self._matcher.proteins if protein.taxon)
        rising = sorted(stated, key=lambda taxon: (stated[taxon], taxon))
        usual = {species(taxon): taxon for taxon in rising}
        if self._taxon:
            usual |= {0: self._taxon, species(self._taxon): self._taxon}
        return [usual.get(species(protein.taxon), 0) for protein in self._matcher.proteins]
