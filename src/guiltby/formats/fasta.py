"""Protein sequences, and what their headers say about them."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from guiltby.core.arrays import Indices, Names, as_names
from guiltby.formats.files import InputFile, Readable
from guiltby.formats.identifiers.names import Roster, accession


@dataclass(frozen=True, eq=False)
class Fasta:
    """One entry a record, in the order of the file."""

    ids: Names
    """The first word of the header; for `sp|P04637|P53_HUMAN` and the like, the accession."""
    sequences: Names
    """Upper-case letters."""
    headers: Names
    symbols: Names
    """From `GN=`, `gene_symbol:` or `[gene=]`; empty if there is none."""
    genes: Names
    """The gene's id where the header has one, as Ensembl's do; otherwise empty."""
    taxa: Indices
    """From `OX=`; 0 if there is none."""

    def __len__(self) -> int:
        return len(self.ids)

    def roster(self) -> Roster:
        roster = Roster(list(self.ids), genes=dict(zip(self.ids, self.genes, strict=True)))
        roster.symbols = dict(zip(self.ids, self.symbols, strict=True))
        roster.taxa = dict(zip(self.ids, self.taxa.tolist(), strict=True))
        for name, header in zip(self.ids, self.headers, strict=True):
            roster.equivalents[name] = _OTHER_IDS.findall(header)
        return roster


_OTHER_IDS = re.compile(r"(?:^(?:sp|tr)\|[^|]+\||\btranscript:|\[protein_id=)([^\s\]|]+)")
_NEAREST = {"U": "C", "O": "K"}
"""Selenocysteine and pyrrolysine, which scoring matrices and composition tables lack."""
_SYMBOL = r"(?:\bGN=|\bgene_symbol:|\[gene=)([^\s\]]+)"
_GENE = r"(?:\sgene[:=]|\[locus_tag=|\[GeneID=|\slocus=)([^\s\];]+)"


def read_fasta(source: Readable) -> Fasta:
    """Read proteins. Repeated ids and nucleotide sequences are errors.

    A final `*` and alignment gaps are removed. A stop inside a sequence becomes X, U becomes C
    and O becomes K.
    """
    file = InputFile.of(source, "sequences")
    if not file.is_fasta:
        raise file.error("is not a FASTA file: it does not start with '>'")
    file.format = "FASTA"
    text = pl.Series(["\n" + file.text()]).str.replace_all(r"\n[ \t]+>", "\n>")
    records = text.str.split("\n>").explode()
    start = records[0].count("\n") + 1
    parts = records[1:].str.splitn("\n", 2).struct.unnest()
    header, body = pl.nth(0).str.strip_chars(), pl.nth(1).fill_null("")
    residues = body.str.replace_all(r"(?m)^[;#].*|[\s\d-]+", "").str.strip_chars_end("*.")
    frame = parts.select(
        header=header,
        word=header.str.extract(r"^(\S+)"),
        sequence=residues.str.to_uppercase(),
        line=(body.str.count_matches("\n") + 2).cum_sum().shift(fill_value=0) + start,
    )
    file.rows = len(frame)
    file.unfinished_line = 0 if text.str.ends_with("\n").item() else frame["line"][-1]
    sequence, header = pl.col("sequence"), pl.col("header")
    frame = file.reject(frame, pl.col("word").is_null(), "no id in the header")
    frame = file.reject(frame, ~sequence.str.contains(r"^[A-Z*.]+$"), "no readable sequence")
    if broken := frame["sequence"].str.contains_any(["*", "."]).sum():
        file.note(f"{broken:,} sequences have a stop inside, a sign of a broken gene model")
        frame = frame.with_columns(sequence.str.replace_all(r"[*.]", "X"))
    _refuse_nucleotides(file, frame["sequence"])
    frame = frame.with_columns(sequence.str.replace_many(_NEAREST))

    ids = [accession(word) for word in frame["word"]]
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        line = frame["line"][ids.index(repeated[0], ids.index(repeated[0]) + 1)]
        raise file.error(f"the id {repeated[0]!r} is used twice; ids must be unique", line)
    sequences, headers, symbols, genes = (
        as_names(column.fill_null(""))
        for column in frame.select(
            sequence, header, symbol=header.str.extract(_SYMBOL), gene=header.str.extract(_GENE)
        )
    )
    taxa = frame["header"].str.extract(r"\bOX=([0-9]{1,9})\b").cast(pl.Int64).fill_null(0)
    return Fasta(as_names(ids), sequences, headers, symbols, genes, np.array(taxa))


def _refuse_nucleotides(file: InputFile, sequences: pl.Series) -> None:
    bases = sequences.str.contains(r"^[ACGTUN]*([RYKMSW][ACGTUN]{20,})*$")
    if bases.sum() > 0.5 * len(sequences):
        raise file.error("holds nucleotide sequences; give the translated proteins")
