import obonet
import pytest

from guiltby import GuiltbyError
from guiltby.formats.ontology import read_ontology
from tests.formats import lab
from tests.formats.lab import obo, stanza, write


def read(folder, content):
    return read_ontology(write(folder, ontology=content)["ontology"])


def links(ontology):
    return set(lab.cells(ontology.parents, ontology.ids, ontology.ids))


def links_by_obonet(path):
    graph = obonet.read_obo(path)
    space = dict(graph.nodes(data="namespace"))
    return {
        (child, parent)
        for child, parent, relation in graph.edges(keys=True)
        if relation in ("is_a", "part_of") and space[child] == space[parent] is not None
    }


def test_only_is_a_and_part_of_within_a_namespace_are_links(tmp_path):
    content = obo(
        stanza("GO:1", "relationship: has_part GO:2 ! two", 'def: "is_a: GO:3" []'),
        stanza("GO:2", 'is_a: GO:1 {source="x"} ! one', "relationship: regulates GO:3"),
        stanza("GO:3", "relationship: part_of GO:1", "intersection_of: part_of GO:2"),
        stanza("GO:4", "relationship: part_of GO:1", namespace="molecular_function"),
        "[Typedef]\nid: part_of\nis_a: overlaps",
    )
    ontology = read(tmp_path, content)
    assert links(ontology) == {("GO:2", "GO:1"), ("GO:3", "GO:1")}
    assert links(ontology) == links_by_obonet(tmp_path / "ontology")
    assert (ontology.aspects.tolist(), ontology.version) == ([*"PPPF"], "releases/2024-01-01")


def test_replacements_follow_chains_but_not_suggestions(tmp_path):
    obsolete = "is_obsolete: true"
    content = obo(
        stanza("GO:1", "alt_id: GO:9"),
        stanza("GO:2"),
        stanza("GO:3", obsolete, "replaced_by: GO:4", "replaced_by: GO:2"),
        stanza("GO:4", obsolete, "replaced_by: GO:9"),
        stanza("GO:5", obsolete, "consider: GO:1", "alt_id: GO:8"),
    )
    assert read(tmp_path, content.replace("\n", "\r\n")).replacements == {
        **{"GO:3": ("GO:1", "GO:2"), "GO:4": ("GO:1",), "GO:9": ("GO:1",)},
        **{"GO:5": (), "GO:8": ()},
    }


def test_a_cycle_is_named(tmp_path):
    content = obo(
        stanza("GO:1"), stanza("GO:2", "is_a: GO:3", "is_a: GO:1"), stanza("GO:3", "is_a: GO:2")
    )
    with pytest.raises(GuiltbyError, match=r"ontology: .* cycle through GO:2, GO:3$"):
        read(tmp_path, content)


def test_a_release_that_was_cut_short_is_refused(tmp_path):
    content = obo(*(stanza(f"GO:{i}", f"is_a: GO:{i + 9}" * (i < 1491)) for i in range(1500)))
    assert len(read(tmp_path, content)) == 1500
    with pytest.raises(GuiltbyError, match="truncated"):
        read(tmp_path, content[: content.index("GO:1400\nname") + 10])


def test_the_funcat_scheme(tmp_path):
    scheme = "# Version 2.1\n01 METABOLISM\n01.01 amino acids\n01.01.03 glutamate\n02 ENERGY\n"
    ontology = read(tmp_path, scheme)
    assert links(ontology) == {("01.01", "01"), ("01.01.03", "01.01")}
    assert (ontology.names[1], ontology.version) == ("amino acids", "2.1")
