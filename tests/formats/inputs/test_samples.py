"""Files as their publishers wrote them, against the plainest reading of each format."""

import csv
import re
from math import prod

import numpy as np
import polars as pl
import pytest

from guiltby import GuiltbyError, read_study
from guiltby.formats.annotations import read_statements
from guiltby.formats.annotations.eco import evidence_code
from guiltby.formats.fasta import read_fasta
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.lookup import read_protein_list
from guiltby.formats.identifiers.maps import read_id_map
from guiltby.formats.ontology import read_ontology
from tests.formats import lab
from tests.formats.inputs.test_ontology import links, links_by_obonet

GO = re.compile(r"GO:\d{7}").findall


@pytest.fixture(scope="module")
def samples(data):
    return data.parent / "formats/samples"


def rows_of(path, separator="\t", comments=("#", "!")):
    lines = path.read_text().splitlines()
    return [line.split(separator) for line in lines if line and not line.startswith(comments)]


def records_of(path, separator="\t"):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("##")]
    return list(csv.DictReader(lines, delimiter=separator, quoting=csv.QUOTE_NONE))


def each_of(samples, *patterns):
    paths = [path for pattern in patterns for path in sorted(samples.glob(pattern))]
    assert len(paths) >= len(patterns)
    return paths


def stated(path):
    return set(read_statements(path).rows.select("protein", "term", "code", "negated").rows())


def electronic(pairs):
    return {(protein, term, "IEA", False) for protein, cell in pairs for term in GO(cell)}


def test_ontologies(samples):
    for path in each_of(samples, "*.obo"):
        assert links(read_ontology(path)) == links_by_obonet(path), path


def test_annotations_with_codes(samples):
    eco = {row[0]: row[1] for row in rows_of(samples / "gaf-eco-mapping-derived.txt")}
    del eco["ECO:000157"]  # A slip in the published table.
    assert pl.select(evidence_code(pl.lit(pl.Series(list(eco))))).to_series().to_list() == [
        *eco.values()
    ]
    for path in each_of(samples, "*.gaf"):
        rows = [row for row in rows_of(path) if row[11] not in ("snRNA", "snoRNA")]
        assert stated(path) == {(r[1], r[4], r[6], "NOT" in r[3]) for r in rows}, path
    path = samples / "goa_human_1.1.gpad"
    assert stated(path) == {(r[1], r[3], eco[r[5]], "NOT" in r[2]) for r in rows_of(path)}
    path = samples / "gene2go_noheader.tsv"
    assert stated(path) == {(r[1], r[2], r[3], False) for r in rows_of(path)}


def test_annotations_without_codes(samples):
    for path in each_of(samples, "uniprot_*.tsv"):
        cells = [(r["Entry"], r[k]) for r in records_of(path) for k in r if "ntology" in k]
        assert stated(path) == electronic(cells), path
    for path in each_of(samples, "emapper*"):
        assert stated(path) == electronic((r["#query"], r["GOs"]) for r in records_of(path))
    for path in each_of(samples, "interproscan*"):
        assert stated(path) == electronic((r[0], "".join(r[13:14])) for r in rows_of(path))
    for path in each_of(samples, "*.gmt"):
        sets = [([*GO(r[0]), r[0]][0], r[2:]) for r in rows_of(path)]
        assert stated(path) == {(p, t, "plain", False) for t, ps in sets for p in ps if p}


def test_cafa_truth_and_lists(samples):
    path = samples / "cafa3_groundtruth_MFO.txt"
    assert stated(path) == {(*row, "plain", False) for row in rows_of(path)}
    study = read_study(annotations=path, flat=True)
    for path in each_of(samples, "cafa3_mfo_type?.txt"):
        places, unmatched = read_protein_list(path, study)
        assert (study.proteins[places].tolist(), unmatched) == (
            sorted(path.read_text().split()),
            [],
        )


def test_string(samples):
    left_out = ("protein", "node", "homology", "database", "textmining", "combined")
    for path in each_of(samples, "*.links.*", "string_web_export.tsv"):
        exported, expected = path.suffix == ".tsv", {}
        for row in records_of(path, "\t" if exported else " "):
            channels = [k for k in row if not any(w in k for w in left_out)] or ["combined_score"]
            scores = [float(row[k]) / (1 if exported else 1000) for k in channels]
            doubt = prod(1 - max(0, (score - 0.041) / 0.959) for score in scores)
            ends = list(row.values())[2:4] if exported else list(row.values())[:2]
            if doubt < 1:
                pair = tuple(sorted(end.split(".")[1] for end in ends))
                expected[pair] = (1 - doubt) * 0.959 + 0.041
        assert lab.links(read_study(network=path)) == pytest.approx(expected, abs=1e-5), path


