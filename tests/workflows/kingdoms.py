"""Made-up proteomes of animals and plants, for models.

Every protein belongs to a family, whose activity all its members have. Some families also work
in leukocytes if they are an animal's, and in leaves if they are a plant's.
"""

from functools import cache

import numpy as np

from tests.studies import RESIDUES
from tests.workflows import organism

HUMAN, MOUSE, RICE, MAIZE, CRESS, MOSS = 9606, 10090, 4530, 4577, 3702, 3218
ANIMALS, KNOWN = (HUMAN, MOUSE), (HUMAN, MOUSE, RICE, MAIZE)
LENGTH, ACTIVITIES = 90, 8
ROOT, LEUKOCYTE, T_CELL, LEAF = "GO:0008150", "GO:0045321", "GO:0042110", "GO:0048366"
ACTIVITY = [f"GO:000010{i}" for i in range(ACTIVITIES)]
PARENTS = {LEUKOCYTE: ROOT, T_CELL: LEUKOCYTE, LEAF: ROOT, **dict.fromkeys(ACTIVITY, ROOT)}


def mutated(sequence, share, rng):
    return np.where(rng.random(LENGTH) < share, rng.choice(RESIDUES, LENGTH), sequence)


@cache
def sequence(taxon, family):
    ancestor = np.random.default_rng([family]).choice(RESIDUES, LENGTH)
    of_kingdom = mutated(ancestor, 0.2, np.random.default_rng([family, 1 + (taxon in ANIMALS)]))
    return "".join(mutated(of_kingdom, 0.1, np.random.default_rng([family, taxon])))


def is_studied(taxon, family):
    """A third of the families are known only in animals, and a third in just one plant too."""
    return taxon in ANIMALS or family % 3 == 2 or (family % 3 == 1 and taxon == RICE)


def is_special(family):
    return family % 5 < 2


def activity(family):
    return ACTIVITY[family // 15 % ACTIVITIES]


def terms(taxon, family):
    return [activity(family), *[T_CELL if taxon in ANIMALS else LEAF] * is_special(family)]


def name(taxon, family):
    return f"s{taxon}f{family}"


def fasta(path, members, *, named=True):
    """`members` are (taxon, family) pairs."""
    records = (f">{name(*each)}{f' OX={each[0]}' * named}\n{sequence(*each)}\n" for each in members)
    path.write_text("".join(records))
    return path


def hits(path, queries, subjects):
    """Between members of one family, scored by their identical positions."""
    lines = ["query\tsubject\tpident\tlength\tevalue\tbitscore\n"]
    for query in queries:
        for subject in (each for each in subjects if each[1] == query[1]):
            same = sum(a == b for a, b in zip(sequence(*query), sequence(*subject), strict=True))
            row = name(*query), name(*subject), round(100 * same / LENGTH, 1), LENGTH, 1e-20
            lines.append("\t".join(map(str, (*row, 2 * same))) + "\n")
    path.write_text("".join(lines))
    return path


def annotations(path, members):
    path.write_text("".join(f"{name(*m)}\t{term}\n" for m in members for term in terms(*m)))
    return path


def ontology(path):
    stanzas = (
        f"\n[Term]\nid: {term}\nname: term {term[-5:]}\nnamespace: biological_process\n"
        + (f"is_a: {parent}\n" if parent else "")
        for term, parent in {ROOT: None, **PARENTS}.items()
    )
    path.write_text("format-version: 1.2\n" + "".join(stanzas))
    return path


def studied(families):
    return [(taxon, f) for taxon in KNOWN for f in range(families) if is_studied(taxon, f)]


def training_files(folder, families):
    members = studied(families)
    return {
        "annotations": annotations(folder / "known.tsv", members),
        "ontology": ontology(folder / "go.obo"),
        "sequences": fasta(folder / "known.fasta", members),
        "hits": hits(folder / "known-hits.tsv", members, members),
    }


def pairs(run):
    return {(protein, term): x for protein, term, x in run.scores.to_frame().rows()}


def calls(run):
    return organism.terms_by_protein(run.to_frame().select("protein", "term").rows())
