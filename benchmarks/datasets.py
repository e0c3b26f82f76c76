"""The data sets as the inputs of a study. What needs converting is written to a given folder."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl
from xopen import xopen

from benchmarks import data_folder
from guiltby.core.inputs import Inputs, Source


def table(path: str | Path, **options) -> pl.DataFrame:
    """A table of the data folder, as text."""
    defaults = {"separator": "\t", "quote_char": None, "infer_schema": False}
    return pl.read_csv(data_folder() / path, **(defaults | options))


def headless(path: str | Path, *names: str, **options) -> pl.DataFrame:
    rows = table(path, has_header=False, **options)
    return rows.rename(dict(zip(rows.columns, names, strict=False)))


def gaf(path: str | Path) -> pl.DataFrame:
    return headless(path, "database", "protein", comment_prefix="!")


def fasta(path: str) -> Iterator[tuple[str, str]]:
    """Each record's header and sequence."""
    with xopen(data_folder() / path) as file:
        for record in ("\n" + file.read()).split("\n>")[1:]:
            header, _, residues = record.partition("\n")
            yield header, residues.replace("\n", "")


def write(frame: pl.DataFrame, path: Path) -> Path:
    with path.open("w") as file:
        if path.suffix == ".gaf":
            print("!gaf-version: 2.1", file=file, flush=True)
        frame.write_csv(file, separator="\t", include_header=False, quote_style="never")
    return path


def write_fasta(records: Iterable[tuple[str, str]], path: Path) -> Path:
    path.write_text("".join(f">{name}\n{residues}\n" for name, residues in records))
    return path


def given_hits(name: str, proteins: Collection[str], folder: Path) -> tuple[Path, ...]:
    """The hits among `proteins` in `$GUILTBY_HITS/NAME.tsv`. Without it, methods search."""
    if not os.environ.get("GUILTBY_HITS"):
        return ()
    hits = headless(Path(os.environ["GUILTBY_HITS"], f"{name}.tsv").resolve(), "query", "subject")
    pair = pl.col("query", "subject")
    hits = hits.with_columns(pair.str.replace(r"^4932\.|^sp\|([^|]+)\|.*", "$1"))
    return (write(hits.filter(pl.all_horizontal(pair.is_in(list(proteins)))), folder / "hits.tsv"),)


def yeast_orfs() -> pl.DataFrame:
    """The ORFs that are not dubious, transposons' included, with their other ids."""
    ids = table("yeast/ids/orf_ids.tsv.gz")
    return ids.filter(pl.col("qualifier").ne_missing("Dubious"))


def write_by_orf(frame: pl.DataFrame, path: Path, *, id_columns: int = 1) -> Path:
    """Write the rows whose first columns name such ORFs."""
    ids = pl.nth(range(id_columns))
    frame = frame.with_columns(ids.str.to_uppercase())
    return write(frame.filter(pl.all_horizontal(ids.is_in(yeast_orfs()["orf"].to_list()))), path)


def yeast_gaf(year: int, folder: Path) -> Path:
    """The annotations of 2011 or 2020, keyed by ORF."""
    name, key = {2011: ("sgd-2011-12-24", "sgd_id"), 2020: ("goa-yeast-2020-03", "uniprot")}[year]
    rows = gaf(f"yeast/annotations/{name}.gaf.gz")
    joined = rows.join(yeast_orfs().select("orf", protein=key), on="protein", maintain_order="left")
    return write(joined.with_columns(protein="orf").drop("orf"), folder / f"{year}.gaf")


