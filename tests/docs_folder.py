"""A working folder with the files that the docs name, cut from the bundled example."""

import lzma
import re
from collections import Counter

from guiltby.workflows.demo import EXAMPLE

CENTRE, SIZE, FEWEST_USES = "Q13503", 160, 8
"""MED21, about which the docs ask, and its partners."""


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
    fasta = _records("sequences.fasta", ">")
    ours = [each for each in fasta if set(re.split(r"[>| ]", each.split("\n")[0])) & chosen]
    header = set(_rows("hits.tsv")[0])
    contents = {
        "annotations.gaf": "!gaf-version: 2.1\n" + _text(row for row in gaf if row[4] in common),
        "go-basic.obo": _stanzas_above(common),
        "goslim_generic.obo": _stanzas_above({min(common)}),
        "network.tsv": _text(row for row in links if {*row[:2]} <= chosen),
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
    study = EXAMPLE.read_text().replace(".xz", "")
    for theirs, name in {
        "go.obo": "go-basic.obo",
        "pfam": "domains",
        "sequences.": "proteins.",
    }.items():
        study = study.replace(f'"{theirs}', f'"{name}')
    (folder / "study.toml").write_text(study)
