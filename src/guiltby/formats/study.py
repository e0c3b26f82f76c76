"""Read all the files of a study, and join them under one set of ids."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import Indices
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import track
from guiltby.core.evidence import Evidence, Groups, Network, Profiles
from guiltby.core.inputs import Inputs, Source
from guiltby.core.ontology import Ontology
from guiltby.core.study import Study
from guiltby.formats import joins
from guiltby.formats.annotations import read_statements
from guiltby.formats.annotations.eco import chosen_codes
from guiltby.formats.annotations.statements import Statements
from guiltby.formats.annotations.terms import (
    assemble,
    implied_ontology,
    read_term_list,
    usable_rows,
)
from guiltby.formats.fasta import read_fasta
from guiltby.formats.files import InputFile, Readable, each_of
from guiltby.formats.groups import read_groups
from guiltby.formats.hits import best_hits, read_hits
from guiltby.formats.identifiers.lookup import find_roster
from guiltby.formats.identifiers.maps import read_id_map
from guiltby.formats.identifiers.names import Roster, species, stem
from guiltby.formats.networks import read_network
from guiltby.formats.ontology import read_ontology
from guiltby.formats.parts import Context, Part
from guiltby.formats.profiles import read_profiles
from guiltby.formats.register import Census, Register
from guiltby.formats.study_file import named_sources


def _read_sequences(file: InputFile) -> Part:
    fasta = read_fasta(file)

    def build(name: str, places: Indices, size: int) -> list[tuple[int, str]]:
        return list(zip(places, fasta.sequences, strict=True))

    return Part(fasta.roster(), build)


_READERS: dict[str, Callable[[InputFile, Source, Context], Part]] = {
    "network": read_network,
    **dict.fromkeys(("expression", "features"), read_profiles),
    **dict.fromkeys(("domains", "complexes", "localization"), read_groups),
    "hits": read_hits,
    "orthologs": read_groups,
}
"""In the order of reading: a protein goes by the id of the first file that has it."""
_ROLES = "sequences", *_READERS


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Matching makes many small containers and no cycles, so searching for those is waste."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def load_study(inputs: Inputs, *, problems: list[GuiltbyError] | None = None) -> Study:
    """Given a list of `problems`, files that do not fit together are added to it, not raised."""

    def refuse(error: GuiltbyError) -> None:
        if problems is None:
            raise error
        problems.append(error)

    codes, sources = chosen_codes(inputs.evidence), list(named_sources(inputs, _ROLES))
    if not (sources or inputs.annotations or inputs.ontology or inputs.ids):
        raise GuiltbyError("no inputs: give a study.toml, or --annotations and some evidence")
    if inputs.ontology and inputs.flat:
        raise GuiltbyError("--flat takes terms without a hierarchy, so it excludes --ontology")
    maps = [read_id_map(InputFile(path, "ids")) for path in inputs.ids]
    scheme = [InputFile(inputs.ontology, "ontology")] if inputs.ontology else []
    found = [read_statements(path, taxon=inputs.taxon) for path in inputs.annotations]
    ontology = read_ontology(*scheme) if scheme else _implied(found, inputs.flat, refuse)
    stated = [usable_rows(each, ontology) for each in found]

    # Sequences are read first, as their headers tell which annotated ids are of one gene.
    files = [InputFile(source.path, role) for role, _, source in sources]
    parts = [_read_sequences(file) for file in files[: len(inputs.sequences)]]
    genes = {stem(name): gene for part in parts for name, gene in part.roster.genes.items() if gene}
    register = Register(maps, inputs.taxon)
    for each in found:
        register.add(each.file, _with_genes(each.roster, genes))
    with ThreadPoolExecutor(1) as background:
        for at, (role, _, source) in enumerate(track(sources, "Reading", len(sources))):
            if role != "sequences":
                parts.append(_READERS[role](files[at], source, register.context()))
            background.submit(files[at].sha256)  # Matching and building keep only one core busy.
            register.add(files[at], parts[at].roster)
        census = register.close()
        for error in joins.mismatches(census.files, census.proteins):
            refuse(error)
        built: dict[str, list[Any]] = {role: [] for role in _ROLES}
        size = len(census.proteins)
        for (role, name, _), joined in zip(sources, census.files[len(found) :], strict=True):
            built[role] += parts.pop(0).build(name, joined.places, size)

    places = [joined.by_id() for joined in census.files[: len(found)]]
    lists = [InputFile(inputs.terms, "terms")] if inputs.terms else []
    wanted = read_term_list(lists[0], ontology) if lists else None
    unjoined = [file.report() for file in (*scheme, *lists, *(each.file for each in maps))]
    return Study(
        _evidence(inputs, census, built),
        assemble(census.proteins, ontology, list(zip(stated, places, strict=True))),
        codes,
        wanted=wanted,
        symbols=census.symbols,
        aliases=census.aliases,
        files=(*joins.reports(census.files, size), *unjoined),
    )


def annotations_for(
    study: Study, sources: Readable | Sequence[Readable], *, as_is: bool = False
) -> Annotations:
    """Further annotations, such as a later release, on the study's proteins and ontology.

    Statements about proteins outside the study are left out, with a notice.
    """
    taxa = () if study.evidence.taxa is None else np.unique(study.evidence.taxa).tolist()
    organisms = {species(each) for each in taxa if each}
    parts = []
    for source in each_of(sources):
        found = read_statements(source, taxon=min(organisms) if len(organisms) == 1 else None)
        ids, places = found.roster.ids, find_roster(found.roster, study)
        lost = places.count(-1)
        if len(ids) - lost < joins.ALMOST_NOTHING * min(len(ids), len(study)):
            raise joins.no_match(found.file, ids, list(study.proteins), "the study")
        if lost:
            found.file.note(f"{lost:,} of its {len(ids):,} ids are not in the study", aloud=True)
        rows = usable_rows(found, study.ontology, as_is=as_is)
        parts.append((rows, dict(zip(ids, places, strict=True))))
    return assemble(study.proteins, study.ontology, parts)


def _with_genes(roster: Roster, genes: dict[str, str]) -> Roster:
    own = {name: genes[stem(name)] for name in roster.ids if genes and stem(name) in genes}
    return replace(roster, genes=own | roster.genes)


def _implied(
    found: Sequence[Statements], flat: bool, refuse: Callable[[GuiltbyError], None]
) -> Ontology:
    try:
        return implied_ontology(found, flat=flat)
    except GuiltbyError as error:
        refuse(error)
        return implied_ontology(found, flat=True)


def _evidence(inputs: Inputs, census: Census, built: dict[str, list[Any]]) -> Evidence:
    sources = [each for role in built.values() for each in role]
    sequences = np.full(len(census.proteins), "", dtype=object)
    for place, sequence in sorted(built["sequences"], key=lambda each: (len(each[1]), each[1])):
        sequences[place] = sequence  # Of a gene's isoforms, the longest comes last and stays.
    return Evidence(
        census.proteins,
        networks=tuple(each for each in sources if isinstance(each, Network)),
        groups=tuple(each for each in sources if isinstance(each, Groups)),
        profiles=tuple(each for each in sources if isinstance(each, Profiles)),
        sequences=sequences if inputs.sequences else None,
        hits=best_hits(built["hits"], len(census.proteins)) if inputs.hits else None,
        search=inputs.search or "auto",
        taxa=census.taxa,
    )
