"""Scores as text: protein, term and score, alone or as a classic CAFA submission."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl
from scipy import sparse
from xopen import xopen

from guiltby.core.arrays import Floats, Names, Sparse
from guiltby.core.ontology import Ontology
from guiltby.core.scores import Scores
from guiltby.formats.files import InputFile, Readable
from guiltby.formats.table import Table

OTHER_PROTEIN = "another protein"
_ROWS_A_WRITE = 500_000
_CAFA_WORDS = ("AUTHOR", "MODEL", "KEYWORDS", "ACCURACY", "END")


def read_scores(source: Readable, ontology: Ontology, proteins: Names) -> Scores:
    """The scores of `proteins`, not propagated. A repeated pair keeps its highest score.

    Retired ids lead to their current terms. The file's record counts whatever is left out.
    """
    file = InputFile.of(source, "scores")
    labels = [*ontology.ids, *ontology.replacements]
    places = {"protein": pl.Enum(proteins.tolist()), "term": pl.Enum(labels)}
    parts, strangers = [], {}
    for rows in _batches(file):
        rows = rows.with_columns(
            pl.col(name).cast(kind, strict=False).to_physical().cast(pl.Int32).alias(f"{name}_at")
            for name, kind in places.items()
        )
        for name, reason in (("protein", OTHER_PROTEIN), ("term", "term not in the ontology")):
            if len(rows) and rows[f"{name}_at"].has_nulls():
                strangers[name] = rows[name].filter(rows[f"{name}_at"].is_null())[0]
                rows = file.drop(rows, pl.col(f"{name}_at").is_null(), reason)
        parts.append(rows.select("score", protein="protein_at", term="term_at"))
    rows = pl.concat(parts)
    unknown = file.dropped["term not in the ontology"]
    if unknown > len(rows):
        raise file.error(
            f"{unknown:,} of {unknown + len(rows):,} rows have a term that is not in the ontology, "
            f"such as {strangers['term']}; give the ontology for which they were made"
        )
    if rows.is_empty():
        example = f", such as {strangers['protein']}," if strangers else ""
        raise file.error(f"none of its proteins{example} is among those sought, like {proteins[0]}")
    rows = _with_current_terms(file, rows, ontology)
    return Scores(proteins, ontology, _matrix(rows, (len(proteins), len(ontology))))


def read_scored_terms(source: Readable) -> pl.DataFrame:
    """Each `term` of a file once, with a `line` on which it stands."""
    batches = _batches(InputFile.of(source, "scores"))
    return pl.concat(rows.select("line", "term").unique("term") for rows in batches)


def _batches(file: InputFile) -> Iterator[pl.DataFrame]:
    """Well-formed rows: `line`, `protein`, `term`, and a `score` from 0 to 1."""
    opening = list(takewhile(lambda line: _first_word(line) in ("", *_CAFA_WORDS), file.head))
    table = Table(file, skip=len(opening))
    classic, ended = any(map(_first_word, opening)), False
    file.format = "CAFA submission" if classic else "table"
    if table.width < 3:
        raise file.error("needs three columns: protein, term, score")
    term = table.find("(go )?(term|label|class)( id)?", "go( ?id)?")
    score = table.find("probability", "score", "confidence")
    protein = table.find("(protein|gene|target|entry)( ?id)?") or 0
    columns = {"protein": protein, "term": 1 if term is None else term}
    for rows in table.batches(columns | {"score": 2 if score is None else score}):
        if classic:
            word = pl.col("protein").str.extract(r"^(\S+)")
            if rows.select((word == "MODEL").any()).item():
                raise file.error("holds several models; give each a file of its own")
            ended |= rows.select((word == "END").any()).item()
            rows = rows.filter(~word.is_in(_CAFA_WORDS).fill_null(False))
        rows = file.drop(rows, pl.col("term") == "Text", "free text in place of a term")
        rows, value = table.numbers(rows, "score"), pl.col("score")
        rows = file.reject(rows, pl.any_horizontal(pl.all().is_null()) | value.is_nan(), "no score")
        if len(outside := rows.filter(~value.is_between(0, 1))):
            line, found = outside.select("line", "score").row(0)
            raise file.error(f"the score {found:g} is outside [0, 1]; rescale the scores", line)
        yield rows
    if classic and not ended:
        raise file.error("is a CAFA submission without its END line; is it truncated?")


def _first_word(line: str) -> str:
    return "".join(line.replace(",", " ").replace(";", " ").replace('"', " ").split()[:1])


def _with_current_terms(file: InputFile, rows: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    """Places beyond the ontology's own are those of its retired ids."""
    is_retired = pl.col("term") >= len(ontology)
    if (retired := rows.filter(is_retired)).is_empty():
        return rows
    successors = [[ontology.index[t] for t in terms] for terms in ontology.replacements.values()]
    current = pl.Series(successors, dtype=pl.List(pl.Int32)).gather(retired["term"] - len(ontology))
    ended = pl.col("term").list.len() == 0
    moved = file.drop(
        retired.with_columns(term=current), ended, "obsolete term without a successor"
    )
    return pl.concat([rows.filter(~is_retired), moved.explode("term", empty_as_null=False)])


def _matrix(rows: pl.DataFrame, shape: tuple[int, int]) -> Sparse:
    score, protein, term = (rows[name].to_numpy() for name in ("score", "protein", "term"))
    matrix = sparse.csr_array((score, (protein, term)), shape=shape)
    if matrix.nnz < len(rows):  # Repeated pairs were added up.
        return _matrix(rows.group_by("protein", "term").max(), shape)
    matrix.eliminate_zeros()
    return matrix


def read_information(source: Readable, ontology: Ontology) -> Floats:
    """Information accretion from rows of term and value; NaN for the terms that are not listed.

    As in CAFA, an infinite or negative value counts as 0.
    """
    table = Table(InputFile.of(source, "information accretion"))
    if table.width != 2:
        raise table.file.error("needs two columns: term, information accretion")
    rows = table.numbers(table.read(term=0, value=1), "value")
    rows = table.file.reject(rows, pl.col("value").is_null(), "no number")
    place = np.array([ontology.index.get(term, -1) for term in rows["term"]])
    if (place < 0).all():
        raise table.file.error(f"none of its terms, such as {rows['term'][0]}, is in the ontology")
    information = np.full(len(ontology), np.nan)
    values = np.nan_to_num(rows["value"].to_numpy(), posinf=0).clip(min=0)
    information[place[place >= 0]] = values[place >= 0]
    return information


def write_rows(path: Path, frames: Iterable[pl.DataFrame], *, opening: str = "") -> None:
    """Tab-separated and unquoted, under the `opening` text. The same rows give the same bytes."""
    with xopen(path, "wb", compresslevel=1, threads=0) as file:
        file.write(opening.encode())
        for frame in frames:
            append_rows(file, frame)


def append_rows(file: BinaryIO, frame: pl.DataFrame) -> None:
    """Without a header; floats get the fewest digits that tell them apart."""
    for rows in frame.iter_slices(_ROWS_A_WRITE):
        # Given the file itself, polars would write past the compressor.
        text = rows.write_csv(separator="\t", include_header=False, quote_style="never")
        file.write(text.encode())
