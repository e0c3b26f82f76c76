"""Reviewed proteins with curated GO evidence, from Swiss-Prot's flat file.

UniProt's tables carry no evidence codes, and GOA's file for all species is over 10 GB. The flat
file has sequences, taxa and coded annotations from one release.
"""

import re
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path

from guiltby.core.annotations import CURATED
from guiltby.core.errors import GuiltbyError
from guiltby.sources.content import CHUNK_BYTES, Kind, unpacked
from guiltby.sources.downloads import Download, Downloader

FLAT_FILE = Kind("swissprot", rb"ID   \w+ +Reviewed;")

_STATEMENT = re.compile(
    rf"\nDR   GO; (GO:\d{{7}}); ([PFC]):.*; ({'|'.join(sorted(CURATED))}):(.*)\."
)
_ENTRY = re.compile(r"ID   (\w+).*\nAC   (\w+)")
_GENE = re.compile(r"\nGN   Name=([^\s;]+)")
_TAXON = re.compile(r"\nOX   NCBI_TaxID=(\d+)")
_SEQUENCE = re.compile(r"\nSQ   .*\n((?s:.+))")


def flat_file(downloader: Downloader) -> Download:
    address = f"{downloader.bases['uniprot-files']}/complete/uniprot_sprot.dat.gz"
    return downloader.get(FLAT_FILE, address)


def write_reference(flat: Download, fasta: Path, gaf: Path) -> None:
    """Write the proteins that have a curated annotation, and those annotations."""
    with fasta.open("w", encoding="utf-8") as sequences, gaf.open("w", encoding="utf-8") as rows:
        rows.write("!gaf-version: 2.1\n")
        for record in _records(flat.path):
            if not (statements := _STATEMENT.findall(record)):
                continue
            entry, taxon, sequence = (each.search(record) for each in (_ENTRY, _TAXON, _SEQUENCE))
            if not (entry and taxon and sequence):
                problem = f"the record {record[:30]!r} lacks its accession, taxon or sequence"
                raise GuiltbyError(problem, path=flat.address)
            (name, accession), gene = entry.groups(), _GENE.search(record)
            header = f"sp|{accession}|{name} OX={taxon[1]}" + (f" GN={gene[1]}" if gene else "")
            sequences.write(f">{header}\n{''.join(sequence[1].split())}\n")
            symbol = gene[1] if gene else accession
            rows.writelines(
                f"UniProtKB\t{accession}\t{symbol}\t\t{term}\t\t{code}\t\t{aspect}\t\t\tprotein\t"
                f"taxon:{taxon[1]}\t\t{source}\t\t\n"
                for term, aspect, code, source in statements
            )
        if not sequences.tell():
            raise GuiltbyError("has no curated GO annotations", path=flat.address)


def _records(path: Path) -> Iterator[str]:
    rest = ""
    with unpacked(path) as stream, TextIOWrapper(stream, "utf-8", "replace") as text:
        while chunk := text.read(CHUNK_BYTES):
            *whole, rest = re.split(r"\n//.*\n", rest + chunk)
            yield from whole
    if rest.strip():
        yield rest.rstrip().removesuffix("//")