def yeast_network(name: str, folder: Path) -> Source:
    kind = "genetic" if name in ("costanzo", "genetic") else "physical"
    if name == "string":
        path = "yeast/networks/string/4932.protein.physical.links.full.v12.0.txt.gz"
        score = pl.max_horizontal(pl.col("experiments", "experiments_transferred").cast(int))
        edges = table(path, separator=" ").filter(score > 0, pl.nth(0) < pl.nth(1))
        edges = edges.select(pl.nth(0, 1).str.strip_prefix("4932."), weight=score / 1000)
    else:
        edges = {
            "costanzo": lambda: headless(
                "yeast/networks/bionic/Costanzo-2016.txt.gz", separator=" "
            ),
            "genetic": lambda: table("yeast/networks/biogrid/genetic_subset.tsv.gz")[:, :2],
            "biogrid": lambda: table("yeast/networks/biogrid/biogrid_bionetdata.tsv.gz"),
            "collins": lambda: headless("yeast/networks/apms/collins2007.txt.gz"),
            "krogan": lambda: headless("yeast/networks/apms/krogan2006_extended.txt.gz"),
        }[name]()
    return Source(write_by_orf(edges, folder / f"{name}.tsv", id_columns=2), name, kind)


def yeast(year: int, networks: Iterable[str], folder: Path) -> Inputs:
    orfs = set(yeast_orfs()["orf"])
    records = fasta("yeast/sequence/4932.protein.sequences.v12.0.fa.gz")
    named = ((header.removeprefix("4932."), residues) for header, residues in records)
    sequences = write_fasta((each for each in named if each[0] in orfs), folder / "proteins.fasta")
    families = table("yeast/domains/superfamily_pfamclan.tsv.gz").select("orf", "family")
    gasch = table("yeast/expression/gasch2000.tsv.gz")
    gasch = gasch.filter(pl.nth(0).is_in(list(orfs)))
    gasch.write_csv(folder / "gasch.tsv", separator="\t")
    return Inputs(
        annotations=(yeast_gaf(year, folder),),
        ontology=data_folder() / "go/go-basic-2021-12-15.obo.gz",
        network=tuple(yeast_network(name, folder) for name in networks),
        sequences=(sequences,),
        hits=given_hits("yeast", orfs, folder),
        domains=(Source(write_by_orf(families, folder / "families.tsv"), "families"),),
        expression=(Source(folder / "gasch.tsv", "gasch"),),
    )


def yeast_2020(folder: Path) -> Inputs:
    return yeast(2020, ("string", "costanzo", "genetic"), folder)


def yeast_2011(folder: Path) -> Inputs:
    return yeast(2011, ("biogrid", "collins", "krogan"), folder)


def yeast_funcat(folder: Path) -> Inputs:
    """BioGRID, and the 17 top classes of FunCat for the proteins that it links."""
    headers = [h.split() for h, _ in fasta("yeast/funcat/Saccharomyces_cerevisiae.funcat.fasta.gz")]
    pairs = [(orf, number[:2]) for orf, numbers, *_ in headers for number in numbers.split(";")]
    labels = pl.DataFrame(pairs, ["orf", "class"], orient="row").unique(maintain_order=True)
    biogrid = yeast_network("biogrid", folder)
    links = headless(biogrid.path.resolve(), "a", "b").filter(pl.col("a") != pl.col("b"))
    labels = labels.filter(pl.col("orf").str.to_uppercase().is_in([*links["a"], *links["b"]]))
    return Inputs(
        annotations=(write_by_orf(labels, folder / "funcat.tsv"),),
        ontology=data_folder() / "yeast/funcat/funcat-2.1_scheme.txt.gz",
        network=(biogrid,),
    )


def arabidopsis(folder: Path) -> Inputs:
    """The data of Kourmpetis et al. (2011). Its labels are propagated, and include two roots."""
    labels = table("arabidopsis/bmrf2011_go_bp.tsv.gz")
    labels = labels.filter(~pl.col("go_term").is_in(["GO:0008150", "GO:0003673"]))
    # As gene sets, since a few of its terms are words, which a column of GO ids would lose.
    sets = labels.group_by("go_term", maintain_order=True).agg(pl.col("protein").str.join("\t"))
    sets = sets.select("go_term", description=pl.lit("-"), members="protein")
    pairs = table("arabidopsis/bmrf2011_ppi.tsv.gz").drop("value")
    ranks = table("arabidopsis/bmrf2011_coexpression.tsv.gz")
    weighted = ranks.with_columns(pl.col("mutual_rank").cast(float) ** -0.5)
    return Inputs(
        annotations=(write(sets, folder / "labels.gmt"),),
        network=(
            Source(write(pairs, folder / "ppi.tsv"), "ppi", "physical"),
            Source(write(weighted, folder / "coexpression.tsv"), "coexpression", "coexpression"),
        ),
        domains=(Source(data_folder() / "arabidopsis/bmrf2011_interpro.tsv.gz", "interpro"),),
        flat=True,
    )


