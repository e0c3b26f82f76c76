"""A made-up organism of 300 proteins as files, and plain readers of what a run writes.

Its proteins fall into modules. The network tells a module's processes, and the domains a
function that is independent of them. Component is too small to learn from.
"""

import csv
import gzip
from collections import defaultdict

import numpy as np

SIZE, MODULES = 300, 6
IDS = [f"Q{10001 + i}" for i in range(SIZE)]
SYMBOLS = [f"GEN{i}" for i in range(SIZE)]
ORFS = [f"YAL{i + 1:03}W" for i in range(SIZE)]

ROOTS = {"P": "GO:0008150", "F": "GO:0003674", "C": "GO:0005575"}
BRANCHES = ["GO:0000010", "GO:0000011"]
PATHWAYS = [f"GO:000010{m}" for m in range(MODULES)]
STEPS = [f"GO:000011{m}" for m in range(MODULES)]
ACTIVITIES = [f"GO:000020{m}" for m in range(MODULES)]
UNUSED, NUCLEUS, BINDING = "GO:0000120", "GO:0005634", "GO:0005515"
SECONDARY, REPLACED, OBSOLETE = "GO:0000901", "GO:0000902", "GO:0000903"
TERMS = {
    **{root: (aspect, f"all of {aspect}", None) for aspect, root in ROOTS.items()},
    **{term: ("P", f"branch {b}", ROOTS["P"]) for b, term in enumerate(BRANCHES)},
    **{term: ("P", f"pathway {m}", BRANCHES[m % 2]) for m, term in enumerate(PATHWAYS)},
    **{term: ("P", f"step of pathway {m}", PATHWAYS[m]) for m, term in enumerate(STEPS)},
    **{term: ("F", f"activity {m}", ROOTS["F"]) for m, term in enumerate(ACTIVITIES)},
    ACTIVITIES[5]: ("F", "=SUM(A1:A9)", ROOTS["F"]),
    UNUSED: ("P", "unused step", PATHWAYS[0]),
    BINDING: ("F", "protein binding", ROOTS["F"]),
    NUCLEUS: ("C", "nucleus", ROOTS["C"]),
}
"""Aspect, name and parent."""

ANNOTATED, UNKNOWN = range(240), range(240, 298)
SHALLOW = range(24)
"""These have their pathway, but not yet its step."""
DENIED, SUGGESTED, FORMULA, ONLY_ND, ONLY_BINDING = 240, 241, 242, 243, 244
LONERS = 298, 299
"""Annotated in process, but in no evidence file."""
SYMBOLS[FORMULA] = "=1+1"


def module(i):
    return i % MODULES


def family(i):
    return i // MODULES % MODULES


def above(term):
    """The term and its ancestors."""
    return {term} | above(TERMS[term][2]) if term else set()


STATEMENTS = [
    *((i, PATHWAYS[module(i)], "IDA", "") for i in ANNOTATED),
    *((i, STEPS[module(i)], "IMP", "") for i in ANNOTATED if i not in SHALLOW),
    *((i, ACTIVITIES[family(i)], "IDA", "") for i in ANNOTATED),
    *((i, NUCLEUS, "IDA", "") for i in range(30)),
    *((i, STEPS[module(i)], "TAS", "") for i in LONERS),
    (DENIED, PATHWAYS[module(DENIED)], "IDA", "NOT"),
    (SUGGESTED, STEPS[module(SUGGESTED)], "IEA", ""),
    (FORMULA, NUCLEUS, "IEA", ""),
    (ONLY_ND, ROOTS["P"], "ND", ""),
    (ONLY_BINDING, BINDING, "IPI", ""),
]
KNOWN = {
    (IDS[i], each)
    for i, term, code, negation in STATEMENTS
    if code not in ("IEA", "ND") and not negation and term != BINDING
    for each in above(term)
}
FORBIDDEN = {(IDS[DENIED], terms[module(DENIED)]) for terms in (PATHWAYS, STEPS)}