def pairs(ends):
    return {tuple(sorted(pair)) for pair in ends if pair[0] != pair[1]}


def test_other_networks(samples):
    for path in each_of(samples, "biogrid.*"):
        study, rows = read_study(network=path), [r for r in rows_of(path) if "RNA" not in r[11]]
        found = {n.kind: set(lab.links(study, i)) for i, n in enumerate(study.evidence.networks)}
        assert found == {k[12]: pairs(r[1:3] for r in rows if r[12] == k[12]) for k in rows}
    path = samples / "intact.mitab27.txt"
    rows = [
        [cell.partition(":")[2] for cell in row[:2]] for row in rows_of(path, comments=("#", "ID"))
    ]
    assert set(lab.links(read_study(network=path))) == pairs(rows)
    path = samples / "galFiltered.sif"
    expected = pairs((row[0], target) for row in rows_of(path, None) for target in row[2:])
    assert set(lab.links(read_study(network=path))) == expected


def test_domains_and_complexes(samples):
    def members(role, path):
        return lab.members(read_study(**{role: path}))

    path = samples / "interproscan_ecoli.tsv"
    rows = [r for r in rows_of(path) if r[3] not in ("Coils", "MobiDBLite")]
    expected = {(r[0], "".join(r[11:12]).strip("-") or r[4]) for r in rows}
    assert members("domains", path) == expected
    path = samples / "uniprot_ecoli_go_ids.tsv"
    expected = {(r["Entry"], d) for r in records_of(path) for d in r["InterPro"].split(";") if d}
    assert members("domains", path) == expected
    for name, protein, domain in (("hmmscan", 3, 1), ("hmmsearch", 0, 4)):
        path = samples / f"{name}.domtblout"
        rows = [r for r in rows_of(path, None) if float(r[12]) <= 1e-3]
        assert len(members("domains", path)) == len({(r[protein], r[domain]) for r in rows})
    path = samples / "complexportal_yeast.tsv"
    expected = {(p[:6], r[0]) for r in rows_of(path) for p in r[18].split("|") if p[0] in "OPQA"}
    assert members("complexes", path) == expected


def test_orthogroups(samples):
    for path in each_of(samples, "Orthogroups*"):
        rows = rows_of(path)[1:]
        by_species = [
            {(gene, row[0]) for row in rows for gene in row[i].split(", ") if gene}
            for i in range(1, len(rows[0]))
        ]
        found = lab.members(read_study(orthologs=path))
        assert len(found) == sum(map(len, by_species)), path


def test_sequences_and_hits(samples):
    for path in each_of(samples, "*.fasta", "*.faa"):
        records = ("\n" + path.read_text()).split("\n>")[1:]
        expected = [
            "".join(record.split("\n")[1:]).rstrip("*").replace("*", "X") for record in records
        ]
        assert read_fasta(path).sequences.tolist() == expected, path
    for path in each_of(samples, "*outfmt6*", "diamond*"):
        best = {
            (r[0], r[1]): float(r[11]) for r in sorted(rows_of(path), key=lambda r: float(r[11]))
        }
        assert sorted(read_study(hits=path).evidence.hits.bits) == pytest.approx(
            sorted(best.values())
        )


def test_expression(samples):
    rows = sorted(rows_of(samples / "GSE3431.pcl")[2:])
    expected = np.array([[cell or "nan" for cell in row[3:]] for row in rows], dtype=float)
    found = read_study(expression=samples / "GSE3431.pcl").evidence.profiles[0].values
    assert found == pytest.approx(expected, nan_ok=True)
    raw = np.array([row[2:] for row in sorted(rows_of(samples / "all_aml_train.gct")[2:])], float)
    found = read_study(expression=samples / "all_aml_train.gct").evidence.profiles[0].values
    assert found == pytest.approx(np.log2(1 + raw.clip(0)), rel=1e-5)
    with pytest.raises(GuiltbyError, match="without values"):
        read_study(expression=samples / "GSE99709_series_matrix.txt")


def test_string_aliases_and_names(samples):
    def together(path):
        rows = read_id_map(InputFile(path)).rows.values()
        return {(a.name, b.name) for row in rows for a in row for b in row}

    rows = rows_of(path := samples / "511145.protein.aliases.v12.0.txt")
    assert {(r[0], r[1]) for r in rows if r[2] == "UniProt_AC"} <= together(path)
    assert together(path).isdisjoint((r[0], r[1]) for r in rows if r[2].endswith("PDB"))
    rows = rows_of(path := samples / "511145.protein.info.v12.0.txt")
    assert together(path) == {(a, b) for row in rows for a in row[:2] for b in row[:2]}
