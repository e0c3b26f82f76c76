"""STRING: links with a score for each channel, and the names of their proteins."""

from collections.abc import Sequence
from contextlib import suppress

from guiltby.core.events import notify
from guiltby.sources.content import Kind, rows_of
from guiltby.sources.downloads import Download, Downloader
from guiltby.sources.web import Missing

VERSION = "12.5"
SPECIES = Kind("string-species", rb"#+ ?taxon_id\t")
LINKS = Kind("string", rb"protein1 protein2 ")
ALIASES = Kind("aliases", rb"#+ ?string_protein_id")


def network(
    downloader: Downloader, taxa: Sequence[int], version: str
) -> tuple[Download, Download] | None:
    """Links and aliases, under the first of an organism's `taxa` that STRING knows."""
    base = downloader.bases["string"]
    if LINKS.name not in downloader.use:
        with suppress(Missing):
            species = downloader.get(SPECIES, f"{base}/species.v{version}.txt", release=version)
            listed = {row[0] for row in rows_of(species.path)}
            if not any(str(taxon) in listed for taxon in taxa):
                notify(
                    f"STRING {version} does not list taxon {taxa[-1]}, so it is left out; "
                    "if it has the organism under another id, give --string-taxon"
                )
                return None
            taxa = [taxon for taxon in taxa if str(taxon) in listed][:1]

    def get(kind: Kind, name: str) -> Download:
        addresses = (f"{base}/{name}.v{version}/{taxon}.{name}.v{version}.txt.gz" for taxon in taxa)
        return downloader.get(kind, *addresses, release=version)

    return get(LINKS, "protein.links.detailed"), get(ALIASES, "protein.aliases")
