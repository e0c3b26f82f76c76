"""One small lab's files, as rows, and a study put into plain values for comparison."""

import io
import re

import numpy as np
import openpyxl

from guiltby import read_study
from tests.studies import RESIDUES

SIZE, MODULES = 120, 4
IDS = [f"Q{10001 + i}" for i in range(SIZE)]
ORFS = [f"YAL{i + 1:03}W" for i in range(SIZE)]
GENES = [str(850001 + 7 * i) for i in range(SIZE)]
SYMBOLS = [f"{'ABCDEFGHIJKL'[i // 10]}XZ{i % 10 + 1}" for i in range(SIZE)]
ANNOTATED = range(100)
ROOT, BRANCH, SECONDARY, OBSOLETE = "GO:0008150", "GO:0000010", "GO:0000091", "GO:0000092"
TERMS = [f"GO:000000{m + 1}" for m in range(MODULES)]


def stanza(term, *tags, namespace="biological_process"):
    return "\n".join(
        ["[Term]", f"id: {term}", f"name: of {term}", f"namespace: {namespace}", *tags]
    )


def obo(*stanzas):
    return "\n\n".join(["format-version: 1.2\ndata-version: releases/2024-01-01", *stanzas]) + "\n"


OBO = obo(
    stanza(ROOT),
    stanza(BRANCH, f"is_a: {ROOT} ! process"),
    stanza(TERMS[0], f"alt_id: {SECONDARY}", f"is_a: {BRANCH}"),
    stanza(TERMS[1], f"relationship: part_of {BRANCH} ! branch"),
    *(stanza(term, f"is_a: {ROOT}") for term in TERMS[2:]),
    stanza(OBSOLETE, "is_obsolete: true", f"replaced_by: {TERMS[1]}"),
)

_rng = np.random.default_rng(0)
PAIRS = [(i, (i + step) % SIZE) for i in range(SIZE) for step in (4, 8, 13)[: 2 + (i % 3 == 0)]]
WEIGHTS = _rng.integers(20, 100, len(PAIRS)) / 100
VALUES = (
    _rng.normal(size=(MODULES, 6))[np.arange(SIZE) % MODULES] + _rng.normal(size=(SIZE, 6))
).round(2)
SEQUENCES = ["M" + "".join(_rng.choice(RESIDUES, 70)) for _ in range(SIZE)]

TABLES = {
    "annotations": [["protein", "term"], *([IDS[i], TERMS[i % MODULES]] for i in ANNOTATED)],
    "network": [
        ["protein1", "protein2", "weight"],
        *([ORFS[i], ORFS[j], f"{w}"] for (i, j), w in zip(PAIRS, WEIGHTS, strict=True)),
    ],
    "domains": [["protein", "domain"], *([IDS[i], f"PF0000{i % 8}"] for i in range(SIZE))],
    "complexes": [["protein", "complex"], *([ORFS[i], f"C{i % 20}"] for i in range(60))],
    "localization": [
        ["gene", "compartment"],
        *([SYMBOLS[i], ("nucleus", "cytosol", "vacuole")[i % 3]] for i in range(SIZE)),
    ],
    "orthologs": [["protein", "group"], *([IDS[i], f"OG{i % 40}"] for i in range(SIZE))],
    "expression": [
        ["gene", "heat", "cold", "salt", "acid", "light", "dark"],
        *([GENES[i], *map(str, VALUES[i])] for i in range(SIZE)),
    ],
    "features": [
        ["protein", "size", "charge"],
        *([IDS[i], *map(str, -VALUES[i, :2])] for i in range(SIZE)),
    ],
    "hits": [
        [
            "qseqid",
            "sseqid",
            "pident",
            "length",
            "mismatch",
            "gapopen",
            "qstart",
            "qend",
            "sstart",
            "send",
            "evalue",
            "bitscore",
        ],
        *(
            [IDS[i], IDS[(i + 12) % SIZE], *f"45.5 70 3 0 1 70 1 70 1e-20 {80.5 + i}".split()]
            for i in range(SIZE)
        ),
    ],
    "ids": [
        ["uniprot", "orf", "entrez", "symbol"],
        *map(list, zip(IDS, ORFS, GENES, SYMBOLS, strict=True)),
    ],
}
"""Each with its header first."""
FASTA = "".join(f">{name}\n{residues}\n" for name, residues in zip(IDS, SEQUENCES, strict=True))


def gaf_row(protein, term, code="IDA", qualifier="", symbol="", synonyms="", taxon=559292):
    middle = [qualifier, term, "PMID:1", code, "", "P", "a protein", synonyms, "protein"]
    return ["UniProtKB", protein, symbol, *middle, f"taxon:{taxon}", "20200131", "SGD", "", ""]


