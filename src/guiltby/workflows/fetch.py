"""From an organism's name to a folder of public data with a `study.toml`."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING

from guiltby import __version__
from guiltby.core.annotations import CURATED
from guiltby.core.arrays import row_counts
from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.events import notify
from guiltby.core.inputs import Inputs, Source
from guiltby.core.study import FEWEST_PROTEINS
from guiltby.formats.annotations import read_annotations
from guiltby.formats.atomic import atomic_outputs, refuse_to_replace
from guiltby.formats.bundle import write_record
from guiltby.formats.ontology import read_ontology
from guiltby.formats.study_file import write_study_file
from guiltby.sources import biogrid as biogrid_source
from guiltby.sources import go, string_db, swissprot, uniprot
from guiltby.sources.addresses import base_addresses
from guiltby.sources.content import packing
from guiltby.sources.downloads import Download, Downloader
from guiltby.sources.organisms import Organism
from guiltby.sources.web import open_client
from guiltby.workflows.files import File

if TYPE_CHECKING:
    import polars as pl

STUDY, RECORD = "study.toml", "fetch.json"
FILE_NAMES = {
    "ontology": "go.obo",
    "annotations": "annotations.gaf",
    "sequences": "sequences.fasta",
    "domains": "domains.tsv",
    "string": "string.links.txt",
    "aliases": "string.aliases.txt",
    "biogrid": "biogrid.tab3.txt.gz",
}
_COLUMNS = ("kind", "address", "release", "retrieved", "sha256")


@dataclass(frozen=True)
class Fetched:
    study_file: Path
    organism: Organism | None
    """None for Swiss-Prot."""
    downloads: tuple[Download, ...]

    def to_frame(self) -> "pl.DataFrame":
        """Each download's kind, address, release, day and checksum."""
        import polars as pl

        return pl.DataFrame(_rows(self.downloads))


def fetch(
    organism: str | int,
    *,
    out: File,
    go_release: str | None = None,
    string: bool = True,
    string_version: str | None = None,
    string_taxon: int | None = None,
    biogrid: bool = False,
    biogrid_release: str | None = None,
    addresses: Mapping[str, str] | None = None,
    use: Mapping[str, File] | None = None,
    refresh: bool = False,
    force: bool = False,
) -> Fetched:
    """Download public data on `organism`, and write `out/study.toml` for `predict`.

    `organism` is a common name, a species name or an NCBI taxon id. "swissprot" gets reviewed
    sequences of all species, for `train`. `addresses` gives services another base address, and
    `use` takes single files from a path or an address. Whatever is in the cache is not
    downloaded again, unless `refresh` is set.
    """
    name, out = str(organism).strip(), Path(out)
    own = {kind: fspath(place) for kind, place in (use or {}).items()}
    biogrid = biogrid or biogrid_release is not None or "biogrid" in own
    reference = name.lower().replace("-", "") == "swissprot"
    _check(name, reference, go_release, string_version, biogrid_release, own, biogrid)
    bases = base_addresses(addresses or {})
    names = [name + suffix for name in FILE_NAMES.values() for suffix in ("", ".gz", ".zip")]
    refuse_to_replace(out, [STUDY, RECORD, *names], force=force)

    with open_client() as client, atomic_outputs(out, record=STUDY, force=force) as folder:
        downloader = Downloader(client, bases, own, refresh)
        found = None if reference else uniprot.find_organism(downloader, name)
        if found is None:
            title, inputs = "Swiss-Prot", _reference(downloader, folder)
        else:
            title = f"{found.name}, taxon {found.taxon}"
            inputs = _proteome(downloader, found, go_release, folder)
            if string:
                taxa = (string_taxon,) if string_taxon else found.taxa
                inputs = _with_string(inputs, downloader, taxa, string_version, folder)
            if biogrid:
                inputs = _with_biogrid(inputs, downloader, found, biogrid_release, folder)
        if go_release:
            notify("only GO is dated: networks and domains may reflect later knowledge")
        _write_record(folder / RECORD, found, downloader.log)
        write_study_file(folder / STUDY, inputs, comment=f"{title}. Sources are in {RECORD}.")
    if days := [each.retrieved for each in downloader.log if each.cached]:
        notify(f"{len(days)} file(s) came from the cache, of {min(days)}; --refresh renews them")
    return Fetched(out / STUDY, found, tuple(downloader.log))


