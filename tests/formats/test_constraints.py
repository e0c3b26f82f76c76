import pytest

from guiltby import GuiltbyError
from guiltby.core.events import collecting_notices
from guiltby.core.ontology import Ontology
from guiltby.formats.constraints import read_constraints
from guiltby.formats.ontology import read_ontology

NUCLEUS, ENVELOPE, PLASTID, WALL, SYNAPSE = (f"GO:000000{i}" for i in range(5))
ONTOLOGY = Ontology.from_links([NUCLEUS, ENVELOPE, PLASTID, WALL, SYNAPSE], [(ENVELOPE, NUCLEUS)])
TREE = {1: 1, 2: 1, 1117: 2, 562: 2, 2759: 1, 33090: 2759, 3702: 33090, 33208: 2759, 9606: 33208}
FILES = {
    "computed.obo": f"""format-version: 1.2

[Term]
id: {NUCLEUS}
relationship: RO:0002162 NCBITaxon:2759 ! Eukaryota

[Term]
id: {PLASTID}
relationship: only_in_taxon NCBITaxon_Union:0000002
relationship: present_in_taxon NCBITaxon:9606

[Term]
id: {WALL}
property_value: RO:0002161 NCBITaxon:33208

[Term]
id: {SYNAPSE}
relationship: in_taxon NCBITaxon:33208 {{source="PMID:1"}}
""",
    "only_in_taxon.tsv": "defined_class\tdefined_class_label\ttaxon\ttaxon_label\tsource\n"
    f"{NUCLEUS}\tnucleus\tNCBITaxon:2759\tEukaryota\t\r\n"
    f"{PLASTID}\tplastid\tNCBITaxon:Union_0000002\tgreen things\t\n"
    f"{SYNAPSE}\tsynapse\tNCBITaxon:33208\tMetazoa\t\n",
    "never_in_taxon.tsv": f"{WALL}\twall\tNCBITaxon:33208\tMetazoa\t\n",
    "groupings.obo": "[Term]\nid: NCBITaxon_Union:0000002\n"
    "union_of: NCBITaxon:1117\nunion_of: NCBITaxon:33090 ! Viridiplantae\n",
    "nodes.dmp": "".join(f"{child}\t|\t{parent}\t|\tclade\t|\n" for child, parent in TREE.items()),
}
FILES["rules.tsv"] = FILES["never_in_taxon.tsv"]
FILES["basic.obo"] = f"[Term]\nid: {NUCLEUS}\n"


@pytest.fixture
def read(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return lambda *names: read_constraints([tmp_path / name for name in names])


@pytest.mark.parametrize("rules", [["computed.obo"], ["only_in_taxon.tsv", "never_in_taxon.tsv"]])
@pytest.mark.parametrize(
    ("taxon", "forbidden"),
    [
        (9606, {PLASTID, WALL}),
        (3702, {SYNAPSE}),
        (562, {NUCLEUS, ENVELOPE, PLASTID, SYNAPSE}),
        (2, {NUCLEUS, ENVELOPE, SYNAPSE}),
        (2759, set()),
    ],
)
def test_a_taxon_loses_the_terms_that_none_of_it_can_have(read, rules, taxon, forbidden):
    constraints = read(*rules, "groupings.obo", "nodes.dmp")
    assert set(ONTOLOGY.ids[constraints.forbidden(taxon, ONTOLOGY)]) == forbidden


def test_a_union_that_is_not_defined_forbids_nothing(read):
    with collecting_notices() as notices:
        forbidden = read("computed.obo", "nodes.dmp").forbidden(3702, ONTOLOGY)
    assert set(ONTOLOGY.ids[forbidden]) == {SYNAPSE}
    assert "1 taxa are ignored" in notices[0]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["computed.obo"], "lineage of taxon 3702"),
        (["nodes.dmp"], "no constraint on any term"),
        (["basic.obo"], "neither taxon constraints nor taxa"),
        (["rules.tsv"], "'only' or 'never' in its name"),
    ],
)
def test_files_that_cannot_work_are_refused(read, names, message):
    with pytest.raises(GuiltbyError, match=message):
        read(*names).forbidden(3702, ONTOLOGY)


def test_an_excerpt_of_go_with_its_imports(data):
    path = data.parent / "formats/samples/go_nucleus_with_imports.obo"
    constraints, ontology = read_constraints([path]), read_ontology(path)
    human, bacteria = (set(ontology.names[constraints.forbidden(t, ontology)]) for t in (9606, 2))
    assert {"nucleus", "nuclear envelope"} <= bacteria - human
    assert "thylakoid" in human - bacteria
