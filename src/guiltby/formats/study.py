"""Read all the files of a study, and join them under one set of ids."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import Indices, Names, as_names
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import track
from guiltby.core.evidence import Evidence, Groups, Network, Profiles
from guiltby.core.inputs import Inputs, Source
from guiltby.core.study import Study
from guiltby.formats import joins, limits
from guiltby.formats.annotations import read_statements
from guiltby.formats.annotations.eco import chosen_codes
from guiltby.formats.annotations.terms import assemble, implied_ontology, usable_rows
from guiltby.formats.fasta import read_fasta
from guiltby.formats.files import InputFile, Readable
from guiltby.formats.groups import read_groups
from guiltby.formats.hits import best_hits, read_hits
from guiltby.formats.identifiers.lookup import (
    find_protein,
    find_proteins,
    find_roster,
    read_protein_list,
    report_mangled,
    symbols_and_aliases,
)
from guiltby.formats.identifiers.maps import read_id_map
from guiltby.formats.identifiers.matcher import Matcher
from guiltby.formats.identifiers.names import Roster, species
from guiltby.formats.networks import read_network
from guiltby.formats.ontology import read_ontology
from guiltby.formats.parts import Context, Part
from guiltby.formats.profiles import read_profiles

__all__ = ["annotations_for", "find_protein", "find_proteins", "load_study", "read_protein_list"]


def _read_sequences(file: InputFile, source: Source, context: Context) -> Part:
    fasta = read_fasta(file)
    return Part(
        fasta.roster(), lambda name, places, size: list(zip(places, fasta.sequences, strict=True))
    )


_READERS: dict[str, Callable[[InputFile, Source, Context], Part]] = {
    "sequences": _read_sequences,
    "network": read_network,
    "expression": read_profiles,
    "features": read_profiles,
    **dict.fromkeys(("domains", "complexes", "localization"), read_groups),
    "hits": lambda file, source, context: read_hits(file),
    "orthologs": read_groups,
}
"""In the order of reading: a protein goes by the id of the first file that has it."""


def load_study(inputs: Inputs, *, problems: list[GuiltbyError] | None = None) -> Study:
    """Given a list of `problems`, files that do not join are added to it instead of raised."""
    codes = chosen_codes(inputs.evidence)
    sources = list(_sources(inputs))
    if not sources and not inputs.annotations and problems is None:
        raise GuiltbyError("no inputs: give a study.toml, or --annotations and some evidence")
    maps = [read_id_map(InputFile(path, "ids")) for path in inputs.ids]
    register = _Register(Matcher(maps), inputs.taxon)
    found = [read_statements(path, taxon=inputs.taxon) for path in inputs.annotations]
    scheme = [InputFile(inputs.ontology, "ontology")] if inputs.ontology else []
    if scheme and inputs.flat:
        raise GuiltbyError("--flat takes terms without a hierarchy; leave out it or --ontology")
    ontology = read_ontology(*scheme) if scheme else implied_ontology(found, flat=inputs.flat)
    stated = [usable_rows(each, ontology) for each in found]
    for each in found:
        register.add(each.file, each.roster)
    parts = []
    for role, name, source in track(sources, "Reading", len(sources)):
        file = InputFile(source.path, role)
        parts.append((role, name, _READERS[role](file, source, register.context())))
        register.add(file, parts[-1][2].roster)

    proteins, places, joined = register.close()
    for error in joins.mismatches(joined, proteins) if joined else ():
        if problems is None:
            raise error
        problems.append(error)
    built: dict[str, list[Any]] = {role: [] for role in _READERS}
    for (role, name, part), each in zip(parts, joined[len(found) :], strict=True):
        built[role] += part.build(name, each.places, len(proteins))
    taxa = np.zeros(len(proteins), dtype=np.int64)
    taxa[places] = [protein.taxon for protein in register.matcher.proteins]
    where = [
        dict(zip(each.ids, each.places.tolist(), strict=True)) for each in joined[: len(found)]
    ]
    symbols, aliases = symbols_and_aliases(register.matcher, places)
    others = [file.report() for file in (*scheme, *(each.file for each in maps))]
    return Study(
        _evidence(inputs, proteins, built, taxa),
        assemble(proteins, ontology, list(zip(stated, where, strict=True))),
        codes,
        symbols=as_names(symbols),
        aliases=aliases,
        files=(*joins.reports(joined, len(proteins)), *others),
    )


def annotations_for(
    study: Study, sources: Readable | Sequence[Readable], *, as_is: bool = False
) -> Annotations:
    """Further annotations, such as a later release, on the study's proteins and ontology.

    Statements about proteins outside the study are left out, with a notice.
    """
    own = set() if study.evidence.taxa is None else set(np.unique(study.evidence.taxa).tolist())
    taxon = own.pop() if len(own := {species(each) for each in own - {0}}) == 1 else None
    parts = []
    for source in (
        [sources] if isinstance(sources, str) or not isinstance(sources, Sequence) else sources
    ):
        found = read_statements(source, taxon=taxon)
        ids, places = found.roster.ids, find_roster(found.roster, study)
        lost = places.count(-1)
        if len(ids) - lost < joins.ALMOST_NOTHING * min(len(ids), len(study)):
            raise joins.no_match(found.file, ids, study.proteins, "the study")
        if lost:
            found.file.note(f"{lost:,} of its {len(ids):,} ids are not in the study", aloud=True)
        rows = usable_rows(found, study.ontology, as_is=as_is)
        parts.append((rows, dict(zip(ids, places, strict=True))))
    return assemble(study.proteins, study.ontology, parts)


class _Register:
    """The files that have joined so far."""

    def __init__(self, matcher: Matcher, taxon: int | None) -> None:
        self.matcher, self._taxon = matcher, taxon
        self._joined: list[joins.Joined] = []

    def context(self) -> Context:
        taxa = {self._taxon} if self._taxon else {each.taxon for each in self.matcher.proteins}
        return Context(self.matcher.recognise, frozenset(map(species, taxa - {0})))

    def add(self, file: InputFile, roster: Roster) -> None:
        if len(roster.ids) > limits.PROTEINS or len(self.matcher.proteins) > limits.PROTEINS:
            raise file.error(f"brings the study over {limits.PROTEINS:,} proteins, the limit")
        places, ambiguous = self.matcher.add(
            roster, as_written=file.role in ("annotations", "sequences")
        )
        if ambiguous:
            file.note(
                f"{len(ambiguous):,} ambiguous id(s) were kept as proteins of their own, such as "
                + ", ".join(ambiguous[:3])
            )
        if merged := len(places) - len(set(places)):
            file.note(f"{merged:,} id(s) are isoforms or other names of another id in the file")
        report_mangled(file, roster.ids)
        self._joined.append(joins.Joined(file, roster.ids, np.array(places, dtype=np.int64)))

    def close(self) -> tuple[Names, Indices, list[joins.Joined]]:
        """The sorted ids, the place of each of the matcher's proteins, and the files."""
        labels = as_names(protein.label for protein in self.matcher.proteins)
        order = np.array(sorted(range(len(labels)), key=labels.__getitem__), dtype=np.int64)
        places = np.argsort(order).astype(np.int32)
        return (
            labels[order],
            places,
            [joins.Joined(j.file, j.ids, places[j.places]) for j in self._joined],
        )


