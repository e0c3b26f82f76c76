import numpy as np
import pytest

from tests.services import gzipped, lines, serving, zipped

PROTEINS = range(120)
ENTRIES = range(1100)
"""The proteome has further entries for each gene, which take three pages."""
EUKARYOTES = "/uniprot-files/reference_proteomes/Eukaryota"
OBO = lines(
    "format-version: 1.2\ndata-version: releases/2026-09-01\n",
    "[Term]\nid: GO:0008150\nname: biological_process\nnamespace: biological_process\n",
    *(
        f"[Term]\nid: GO:000000{i}\nname: process {i}\nnamespace: biological_process\n"
        "is_a: GO:0008150\n"
        for i in range(4)
    ),
)
BIOGRID_HEADER = "\t".join(
    [
        "#BioGRID Interaction ID",
        *(
            f"{column} Interactor {side}"
            for column in (
                "Entrez Gene",
                "BioGRID ID",
                "Systematic Name",
                "Official Symbol",
                "Synonyms",
            )
            for side in "AB"
        ),
        *("Experimental System", "Experimental System Type", "Author", "Publication Source"),
        *("Organism ID Interactor A", "Organism ID Interactor B", "Throughput", "Score"),
        *("Modification", "Qualifications", "Tags", "Source Database"),
        *(
            f"{column} Accessions Interactor {side}"
            for side in "AB"
            for column in ("SWISS-PROT", "TREMBL", "REFSEQ")
        ),
    ]
)


def gaf(taxon, code):
    rows = (
        f"UniProtKB\tP{i:05}\tG{i}\tinvolved_in\tGO:000000{i % 4}\tPMID:1\t{code}\t\tP\t\t\tprotein"
        f"\ttaxon:{taxon}\t20200101\tUniProt\t\t"
        for i in PROTEINS[:100]
    )
    return "!gaf-version: 2.2", "!date-generated: 2026-09-02T10:00", *rows


def fasta(taxon, proteins):
    rng, residues = np.random.default_rng(0), list("ACDEFGHIKLMNPQRSTVWY")
    return [
        f">sp|P{i:05}|G{i}_X Protein OX={taxon} GN=G{i}\n{''.join(rng.choice(residues, 60))}"
        for i in proteins
    ]


def interaction(i, j, kind, taxa):
    names = [f"{prefix}{k}" for prefix in ("85000", "3000", "YAL", "G") for k in (i, j)]
    cells = [1, *names, "-", "-", "Two-hybrid", kind, "-", "-", *taxa, *"-" * 6]
    return "\t".join(map(str, [*cells, f"P{i:05}", "-", "-", f"P{j:05}", "-", "-"]))


def add_string(services, taxon):
    channels = "neighborhood fusion cooccurence coexpression experimental database textmining"
    folder = "/string/protein.{0}.v12.5/{1}.protein.{0}.v12.5.txt.gz"
    services.files[folder.format("links.detailed", taxon)] = gzipped(
        f"protein1 protein2 {channels} combined_score",
        *(f"{taxon}.YAL{i} {taxon}.YAL{i + 4} 0 0 0 0 700 0 0 700" for i in PROTEINS[:-4]),
    )
    services.files[folder.format("aliases", taxon)] = gzipped(
        "#string_protein_id\talias\tsource",
        *(f"{taxon}.YAL{i}\tP{i:05}\tUniProt_AC" for i in PROTEINS),
    )


def add_domains(services, proteome):
    services.entries[f"proteome:{proteome}", "tsv"] = (
        "Entry\tEntry Name\tGene Names (primary)\tGene Names (ordered locus)\tInterPro",
        [f"P{i:05}\tG{i}_X\tG{i % 120}\t\tIPR00000{i % 4};" for i in ENTRIES[::-1]],
    )


@pytest.fixture(autouse=True)
def services(tmp_path):
    """Yeast, a made-up mould that no table knows, and a Swiss-Prot of three entries."""
    with serving(tmp_path / "cache") as services:
        services.files |= {
            "/go/ontology/go-basic.obo": OBO,
            "/go/annotations/gaf/YEAST-uniprot.gaf.gz": gzipped(*gaf(559292, "IDA")),
            f"{EUKARYOTES}/UP000002311/UP000002311_559292.fasta.gz": (
                gzipped(*fasta(559292, PROTEINS))
            ),
            "/string/species.v12.5.txt": lines(
                "#taxon_id\tSTRING_type", "4932\tcore", "9606\tcore"
            ),
            "/biogrid/Latest-Release/BIOGRID-ALL-LATEST.tab3.zip": zipped(
                "BIOGRID-ALL-5.0.261.tab3.txt",
                lines(
                    BIOGRID_HEADER,
                    *(interaction(i, i + 8, "physical", [559292] * 2) for i in range(30)),
                    *(interaction(i, i + 12, "genetic", [559292] * 2) for i in range(20)),
                    interaction(0, 1, "physical", [559292, 9606]),
                    interaction(0, 2, "physical", [9606, 9606]),
                ),
            ),
            "/goa/proteomes/proteome2taxid": lines(
                "Mucor fictus mito\t77\t1.M_mito.goa", "Mucor fictus CBS 101\t77\t2.M_fictus.goa"
            ),
            "/goa/proteomes/2.M_fictus.goa": lines(*gaf(77, "IEA")),
            "/uniprot-files/complete/uniprot_sprot.dat.gz": gzipped(
                "ID   ONE_HUMAN               Reviewed;          14 AA.\nAC   P00001; Q11111;",
                "GN   Name=ONE {ECO:0000303}; Synonyms=UNO;\nOX   NCBI_TaxID=9606;",
                "DR   GO; GO:0000001; P:process 1; IDA:UniProtKB.",
                "DR   GO; GO:0000002; P:process 2; IEA:InterPro.",
                "SQ   SEQUENCE   14 AA;  1500 MW;  0 CRC64;\n     MKVLAAGIEW QRST\n//",
                "ID   TWO_MOUSE               Reviewed;           4 AA.\nAC   P00002;",
                "OX   NCBI_TaxID=10090;\nDR   GO; GO:0000001; P:process 1; IBA:GO_Central.",
                "SQ   SEQUENCE   4 AA;  400 MW;  0 CRC64;\n     MEEP\n//",
                "ID   THREE_YEAST             Reviewed;           4 AA.\nAC   P00003;",
                "OX   NCBI_TaxID=559292 {ECO:0000312};\nDR   GO; GO:0000003; P:a; b; HMP:SGD.",
                "SQ   SEQUENCE   4 AA;  400 MW;  0 CRC64;\n     MFFW\n//",
            ),
        }
        add_string(services, 4932)
        add_domains(services, "UP000002311")
        add_domains(services, "UP000000077")
        services.entries["proteome:UP000000077", "fasta"] = "", fasta(77, ENTRIES[:600])
        mould = [f"UP00000007{n}\tMucor fictus (Pin mould)\t77\t{n}00" for n in (6, 7, 5)]
        other = "UP000000088\tMucor falsus\t88\t900"
        services.proteomes |= {
            'organism_name:"Mucor fictus" AND proteome_type:1': mould,
            'organism_name:"pin mould"': [*mould, other.replace("falsus", "(False pin mould)")],
            'organism_name:"Mucor" AND proteome_type:1': [*mould, other],
            "organism_id:77": mould,
            "organism_id:88": [other],
            "taxonomy_id:70 AND proteome_type:1": mould,
        }
        yield services
