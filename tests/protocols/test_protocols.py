from dataclasses import replace

import numpy as np
import pytest

from guiltby.core.annotations import Annotations
from guiltby.core.arrays import as_names, positions
from guiltby.core.errors import GuiltbyError
from guiltby.core.evidence import Hits
from guiltby.core.ontology import Ontology
from guiltby.protocols.design import Design
from guiltby.protocols.folds import cross_validation, families, masked_by_network
from guiltby.protocols.split import NOT_CIRCULAR, holdout
from guiltby.protocols.time_split import time_split
from tests.studies import network_of, simulated, study_of

LINKS = [("p1", "p"), ("p2", "p1"), ("p3", "p"), ("f1", "f")]
TERMS = ["f", "f1", "p", "p1", "p2", "p3"]
GO = replace(Ontology.from_links(TERMS, LINKS, kind="go"), aspects=as_names("FFPPPP"))


def stated(rows, size=6, **evidence):
    """Rows are protein, term, code and year."""
    study, (protein, term, code, year) = (
        study_of(size, {}, ontology=GO, **evidence),
        zip(*rows, strict=True),
    )
    columns = np.array(protein), positions(term, TERMS), np.array(code), np.zeros(len(rows), bool)
    dates = np.array(year) * 10_000 + 101 * (np.array(year) > 0)
    return replace(study, annotations=Annotations(study.proteins, GO, *columns, dates))


def truth_of(split, aspect):
    return {
        each.group: {
            protein: set(GO.ids[each.truth.terms[row]])
            for protein, row in zip(each.proteins, each.truth.matrix.tolil().rows, strict=True)
        }
        for each in split.groups(aspect)
    }


HISTORY = [
    *((0, "p1", "IDA", 2010), (0, "p2", "IMP", 2020)),
    *((1, "f1", "IDA", 2010), (1, "p3", "IDA", 2020)),
    *((2, "p2", "IEA", 2010), (2, "p2", "IDA", 2020)),
    *((3, "p2", "IDA", 2010), (3, "p1", "IDA", 2020)),
    *((4, "p3", "IEA", 2020), (5, "p", "IDA", 2020)),
]
GROUPS = {
    "first term": {1: {"p3"}, 2: {"p1", "p2"}},
    "no knowledge": {2: {"p1", "p2"}},
    "limited knowledge": {1: {"p3"}},
    "partial knowledge": {0: {"p2"}},
}


def test_a_time_split_sorts_targets_by_what_was_known():
    split = time_split(stated([r for r in HISTORY if r[3] == 2010]), stated(HISTORY).annotations)
    assert truth_of(split, "P") == GROUPS
    assert split.aspects == ["P"]
    partial = split.targets("P", "partial knowledge").truth
    assert GO.ids[partial.terms[partial.known.indices]].tolist() == ["p1"]


def test_a_cut_by_date_hides_later_electronic_statements_too():
    (split,) = Design(date="2010-01-01").plan(stated(HISTORY)).splits
    assert truth_of(split, "P") == GROUPS
    assert split.study.annotations.protein.tolist() == [0, 1, 2, 3]
    with pytest.raises(GuiltbyError, match="1 of 11 annotations have no date"):
        Design(date="2010-01-01").plan(stated([*HISTORY, (0, "p3", "IDA", 0)]))


@pytest.mark.parametrize(("kind", "kept"), [("physical", "p3"), ("genetic", "p2")])
def test_pairs_that_rest_on_the_evidences_own_kind_are_set_aside(kind, kept):
    rows = [(0, "p2", "IPI", 1), (0, "p3", "IGI", 1), (0, "p1", "IDA", 1), (1, "p1", "IDA", 1)]
    network = replace(network_of([(0, 1)], 6), kind=kind)
    split = holdout(stated(rows, networks=(network,)), np.array([0]))
    assert truth_of(split, "P") == {"all": {0: {"p1", "p2", "p3"}}, NOT_CIRCULAR: {0: {"p1", kept}}}
    ignored = split.targets("P", NOT_CIRCULAR).truth
    assert set(GO.ids[ignored.terms[ignored.known.indices]]) == {"p2", "p3"} - {kept}


def test_each_repeat_tests_every_annotated_protein_once_in_other_folds():
    study = simulated(80)
    splits = cross_validation(study, 3, repeats=2)
    for repeat in (splits[:3], splits[3:]):
        tested = np.sort(np.concatenate([split.proteins() for split in repeat]))
        assert tested.tolist() == np.flatnonzero(study.labels.known).tolist()
    assert len({tuple(split.proteins()) for split in splits}) == 6


def test_chains_of_close_homologues_share_a_fold():
    # The last three hits are too unlike, too short and insignificant.
    query, subject = np.array([[0, 1], [2, 1], [3, 4], [4, 5], [5, 6], [6, 7]]).T
    identity, length = np.array([0.4, 0.4, 0.9, 0.2, 0.9, 0.9]), np.array([99, 99, 99, 99, 20, 99])
    evalue = np.array([0, 0, 0, 0, 0, 0.5])
    hits = Hits((8, 8), query, subject, np.full(6, 80.0), identity, length, evalue)
    study = study_of(8, dict.fromkeys(range(8), "a"), hits=hits, sequences=as_names(["A" * 99] * 8))
    assert families(study, np.arange(8)).tolist() == [0, 0, 0, 1, 1, 2, 3, 4]
    for seed in range(5):
        folds = [set(s.proteins()) for s in cross_validation(study, 2, homologues=True, seed=seed)]
        assert all(any(family <= fold for fold in folds) for family in ({0, 1, 2}, {3, 4}))
    with pytest.raises(GuiltbyError, match="5 families of homologues cannot fill 6 folds"):
        cross_validation(study, 6, homologues=True)


def test_masking_hides_as_many_in_each_combination_of_networks():
    spans = {"a": range(0, 19), "b": range(10, 29)}
    networks = tuple(network_of([(i, i + 1) for i in s], 35, name) for name, s in spans.items())
    split = masked_by_network(study_of(35, dict.fromkeys(range(35), "x"), networks=networks), 3)
    tens = {each.group: (each.proteins // 10).tolist() for each in split.tests}
    strata = {"in a": [0] * 3, "in a + b": [1] * 3, "in b": [2] * 3}
    assert tens == strata | {"all": [0, 0, 0, 1, 1, 1, 2, 2, 2]}
