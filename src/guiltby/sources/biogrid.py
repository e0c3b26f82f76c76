"""BioGRID, which has one file for all organisms."""

import gzip
import re
import zipfile
from collections.abc import Collection
from pathlib import Path

import httpx

from guiltby.sources.content import Kind, packing, unpacked
from guiltby.sources.downloads import Download, Downloader, transfer_file

INTERACTIONS = Kind("biogrid", rb"#BioGRID Interaction ID\t")


def interactions(downloader: Downloader, release: str | None) -> Download:
    folder = f"Release-Archive/BIOGRID-{release}" if release else "Latest-Release"
    address = f"{downloader.bases['biogrid']}/{folder}/BIOGRID-ALL-{release or 'LATEST'}.tab3.zip"
    return downloader.get(INTERACTIONS, address, transfer=_transfer)


def _transfer(client: httpx.Client, address: str, kind: Kind, path: Path) -> str:
    modified = transfer_file(client, address, kind, path)
    if packing(path) != ".zip":
        return modified
    with zipfile.ZipFile(path) as archive:
        version = re.search(r"\d+\.\d+\.\d+", archive.namelist()[0])
    return version[0] if version else modified


def write_organism(everything: Download, taxa: Collection[int], path: Path) -> set[str]:
    """Write the rows in which both partners have one of `taxa`. Returns the kinds among them."""
    wanted, kinds = {b"%d" % taxon for taxon in taxa}, set()
    with unpacked(everything.path) as rows, gzip.GzipFile(path, "wb", 1, mtime=0) as out:
        out.write(rows.readline())
        for row in rows:
            cells = row.split(b"\t", 17)
            if len(cells) > 17 and cells[15] in wanted and cells[16] in wanted:
                kinds.add(cells[12].decode(errors="replace"))
                out.write(row)
    return kinds
