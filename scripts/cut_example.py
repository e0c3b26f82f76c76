"""Cut the bundled example from the public human files: `python -m scripts.cut_example`.

Needs GUILTBY_DATA and DIAMOND. Proteins are chosen by their links alone, never by accuracy.
"""

import gzip
import lzma
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import data_folder
from guiltby.core.annotations import CURATED
from guiltby.core.inputs import Inputs, Source
from guiltby.core.ontology import Ontology
from guiltby.evidence.homology import search
from guiltby.formats.fasta import read_fasta
from guiltby.formats.ontology import read_ontology
from guiltby.formats.study_file import write_study_file

EXAMPLE = Path(__file__).parents[1] / "src" / "guiltby" / "example"
ANNOTATED, UNANNOTATED = 2700, 300
MAX_EVALUE = 1e-3
PROTEIN_BINDING = "GO:0005515"
NAMESPACES = {"P": "biological_process", "F": "molecular_function", "C": "cellular_component"}
GAF_COLUMNS = [
    *("db", "protein", "symbol", "qualifier", "term", "reference", "code", "with", "aspect"),
    *("name", "synonyms", "type", "taxon", "date", "assigned_by", "extension", "isoform"),
]


def read_table(path: Path, columns: list[str] | None = None) -> pl.DataFrame:
    return pl.read_csv(
        gzip.decompress(path.read_bytes()),
        separator="\t",
        has_header=columns is None,
        new_columns=columns,
        comment_prefix="!",
        quote_char=None,
        infer_schema=False,
    )


def write(name: str, text: str) -> Path:
    (EXAMPLE / name).write_bytes(lzma.compress(text.encode(), preset=9 | lzma.PRESET_EXTREME))
    return EXAMPLE / name


def as_text(table: pl.DataFrame, *, header: bool = True) -> str:
    return table.write_csv(separator="\t", include_header=header, quote_style="never")


def accessions(id_map: pl.DataFrame, usable: set[str]) -> dict[str, str]:
    """Entrez genes and usable accessions that are each other's only match."""
    pairs = id_map.select("entrez", "uniprot").filter(pl.col("uniprot").is_in(usable)).unique()
    return dict(pairs.filter(pl.col("entrez").is_unique(), pl.col("uniprot").is_unique()).rows())


def choose(edges: pl.DataFrame, curated: set[str]) -> list[str]:
    """The best-connected annotated proteins, and the unannotated ones best connected to them."""
    links = pl.concat([edges, edges.select(first="second", second="first", weight="weight")])

    def best(links: pl.DataFrame, count: int) -> list[str]:
        degrees = links.group_by("first").len().sort("len", "first", descending=[True, False])
        return degrees["first"].head(count).to_list()

    known = pl.col("first").is_in(curated)
    hubs = best(links.filter(known), ANNOTATED)
    return sorted(hubs + best(links.filter(~known, pl.col("second").is_in(hubs)), UNANNOTATED))


def slim_gaf(gaf: pl.DataFrame) -> str:
    """The earliest statement of each protein, term and code, without the optional columns."""
    key = ["protein", "term", "qualifier", "code"]
    gaf = gaf.sort(*key, "date", *(name for name in GAF_COLUMNS if name not in [*key, "date"]))
    gaf = gaf.unique(key, keep="first", maintain_order=True)
    optional = (pl.lit("").alias(name) for name in ("with", "synonyms", "extension", "isoform"))
    return "!gaf-version: 2.1\n" + as_text(gaf.with_columns(*optional), header=False)


def slim_obo(ontology: Ontology, used: set[str]) -> str:
    """The used terms and their ancestors. `part_of` links are written as `is_a`."""
    rows = [ontology.index[term] for term in used]
    lines = ["format-version: 1.2", f"data-version: {ontology.version}", "ontology: go"]
    for term in np.unique(ontology.ancestors[rows].indices):
        lines += ["", "[Term]", f"id: {ontology.ids[term]}", f"name: {ontology.names[term]}"]
        lines.append(f"namespace: {NAMESPACES[ontology.aspects[term]]}")
        lines += [f"is_a: {ontology.ids[up]}" for up in sorted(ontology.parents[[term]].indices)]
    return "\n".join(lines) + "\n"