def human(folder: Path) -> Inputs:
    """The files as published, under four kinds of id."""
    data = data_folder() / "human"
    inputs = Inputs(
        annotations=(data / "goa_human_2019-01.gaf.gz",),
        ontology=data_folder() / "go/go-2019-01-27.obo.gz",
        network=(
            Source(data / "ppi_weighted_entrez.tsv.gz", "scnet", "physical", column="3"),
            Source(data / "biogrid_uniprot.txt.gz", "biogrid", "physical"),
            Source(data / "huri_ensembl.tsv.gz", "huri", "physical", meaning="none"),
            Source(data / "bioplex2_symbols.txt.gz", "bioplex", "physical"),
        ),
        sequences=(data / "swissprot_sequences.fasta.xz",),
        domains=(Source(data / "pfam.tsv.gz", "pfam"),),
        ids=(data / "id_map.tsv.gz",),
    )
    accessions = [header.split("|")[1] for header, _ in fasta("human/swissprot_sequences.fasta.xz")]
    return replace(inputs, hits=given_hits("human", accessions, folder))


def human_2022(folder: Path) -> Path:
    """Later annotations, keyed by Entrez id, as a GAF so that they keep their evidence codes."""
    columns = {number: pl.lit(None, pl.String) for number in range(1, 18)}
    aspect = pl.col("ontology").str.slice(1)
    columns |= {1: pl.lit("NCBIGene"), 2: pl.col("entrez"), 5: pl.col("go_term")}
    columns |= {7: pl.col("evidence"), 9: aspect, 12: pl.lit("protein"), 13: pl.lit("taxon:9606")}
    rows = table("human/gene2go_2022-09.tsv.gz").select(**{str(n): c for n, c in columns.items()})
    return write(rows, folder / "2022.gaf")


def cafa3(folder: Path) -> tuple[Inputs, dict[str, int]]:
    """The training set without the targets' own entries, the targets' sequences, and all taxa."""
    targets = [(*header.split(), residues) for header, residues in fasta("cafa/targets.fasta.gz")]
    accession = dict(headless("cafa/target_name_to_accession.tsv.gz", "name", "id").rows())
    training = table("cafa/train_proteins.tsv.gz")
    names = [name for _, name, _ in targets]
    own = pl.col("accession").is_in([accession.get(name, name) for name in names])
    training = training.filter(~(own | pl.col("entry_name").is_in(names)).fill_null(False))
    taxa = dict(training.select("accession", pl.col("taxon").cast(int).fill_null(0)).rows())
    labels = headless("cafa/train_annotations.tsv.gz", "protein", "term").select("protein", "term")
    labels = labels.filter(pl.col("protein").is_in(list(taxa)))
    records = [each for each in fasta("cafa/train_sequences.fasta.xz") if each[0] in taxa]
    records += [(target, residues) for target, _, residues in targets]
    # A target's id is a letter, its taxon and a serial number of seven digits.
    taxa |= {target: int(target[1:-7]) for target, _, _ in targets}
    inputs = Inputs(
        annotations=(write(labels, folder / "train.tsv"),),
        ontology=data_folder() / "cafa/go-2016-08-03-reassembled.obo.gz",
        sequences=(write_fasta(records, folder / "proteins.fasta"),),
        hits=given_hits("cafa", taxa, folder),
    )
    return inputs, taxa