GAF = [gaf_row(IDS[i], TERMS[i % MODULES], symbol=SYMBOLS[i]) for i in ANNOTATED]
GAF.append(gaf_row(IDS[0], TERMS[2], qualifier="NOT", symbol=SYMBOLS[0]))


def text(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def workbook(rows, **further_sheets):
    """Under a title, with numbers stored as numbers, and beside an empty sheet."""
    book = openpyxl.Workbook()
    book.active.append(["Table S1"])
    sheets = [(book.create_sheet(name), each) for name, each in further_sheets.items()]
    for sheet, each in [(book.active, rows), *sheets]:
        for row in each:
            sheet.append([float(c) if re.fullmatch(r"-?[\d.]+(e-\d+)?", c) else c for c in row])
    book.create_sheet("empty")
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SPLINTERS = [
    *"\t\n\r ,;|\"'#!>[]{}*-.:=\\\x00\xa0\u0661\xb2\u2028\x0b",
    *("", "\t\t\t", "\n\n", "NOT", "nan", "inf", "-1", "1e999", "1e300", "0", "9" * 30, "GO:"),
    *("[Term]", "is_a: GO:0000001", "id:", "taxon:", "OX=", "line", "^.*$", "1,5", "protein"),
]


def damaged(text, rng):
    pieces = re.split(r"([\t\n ,;|])", text)
    for _ in range(rng.choice([1, 1, 2, 5, 20])):
        at = int(len(pieces) * rng.random() ** 3)  # The first lines decide the most.
        match rng.randrange(6):
            case 0:
                pieces[at:] = [""]
            case 1:
                pieces[at : at + rng.randrange(12)] = [""]
            case 2:
                pieces.insert(at, rng.choice(pieces))
            case 3:
                pieces[at] += rng.choice(SPLINTERS)
            case 4:
                pieces[at] = rng.choice(SPLINTERS)
            case _:
                old, new = pieces[at], rng.choice(SPLINTERS)
                pieces = [new if piece == old else piece for piece in pieces]
    return "".join(pieces)


def write(folder, **contents):
    """Write text, bytes or rows under each role's name, and give the options that name them."""
    folder.mkdir(exist_ok=True)
    for role, content in contents.items():
        content = content if isinstance(content, str | bytes) else text(content)
        (folder / role).write_bytes(content.encode() if isinstance(content, str) else content)
    return {role: folder / role for role in contents}


def files(folder, *roles, **changed):
    """The options for `roles`, with all that it takes to join them, or else for every file."""
    clean = {**TABLES, "ontology": OBO, "sequences": FASTA}
    needed = ("annotations", "ontology", "ids", *roles) if roles or changed else clean
    return write(folder, **{role: clean[role] for role in needed} | changed)


def study_from(folder, *roles, **changed):
    return read_study(**files(folder, *roles, **changed))


def cells(matrix, rows, columns):
    entries = matrix.tocoo()
    values = entries.data.astype(float).round(6).tolist()
    return dict(zip(zip(rows[entries.row], columns[entries.col], strict=True), values, strict=True))


def links(study, which=0):
    """Each link once, with its weight."""
    both = cells(study.evidence.networks[which].weights, study.proteins, study.proteins)
    return {pair: weight for pair, weight in both.items() if pair[0] < pair[1]}


def members(study, which=0):
    groups = study.evidence.groups[which]
    return set(cells(groups.members, study.proteins, groups.labels))


def said(annotations):
    """(protein, term, code), with "NOT " before the code of a negative statement."""
    codes = np.where(annotations.negated, "NOT ", "") + annotations.code
    names = annotations.proteins[annotations.protein], annotations.ontology.ids[annotations.term]
    return sorted(zip(*names, codes.tolist(), strict=True))


def content(study):
    """All that a method can see."""
    evidence, hits = study.evidence, study.evidence.hits
    hit_columns = ("query", "subject", "bits", "identity", "length", "evalue") if hits else ()
    return {
        "proteins": study.proteins.tolist(),
        "terms": cells(study.ontology.parents, study.ontology.ids, study.ontology.ids),
        "annotations": sorted(set(said(study.annotations))),
        "networks": [links(study, i) for i in range(len(evidence.networks))],
        "groups": [sorted(members(study, i)) for i in range(len(evidence.groups))],
        "profiles": [np.nan_to_num(each.values, nan=-99).tolist() for each in evidence.profiles],
        "sequences": None if evidence.sequences is None else evidence.sequences.tolist(),
        "hits": [np.nan_to_num(getattr(hits, name)).tolist() for name in hit_columns],
    }