def hit_table(proteins: list[str], sequences: list[str]) -> pl.DataFrame:
    hits = search(sequences, sequences, tool="diamond")
    hits = hits.where((hits.query != hits.subject) & (hits.evalue <= MAX_EVALUE))
    return pl.DataFrame(
        {
            "qseqid": pl.Series(proteins).gather(hits.query),
            "sseqid": pl.Series(proteins).gather(hits.subject),
            "pident": [f"{100 * identity:.1f}" for identity in hits.identity],
            "length": hits.length.astype(int),
            "evalue": [f"{evalue:.0e}" for evalue in hits.evalue],
            "bitscore": [f"{bits:g}" for bits in hits.bits],
        }
    )


def main() -> None:
    human = data_folder() / "human"
    ontology = read_ontology(data_folder() / "go" / "go-2019-01-27.obo.gz")
    fasta = read_fasta(human / "swissprot_sequences.fasta.xz")
    gaf = read_table(human / "goa_human_2019-01.gaf.gz", GAF_COLUMNS)
    accession = accessions(read_table(human / "id_map.tsv.gz"), {*fasta.ids} & {*gaf["protein"]})
    gaf = gaf.filter(pl.col("term") != PROTEIN_BINDING, pl.col("term").is_in(set(ontology.ids)))

    def mapped(column: str) -> pl.Expr:
        return pl.col(column).replace_strict(accession, default=None)

    edges = read_table(human / "ppi_weighted_entrez.tsv.gz", ["a", "b", "weight", "unused"])
    edges = edges.select(a=mapped("a"), b=mapped("b"), weight=pl.col("weight").cast(float))
    edges = edges.drop_nulls().filter(pl.col("a") != pl.col("b"))
    edges = edges.group_by(first=pl.min_horizontal("a", "b"), second=pl.max_horizontal("a", "b"))
    edges = edges.agg(pl.col("weight").max().round(3)).sort("first", "second")
    proteins = choose(edges, set(gaf.filter(pl.col("code").is_in(CURATED))["protein"]))

    gaf = gaf.filter(pl.col("protein").is_in(proteins))
    edges = edges.filter(pl.col("first").is_in(proteins), pl.col("second").is_in(proteins))
    edges = edges.rename({"first": "protein1", "second": "protein2"})
    domains = read_table(human / "pfam.tsv.gz").select(protein=mapped("entrez"), domain="pfam")
    domains = domains.filter(pl.col("protein").is_in(proteins)).unique().sort(pl.all())
    records = dict(zip(fasta.ids, zip(fasta.headers, fasta.sequences, strict=True), strict=True))
    chosen = [records[protein] for protein in proteins]
    hits = hit_table(proteins, [sequence for _, sequence in chosen])
    inputs = Inputs(
        annotations=(write("annotations.gaf.xz", slim_gaf(gaf)),),
        ontology=write("go.obo.xz", slim_obo(ontology, set(gaf["term"]))),
        network=(Source(write("network.tsv.xz", as_text(edges)), "interactions", "physical"),),
        domains=(Source(write("pfam.tsv.xz", as_text(domains)), "Pfam"),),
        sequences=(write("sequences.fasta.xz", "".join(f">{h}\n{s}\n" for h, s in chosen)),),
        hits=(write("hits.tsv.xz", as_text(hits)),),
        taxon=9606,
    )
    comment = "A subset of the human proteome, for trying guiltby. README.md credits the data."
    write_study_file(EXAMPLE / "study.toml", inputs, comment=comment)


if __name__ == "__main__":
    main()