def _check(
    name: str,
    reference: bool,
    go_release: str | None,
    string_version: str | None,
    biogrid_release: str | None,
    use: Mapping[str, str],
    biogrid: bool,
) -> None:
    if not re.search(r"[^\W_]", name):
        raise GuiltbyError("name an organism, such as yeast, 'Homo sapiens' or 9606")
    if reference and (go_release or biogrid):
        raise GuiltbyError("swissprot is the current release alone: no --go-release or --biogrid")
    kinds = ["ontology", "swissprot"] if reference else list(FILE_NAMES)
    for kind in use.keys() - kinds:
        raise unknown_choice("file for --use", kind, kinds)
    for option, value, pattern, example in (
        ("--go-release", go_release, r"\d{4}-\d\d-\d\d", "2021-09-01"),
        ("--string-version", string_version, r"\d+\.\d+", "12.0"),
        ("--biogrid-release", biogrid_release, r"\d+\.\d+\.\d+", "4.4.226"),
    ):
        if value is not None and not re.fullmatch(pattern, value):
            raise GuiltbyError(f"{option} must look like {example}, but is {value!r}")


def _place(download: Download, folder: Path) -> Path:
    name = FILE_NAMES[download.kind] + packing(download.path)
    return shutil.copyfile(download.path, folder / name)


def _reference(downloader: Downloader, folder: Path) -> Inputs:
    flat = swissprot.flat_file(downloader)
    ontology = _place(go.ontology(downloader, None, after=flat), folder)
    fasta, gaf = folder / FILE_NAMES["sequences"], folder / FILE_NAMES["annotations"]
    swissprot.write_reference(flat, fasta, gaf)
    return Inputs(annotations=(gaf,), ontology=ontology, sequences=(fasta,))


def _proteome(
    downloader: Downloader, organism: Organism, go_release: str | None, folder: Path
) -> Inputs:
    annotations = go.annotations(downloader, organism, go_release)
    ontology = go.ontology(downloader, go_release, after=annotations)
    gaf, obo = _place(annotations, folder), _place(ontology, folder)
    codes = _training_codes(gaf, obo)
    sequences, domains = uniprot.sequences(downloader, organism), folder / FILE_NAMES["domains"]
    has_domains = uniprot.write_domains(uniprot.domains(downloader, organism), sequences, domains)
    return Inputs(
        annotations=(gaf,),
        ontology=obo,
        sequences=(_place(sequences, folder),),
        domains=(Source(domains, "interpro"),) if has_domains else (),
        evidence=codes,
        taxon=organism.taxon,
    )


def _training_codes(gaf: Path, obo: Path) -> tuple[str, ...]:
    """Nothing, which means curated evidence, unless `predict` would find too little of it."""
    ontology = read_ontology(obo)
    curated = read_annotations(gaf, ontology).positives(CURATED)
    known = (row_counts(curated[:, ontology.terms_of(aspect)]) > 0 for aspect in "PFC")
    if any(proteins.sum() >= FEWEST_PROTEINS for proteins in known):
        return ()
    notify(
        f"no aspect has {FEWEST_PROTEINS} proteins with curated evidence, so the study trains on "
        "all evidence, and its accuracy means agreement with electronic annotations"
    )
    return ("all",)


def _with_string(
    inputs: Inputs, downloader: Downloader, taxa: tuple[int, ...], version: str | None, folder: Path
) -> Inputs:
    if not (found := string_db.network(downloader, taxa, version or string_db.VERSION)):
        return inputs
    links, aliases = (_place(each, folder) for each in found)
    return replace(inputs, network=(Source(links, "string"),), ids=(aliases,))


def _with_biogrid(
    inputs: Inputs, downloader: Downloader, organism: Organism, release: str | None, folder: Path
) -> Inputs:
    path, everything = (
        folder / FILE_NAMES["biogrid"],
        biogrid_source.interactions(downloader, release),
    )
    if not biogrid_source.write_organism(everything, organism.taxa, path):
        notify(f"BioGRID has no interactions within {organism.name}, so it is left out")
        path.unlink()
        return inputs
    return replace(inputs, network=(*inputs.network, Source(path, "biogrid")))


def _rows(downloads: tuple[Download, ...] | list[Download]) -> list[dict[str, str]]:
    return [{column: getattr(each, column) for column in _COLUMNS} for each in downloads]


def _write_record(path: Path, organism: Organism | None, downloads: list[Download]) -> None:
    about = organism and {key: asdict(organism)[key] for key in ("name", "taxon", "proteome")}
    record = {"format": 1, "guiltby": __version__, "organism": about, "files": _rows(downloads)}
    write_record(path, record)