def ontology(terms=TERMS):
    spaces = {"P": "biological_process", "F": "molecular_function", "C": "cellular_component"}
    lines = ["format-version: 1.2"]
    for term in terms:
        aspect, name, parent = TERMS[term]
        lines += ["", "[Term]", f"id: {term}", f"name: {name}", f"namespace: {spaces[aspect]}"]
        lines += [f"is_a: {parent}"] * (parent in terms)
        lines += [f"alt_id: {SECONDARY}"] * (term == STEPS[0])
    for term, successor in {REPLACED: [f"replaced_by: {STEPS[1]}"], OBSOLETE: []}.items():
        lines += ["", "[Term]", f"id: {term}", f"name: was {term}", "namespace: biological_process"]
        lines += ["is_obsolete: true", *successor]
    return "\n".join(lines) + "\n"


def gaf(statements=STATEMENTS):
    return [
        [
            *("UniProtKB", IDS[i], SYMBOLS[i], negation, term, "PMID:1", code, "", TERMS[term][0]),
            *("", ORFS[i], "protein", "taxon:4932", "20200131", "SGD", "", ""),
        ]
        for i, term, code, negation in statements
    ]


def _evidence():
    rng, covered = np.random.default_rng(0), range(LONERS[0])

    def pairs(kind, count, noise):
        for i in covered:
            alike = [j for j in covered if j != i and kind(j) == kind(i)]
            for j in rng.choice(alike, count, replace=False):
                yield i, rng.choice(covered) if i in ANNOTATED and rng.random() < noise else j

    def profiles(kind):
        centres = rng.normal(size=(MODULES, 12))
        return [[IDS[i], *(centres[kind(i)] + rng.normal(0, 0.7, 12)).round(2)] for i in covered]

    def mutated(ancestor):
        return "".join(np.where(rng.random(80) < 0.25, rng.choice(residues, 80), ancestor))

    def groups(prefix, kind, each):
        return [[IDS[i], f"{prefix}{kind(i)}{rng.integers(each)}"] for i in covered]

    residues = list("ACDEFGHIKLMNPQRSTVWY")
    ancestors, alignment = rng.choice(residues, (MODULES, 80)), [60.5, 80, 30, 0, 1, 80, 1, 80]
    links = {(min(pair), max(pair)) for pair in pairs(module, 4, 0.3) if pair[0] != pair[1]}
    return {
        "network": [[IDS[i], IDS[j], rng.integers(30, 100) / 100] for i, j in sorted(links)],
        "domains": groups("PF000", family, 2),
        "complexes": groups("complex", module, 5),
        "localization": groups("place", module, 1),
        "orthologs": groups("OG", family, 6),
        "expression": profiles(module),
        "features": profiles(family),
        "hits": [[IDS[i], IDS[j], *alignment, 1e-20, 95] for i, j in pairs(family, 3, 0.1)],
        "sequences": [[f">{IDS[i]}\n{mutated(ancestors[family(i)])}"] for i in covered],
    }


EVIDENCE = _evidence()


def write(folder, *kinds, **changed):
    """Write the GAF, the ontology and `kinds` of evidence, and give the options that name them.

    A `changed` file is rows or text, or None to leave it out.
    """
    folder.mkdir(parents=True, exist_ok=True)
    contents = {"annotations": gaf(), "ontology": ontology(), **{k: EVIDENCE[k] for k in kinds}}
    contents = {role: each for role, each in (contents | changed).items() if each is not None}
    for role, content in contents.items():
        if not isinstance(content, str):
            content = "".join("\t".join(map(str, row)) + "\n" for row in content)
        (folder / f"{role}.txt").write_text(content)
    return {role: folder / f"{role}.txt" for role in contents}


def as_options(files):
    return [word for role, path in files.items() for word in (f"--{role}", path)]


def table(folder, name="predictions.tsv"):
    with (folder / name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def scores(folder):
    """By (protein, term), which may not repeat."""
    lines = gzip.decompress((folder / "scores.tsv.gz").read_bytes()).decode().splitlines()
    found = {(protein, term): float(x) for protein, term, x in (line.split("\t") for line in lines)}
    assert len(found) == len(lines)
    return found


def terms_by_protein(pairs):
    found = defaultdict(set)
    for protein, term in pairs:
        found[protein].add(term)
    return dict(found)
