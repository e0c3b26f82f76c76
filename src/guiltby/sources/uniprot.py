"""UniProt: which proteome an organism has, and its sequences and domains."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import httpx

from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify, track
from guiltby.sources.content import Kind, rows_of, unpacked
from guiltby.sources.downloads import Download, Downloader, transfer_file
from guiltby.sources.organisms import MODEL_ORGANISMS, Organism, model_organism
from guiltby.sources.web import BadContent, Missing, public, request

PROTEOMES = Kind("proteomes", rb"(?i)proteome id\t")
SEQUENCES = Kind("sequences", rb">")
DOMAINS = Kind("domains", rb"Entry\t")
PAGE_SIZE = 500
KINGDOMS = ("Eukaryota", "Bacteria", "Archaea", "Viruses")
REFERENCE_MARKS = ("proteome_type:1", "reference:true")
"""Two ways to ask for reference proteomes. A release may refuse either."""


def find_organism(downloader: Downloader, name: str) -> Organism:
    """A model organism, or else the one organism with a proteome that the name or id leads to."""
    if known := model_organism(name):
        return known
    words = " ".join(re.sub(r'["\\_]', " ", name).split())
    by_id = [f"organism_id:{words}", f"taxonomy_id:{words}"]
    queries = by_id if words.isdecimal() else [f'organism_name:"{words}"']
    narrowed = [f"{query} AND {mark}" for query in queries for mark in REFERENCE_MARKS]
    for query in [*narrowed, *queries]:
        if found := _proteomes(downloader, query):
            return _only_one(found, words)
    names = [each.lower() for organism in MODEL_ORGANISMS for each in organism.names]
    close = get_close_matches(words.lower(), names, n=1, cutoff=0.75)
    hint = f"did you mean {close[0]!r}?" if close else "give a species name or an NCBI taxon id"
    raise GuiltbyError(f"UniProt has no proteome for {name!r}; {hint}")


def _proteomes(downloader: Downloader, query: str) -> list[Organism]:
    """The largest proteome of each taxon."""
    fields = "upid,organism,organism_id,protein_count"
    address = _search(downloader, "proteomes", query=query, format="tsv", fields=fields)
    try:
        rows = rows_of(downloader.get(PROTEOMES, address).path)[1:]
    except Missing:
        if query.endswith(REFERENCE_MARKS):
            return []
        raise
    rows = [row for row in rows if len(row) == 4 and row[2].isdecimal() and row[3].isdecimal()]
    rows.sort(key=lambda row: int(row[3]))
    return list({row[2]: Organism(row[1], int(row[2]), row[0]) for row in rows}.values())[::-1]


def _only_one(found: list[Organism], words: str) -> Organism:
    # UniProt writes "Species name (Common name) (strain ...)".
    exact = [each for each in found if words.lower() in re.split(r" \(|\)", each.name.lower())]
    first, *others = choices = exact or found
    if others:
        listed = "; ".join(f"{each.taxon} for {each.name}" for each in choices[:8])
        raise GuiltbyError(f"{words!r} fits {len(choices)} organisms; give one taxon id: {listed}")
    return model_organism(str(first.taxon)) or first


def sequences(downloader: Downloader, organism: Organism) -> Download:
    """One protein a gene if it is a reference proteome, and otherwise all its entries."""
    folder = f"{downloader.bases['uniprot-files']}/reference_proteomes"
    file = f"{organism.proteome}/{organism.proteome}_{organism.taxon}.fasta.gz"
    entries = _entries(downloader, organism, format="fasta")

    def transfer(client: httpx.Client, address: str, kind: Kind, path: Path) -> str:
        return (_transfer_pages if address == entries else transfer_file)(
            client, address, kind, path
        )

    per_gene = (f"{folder}/{kingdom}/{file}" for kingdom in KINGDOMS)
    found = downloader.get(SEQUENCES, *per_gene, entries, transfer=transfer)
    if found.address == public(entries):
        notify(f"{organism.proteome} has no file of one protein a gene; all its entries are used")
    return found


def domains(downloader: Downloader, organism: Organism) -> Download:
    fields = "accession,id,gene_primary,gene_oln,xref_interpro"
    address = _entries(downloader, organism, format="tsv", fields=fields)
    return downloader.get(DOMAINS, address, transfer=_transfer_pages)


def write_domains(table: Download, fasta: Download, path: Path) -> bool:
    """Write the rows of the proteins in `fasta`, and say whether any has a domain."""
    with unpacked(fasta.path) as stream:
        found = re.findall(rb"(?m)^>(?:\w\w\|)?([^|\s]+)", stream.read())
    accessions = {accession.decode(errors="replace") for accession in found}
    header, *rows = rows_of(table.path)
    text = "".join("\t".join(row) + "\n" for row in rows if row[0] in accessions)
    path.write_text("\t".join(header) + "\n" + text, encoding="utf-8")
    return re.search(r"IPR\d{6}", text) is not None


def _search(downloader: Downloader, collection: str, **query: str) -> str:
    parameters = urlencode(query | {"size": PAGE_SIZE}, safe=":,")
    return f"{downloader.bases['uniprot']}/{collection}/search?{parameters}"


def _entries(downloader: Downloader, organism: Organism, **query: str) -> str:
    return _search(downloader, "uniprotkb", query=f"proteome:{organism.proteome}", **query)


class _Page(NamedTuple):
    header: bytes
    body: bytes
    entries: int
    total: int | None
    release: str
    next: str | None


def _transfer_pages(client: httpx.Client, address: str, kind: Kind, path: Path) -> str:
    first = request(client, address, partial(_read_page, kind, None), encoding="gzip")

    def later_pages() -> Iterator[_Page]:
        page, seen = first, {address}
        while page.next and page.next not in seen:
            seen.add(page.next)
            page = request(client, page.next, partial(_read_page, kind, first), encoding="gzip")
            yield page

    entries, pages = first.entries, ((first.total or 1) - 1) // PAGE_SIZE
    with path.open("wb") as file:
        file.write(first.header + first.body)
        for page in track(later_pages(), f"Downloading {kind.name}", pages):
            if page.release != first.release:
                raise GuiltbyError("UniProt changed its release during the download; fetch again")
            file.write(page.body)
            entries += page.entries
    if first.total not in (None, entries):
        problem = f"sent {entries:,} of the {first.total:,} entries that it announced; fetch again"
        raise GuiltbyError(problem, path=public(address))
    return first.release


def _read_page(kind: Kind, first: _Page | None, response: httpx.Response) -> _Page:
    content, total = response.read(), response.headers.get("X-Total-Results", "")
    if total == "0":
        problem = "no entries; UniProt keeps few outside its reference proteomes"
        raise GuiltbyError(problem, path=public(str(response.url)))
    if b"Error encountered when streaming data" in content:
        raise BadContent("UniProt reported an error in place of data")
    header = b""
    if kind is DOMAINS:
        header = first.header if first else content.partition(b"\n")[0] + b"\n"
    body = content.removeprefix(header).rstrip(b"\n") + b"\n"
    kind.require_start(header + body)
    if header:
        entries = body.count(b"\n")
        if body.count(b"\t") != entries * header.count(b"\t"):
            raise BadContent("a page of the table has broken rows")
    else:
        entries = body.count(b"\n>") + 1
    link = re.search(r'<([^>]+)>;\s*rel="next"', response.headers.get("Link", ""))
    following = str(response.url.join(link[1])) if link else None
    release = response.headers.get("X-UniProt-Release", "")
    return _Page(
        header, body, entries, int(total) if total.isdecimal() else None, release, following
    )
