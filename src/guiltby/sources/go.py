"""The Gene Ontology, and annotations from its consortium or from EBI's GOA."""

import re

from guiltby.core.errors import GuiltbyError
from guiltby.sources.content import Kind, rows_of
from guiltby.sources.downloads import Download, Downloader
from guiltby.sources.organisms import Organism
from guiltby.sources.web import Missing

ONTOLOGY = Kind("ontology", rb"format-version:", rb"data-version: *(?:releases/)?(\S+)")
ANNOTATIONS = Kind(
    "annotations",
    rb"\s*!|(?:[^\t\n]*\t){4}GO:",
    rb"(?i)! *(?:date[- ])?generated: *(\d{4}-\d\d-\d\d)",
)
GOA_INDEX = Kind("goa-index", rb"[^\t\n]*\t\d+\t")
RENAMING = "2026-06-19"


def ontology(downloader: Downloader, release: str | None, *, after: Download) -> Download:
    """A cached one must be as recent as the annotations it comes `after`, or it lacks terms."""
    names = ("go-basic", "go", "gene_ontology") if release else ("go-basic",)
    addresses = (f"{_folder(downloader, release)}/ontology/{name}.obo" for name in names)
    return downloader.get(ONTOLOGY, *addresses, not_before="" if release else after.retrieved)


def annotations(downloader: Downloader, organism: Organism, release: str | None) -> Download:
    if ANNOTATIONS.name in downloader.use:
        return downloader.get(ANNOTATIONS)
    if release and release < RENAMING:
        name = organism.old_go_name
        names = [f"{name}.gaf.gz", f"gene_association.{name}.gz"] if name else []
    else:
        names = [f"gaf/{organism.go_code}-uniprot.gaf.gz"] if organism.go_code else []
    addresses = [f"{_folder(downloader, release)}/annotations/{name}" for name in names]
    if not release:
        return downloader.get(ANNOTATIONS, *addresses or [_at_goa(downloader, organism)])
    if not addresses:
        raise GuiltbyError(
            f"no annotations of {organism.name} are known in the GO release of {release}; "
            "give a GAF with --use annotations=FILE"
        )
    try:
        return downloader.get(ANNOTATIONS, *addresses, release=release)
    except Missing as error:
        raise Missing(f"{error}; only the dates of real GO releases exist") from error


def _folder(downloader: Downloader, release: str | None) -> str:
    return f"{downloader.bases['go-archive']}/{release}" if release else downloader.bases["go"]


def _at_goa(downloader: Downloader, organism: Organism) -> str:
    folder = f"{downloader.bases['goa']}/proteomes"
    index = rows_of(downloader.get(GOA_INDEX, f"{folder}/proteome2taxid").path)
    rows = [row for row in index if len(row) > 2 and row[1] == str(organism.taxon)]
    if not rows:
        raise GuiltbyError(
            f"GOA has no annotations of {organism.name} (taxon {organism.taxon}); give a GAF with "
            "--use annotations=FILE, or start from sequences with `guiltby annotate`"
        )
    # Organelles and plasmids have files of their own under the same taxon.
    part = re.compile(r"\b(mito|chloro|plast|plasmid|apicoplast)", re.IGNORECASE)
    whole = min(rows, key=lambda row: (len(part.findall(row[0])), len(row[0])))
    return f"{folder}/{whole[2]}"
