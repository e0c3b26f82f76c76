"""Damaged files of every format either read or raise our own error. Seeds are fixed.

GUILTBY_FUZZ sets the number of damaged copies of each, for a longer search.
"""

import os
import random
from contextlib import suppress

import pytest

from guiltby import GuiltbyError, read_study
from tests.formats import lab
from tests.formats.inputs import test_annotations, test_groups, test_networks, test_profiles


def _seeds():
    yield from ((role, role, rows[:14]) for role, rows in lab.TABLES.items())
    yield "OBO", "ontology", lab.OBO
    yield "FunCat", "ontology", "01 METABOLISM\n01.01 amino acids\n02 ENERGY\n"
    yield "FASTA", "sequences", ">sp|Q10001|A_B OX=9 GN=A\nMEEP*\n>p gene:g\nMF\n>Q10003\nMW\n"
    yield "GAF", "annotations", lab.GAF[:8]
    yield "numbers", "annotations", "Q10001\t01.01\nQ10002\t02;01.03\n"
    yield "MIPS", "annotations", ">Q10001 01.01;02\nMEEP\n>Q10002 02.01\nMF\n"
    yield from ((n, "annotations", text) for n, (text, _) in test_annotations.NATIVE.items())
    yield from ((n, "expression", rows) for n, rows in test_profiles.FORMS.items())
    yield from ((n, role, text) for n, (role, text, _) in test_groups.NATIVE.items())
    yield "domtblout", "domains", test_groups.domtblout("Kinase PF00069.25", "Q10001 -", 0) * 3
    yield "OrthoFinder", "orthologs", "Orthogroup\ta\tb\nOG0000000\tQ10001, Q10002\tf1\n"
    yield "members", "complexes", [lab.IDS[i : 2 * i + 2] for i in range(5)]
    yield (
        "STRING",
        "network",
        test_networks.STRING + "9.Q10001 9.Q10002 0 0 0 400 600 9 0 970\n" * 3,
    )
    yield "BioGRID", "network", [test_networks.biogrid(i, i + 1) for i in range(4)]
    yield "MITAB", "network", [test_networks.mitab(f"uniprotkb:{name}") for name in lab.IDS[:3]]
    yield "SIF", "network", "Q10001 pp Q10002 Q10003\nQ10002 pd Q10004\nQ10005\n"
    yield "aliases", "ids", "#string_protein_id\talias\tsource\n9.E1\tQ10001\tUniProt_AC\n"
    yield "terms", "terms", "term\nGO:0000001\nGO:0000002\n"
    yield (
        "study",
        "study_file",
        'flat = true\n[[network]]\npath = "a"\ncolumn = 3\nchannels = ["x"]\n',
    )


SEEDS = list(_seeds())


@pytest.mark.parametrize(("name", "role", "content"), SEEDS, ids=[f"{s[1]}-{s[0]}" for s in SEEDS])
def test_only_our_error_is_raised(tmp_path, name, role, content):
    text = content if isinstance(content, str) else lab.text(content)
    partner = {"annotations": "domains", "ontology": "annotations"}.get(role, "annotations")
    for seed in range(int(os.environ.get("GUILTBY_FUZZ", 12))):
        rng = random.Random(f"{name}{seed}")
        contents = {role: lab.damaged(text, rng)}
        if seed % 2 or role == "terms":
            contents[partner] = [[each, "growth"] for each in (*lab.IDS[:9], *lab.ORFS[:9])]
        with suppress(GuiltbyError):
            read_study(**lab.write(tmp_path, **contents), flat=role != "ontology" and seed % 3 > 0)
