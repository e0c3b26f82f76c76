from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import guiltby
from guiltby.core.arrays import as_names
from guiltby.core.ontology import Ontology
from guiltby.methods.label_knn.semantic import lin_similarity, path_similarity
from tests.methods.label_knn.examples import pk_ts, random_study, worked_example
from tests.studies import study_of


def test_worked_example():
    study = worked_example()
    for source in (study, study.annotations):
        found = guiltby.lin_similarity(source, ["a1"], ["a2", "A", "b1", "a1", "R"])
        assert_allclose(found, [[0.397109, 0.506388, 0, 1, 0]], atol=1e-5)
    assert_allclose(
        path_similarity(study.ontology, np.array([3]), np.arange(3, 6)), [[1, 1 / 3, 0]]
    )


def test_lin_agrees_with_goatools(tmp_path):
    peer = pytest.importorskip("goatools.semantic")
    from goatools.obo_parser import GODag

    study = random_study(0)
    ids, parents = study.ontology.ids, study.ontology.parents
    stanzas = (
        f"[Term]\nid: {term}\nname: {term}\nnamespace: biological_process\n"
        + "".join(f"is_a: {parent}\n" for parent in ids[parents[[i]].indices])
        for i, term in enumerate(ids)
    )
    text = "\n".join(stanzas).replace(ids[0], "GO:0008150")
    (tmp_path / "go.obo").write_text(f"format-version: 1.2\n\n{text}\n")
    dag = GODag(str(tmp_path / "go.obo"), prt=None)
    counts = peer.TermCounts(dag, _held(study))
    expected = [[peer.lin_sim(a, b, dag, counts) for b in ids[1:]] for a in ids[1:]]
    assert_allclose(lin_similarity(study, ids[1:]), expected, atol=1e-6)


def _held(study):
    held = {}
    for protein, term in zip(study.annotations.protein, study.annotations.term, strict=True):
        held.setdefault(protein, set()).add(study.ontology.ids[term])
    return held


@pytest.mark.parametrize("seed", range(2))
def test_path_similarity_agrees_with_its_definition(seed):
    ontology, terms = random_study(seed).ontology, np.arange(1, 25)
    expected = [[pk_ts(ontology, a, b) for b in terms[::2]] for a in terms]
    assert_allclose(path_similarity(ontology, terms, terms[::2]), expected, atol=1e-6)


def test_funcat_classes_hang_from_one_root():
    ontology = Ontology.from_links(["01", "01.01", "02"], [("01.01", "01")], kind="funcat")
    expected = [[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]
    assert_allclose(path_similarity(ontology, np.arange(3), np.arange(3)), expected)


def test_terms_that_nobody_or_everybody_has_are_like_themselves_only():
    links = [("all", "r"), ("also", "all"), ("none", "some"), ("some", "also")]
    ontology = Ontology.from_links(["r", "all", "also", "some", "none"], links, kind="go")
    study = study_of(3, {0: ["some"], 1: ["also"], 2: ["r"]}, ontology=ontology)
    assert_allclose(lin_similarity(study, ontology.ids), np.eye(5))


def test_each_aspect_is_counted_by_itself():
    ontology = Ontology.from_links("pabcfg", ["ap", "ba", "cp", "gf"], kind="go")
    ontology = replace(ontology, aspects=as_names("PPPPFF"))
    study = study_of(6, dict(enumerate("abccgg")), ontology=ontology)
    assert_allclose(lin_similarity(study, ["b"], ["a", "g"]), [[2 / 3, 0]], atol=1e-6)


def test_secondary_ids_are_followed_and_unknown_ones_refused():
    annotations = worked_example().annotations
    ontology = replace(annotations.ontology, replacements={"old": ("a1",)})
    annotations = replace(annotations, ontology=ontology)
    assert lin_similarity(annotations, "old", "a1").tolist() == [[1]]
    with pytest.raises(guiltby.GuiltbyError, match="'a3' is not a current term"):
        lin_similarity(annotations, ["a3"])
