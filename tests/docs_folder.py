"""A working folder with the files that the docs name, cut from the bundled example."""

import gzip
import lzma
import re
from collections import Counter

from guiltby.core.annotations import CURATED
from guiltby.sources.string_db import VERSION
from guiltby.workflows.demo import EXAMPLE
from tests.services import gzipped

CENTRE, SIZE, FEWEST_USES = "Q13503", 160, 8
"""MED21, about which the docs ask, and its partners."""
ORGANISMS = {"YEAST": ("UP000002311", 559292, 4932), "HUMAN": ("UP000005640", 9606, 9606)}
"""The proteome, the taxon and STRING's taxon of those that the docs fetch."""
PREDICTOR = """#!/bin/sh
while read -r protein; do cut -f 2 "$1" | sort -u | sed "s/.*/$protein\t&\t0.5/"; done < "$2"
"""


def _rows(name):
    lines = lzma.decompress((EXAMPLE.parent / f"{name}.xz").read_bytes()).decode().splitlines()
    return [line.split("\t") for line in lines if not line.startswith("!")]


def _records(name, start):
    text = lzma.decompress((EXAMPLE.parent / f"{name}.xz").read_bytes()).decode()
    return re.split(rf"(?m)^(?={re.escape(start)})", text)[1:]


def _text(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def _around_the_centre(links):
    chosen = {CENTRE}
    while len(chosen) < SIZE:
        leaving = [(a, b) for a, b, _ in links if (a in chosen) != (b in chosen)]
        outside = Counter(b if a in chosen else a for a, b in leaving)
        chosen |= {protein for protein, _ in outside.most_common(SIZE - len(chosen))}
    return chosen


def _stanzas_above(terms):
    stanzas = {re.search(r"id: (\S+)", each)[1]: each for each in _records("go.obo", "[Term]")}
    while parents := {p for t in terms for p in re.findall(r"is_a: (\S+)", stanzas[t])} - terms:
        terms = terms | parents
    return "format-version: 1.2\n\n" + "".join(stanzas[term] for term in sorted(terms))


def fill(folder):
    """The files, and a `study.toml` like the example's."""
    links = _rows("network.tsv")[1:]
    chosen = _around_the_centre(links)
    gaf = [row for row in _rows("annotations.gaf") if row[1] in chosen]
    common = {term for term, uses in Counter(row[4] for row in gaf).items() if uses >= FEWEST_USES}
    gaf, later = [row for row in gaf if row[4] in common], {*sorted(chosen - {CENTRE})[::10]}
    curated = [(row[1], row[4]) for row in gaf if row[6] in CURATED and not row[3]]
    links = [row for row in links if {*row[:2]} <= chosen]
    fasta = _records("sequences.fasta", ">")
    ours = [each for each in fasta if set(re.split(r"[>| ]", each.split("\n")[0])) & chosen]
    header = set(_rows("hits.tsv")[0])
    contents = {
        "annotations.gaf": "!gaf-version: 2.1\n" + _text(row for row in gaf if row[1] not in later),
        "later.gaf": "!gaf-version: 2.1\n" + _text(gaf),
        "train.tsv": _text(pair for pair in curated if pair[0] not in later),
        "truth.tsv": _text(pair for pair in curated if pair[0] in later),
        "theirs.tsv": _text((*pair, "0.5") for pair in curated),
        "my-predictor": PREDICTOR,
        "go-basic.obo": _stanzas_above(common),
        "goslim_generic.obo": _stanzas_above({min(common)}),
        "network.tsv": _text(links),
        "atted.tsv": "a\tb\tMR\n" + _text((a, b, f"{1 / float(w):.2f}") for a, b, w in links),
        "ids.tsv": _text(sorted({(row[1], row[2]) for row in gaf})),
        "domains.tsv": _text(row for row in _rows("pfam.tsv") if row[0] in chosen),
        "hits.tsv": _text(row for row in _rows("hits.tsv") if {*row[:2]} <= chosen | header),
        "proteins.fasta": "".join(ours),
        "new-genome.fasta": "".join(
            f">g{i}\n{x.split(chr(10), 1)[1]}" for i, x in enumerate(ours[:20])
        ),
        "genes.txt": _text([p] for p in sorted({r[2] for r in gaf if r[4] == "GO:0016592"})),
    }
    for name, content in contents.items():
        (folder / name).write_text(content)
    (folder / "my-predictor").chmod(0o755)
    study = EXAMPLE.read_text().replace(".xz", "")
    for theirs, name in {
        "go.obo": "go-basic.obo",
        "pfam": "domains",
        "sequences.": "proteins.",
    }.items():
        study = study.replace(f'"{theirs}', f'"{name}')
    (folder / "study.toml").write_text(study)


def publish(folder, services):
    """Serve the folder's files in the publishers' formats, as every organism's and Swiss-Prot's."""

    def table(name):
        lines = (folder / name).read_text().splitlines()
        return [line.split("\t") for line in lines if not line.startswith("!")]

    gaf, fasta = table("annotations.gaf"), (folder / "proteins.fasta").read_text()
    sequences = dict(re.findall(r"(?m)^>sp\|(\w+).*\n(\w+)", fasta))
    services.files["/go/ontology/go-basic.obo"] = (folder / "go-basic.obo").read_bytes()
    services.files["/uniprot-files/complete/uniprot_sprot.dat.gz"] = gzipped(
        *(
            f"ID   {protein}_HUMAN   Reviewed;\nAC   {protein};\nOX   NCBI_TaxID=9606;\n"
            + "".join(f"DR   GO; {r[4]}; {r[8]}:a; {r[6]}:b.\n" for r in gaf if r[1] == protein)
            + f"SQ   SEQUENCE\n     {sequence}\n//"
            for protein, sequence in sequences.items()
        )
    )
    for code, (proteome, taxon, string) in ORGANISMS.items():
        proteins = f"reference_proteomes/Eukaryota/{proteome}/{proteome}_{taxon}.fasta.gz"
        of_string = f"/string/protein.{{0}}.v{VERSION}/{string}.protein.{{0}}.v{VERSION}.txt.gz"
        services.files |= {
            f"/go/annotations/gaf/{code}-uniprot.gaf.gz": gzipped(
                "!gaf-version: 2.1", _text(gaf).replace("taxon:9606", f"taxon:{taxon}")
            ),
            f"/uniprot-files/{proteins}": gzip.compress(fasta.encode()),
            of_string.format("links.detailed"): gzipped(
                "protein1 protein2 coexpression experimental combined_score",
                *(f"{string}.{a} {string}.{b} 0 700 700" for a, b, _ in table("network.tsv")),
            ),
            of_string.format("aliases"): gzipped(
                "#string_protein_id\talias\tsource",
                *(f"{string}.{protein}\t{protein}\tUniProt_AC" for protein in sequences),
            ),
        }
        services.entries[f"proteome:{proteome}", "tsv"] = (
            "Entry\tEntry Name\tGene Names (primary)\tGene Names (ordered locus)\tInterPro",
            [f"{p}\t\t\t\tIPR0{domain[2:]};" for p, domain in dict(table("domains.tsv")).items()],
        )