def _sources(inputs: Inputs) -> Iterator[tuple[str, str, Source]]:
    """Each evidence file with its role and a short name that no other has."""
    given = [
        (role, each if isinstance(each, Source) else Source(each))
        for role in _READERS
        for each in getattr(inputs, role)
    ]
    taken = [source.name for _, source in given if source.name]
    if repeated := [name for name in taken if taken.count(name) > 1]:
        raise GuiltbyError(f"two sources have the name {repeated[0]!r}")
    for role, source in given:
        name = stem = source.name or _short_name(source.path)
        copies = 1
        while not source.name and name in taken:
            name = f"{stem}-{(copies := copies + 1)}"
        taken.append(name)
        yield role, name, source


def _short_name(path: Path) -> str:
    """
    >>> _short_name(Path("4932.protein.physical.links.full.v12.0.txt.gz"))
    'string-physical'
    """
    if re.match(r"\d+\.protein\.(physical\.)?links", path.name):
        return "string-physical" if "physical" in path.name else "string"
    return re.sub(r"(\.[A-Za-z][A-Za-z\d]{1,8})+$", "", path.name)[:32] or "source"


def _evidence(
    inputs: Inputs, proteins: Names, built: dict[str, list[Any]], taxa: Indices
) -> Evidence:
    sources = [each for role in built.values() for each in role]
    sequences = np.full(len(proteins), "", dtype=object)
    for place, sequence in sorted(built["sequences"], key=lambda each: (len(each[1]), each[1])):
        sequences[place] = sequence  # Of a gene's isoforms, the longest comes last and stays.
    stated = np.unique(taxa[taxa > 0])
    if inputs.taxon or len({species(each) for each in stated.tolist()}) == 1:
        # One organism gets one number, whether its files give the species' or the strain's.
        main = inputs.taxon or int(np.bincount(np.searchsorted(stated, taxa[taxa > 0])).argmax())
        main = inputs.taxon or int(stated[main])
        same = np.isin(taxa, [each for each in stated if species(each) == species(main)])
        taxa = np.where(same | ((taxa == 0) & bool(inputs.taxon)), main, taxa)
    return Evidence(
        proteins,
        networks=tuple(each for each in sources if isinstance(each, Network)),
        groups=tuple(each for each in sources if isinstance(each, Groups)),
        profiles=tuple(each for each in sources if isinstance(each, Profiles)),
        sequences=sequences if inputs.sequences else None,
        hits=best_hits(built["hits"], len(proteins)) if inputs.hits else None,
        search=inputs.search or "auto",
        taxa=taxa if taxa.any() else None,
    )
