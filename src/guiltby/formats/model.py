"""The folder of a trained model: a record, the reference proteins, and what was learnt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from guiltby.core.evidence import Hits, Profiles
from guiltby.core.study import Study
from guiltby.formats.bundle import read_bundle, read_record, understood, write_bundle, write_record
from guiltby.formats.files import InputFile
from guiltby.formats.hits import best_hits, hit_rows
from guiltby.formats.identifiers.lookup import find_proteins
from guiltby.formats.identifiers.names import number
from guiltby.formats.joins import no_match
from guiltby.formats.stored_study import restored_study, stored_study

FORMAT_VERSION = 1
"""Stored trees read the ensemble's features by position, so a change to those is a new format."""
RECORD, REFERENCE, LEARNT = MODEL_FILES = "model.json", "reference.zip", "learnt.zip"


def write_model(folder: Path, record: Mapping[str, Any], reference: Study, learnt: Any) -> None:
    evidence = {name: getattr(reference.evidence, name) for name in ("sequences", "hits")}
    stored = stored_study(reference) | evidence | {"profiles": reference.evidence.profiles}
    write_bundle(folder / REFERENCE, stored | {"wanted": reference.wanted})
    write_bundle(folder / LEARNT, learnt)
    write_record(folder / RECORD, record)


def read_query_hits(paths: Sequence[Path], queries: Study, reference: Study) -> Hits:
    """Hits of new sequences in a model's reference. The two may have ids in common."""
    frames = []
    for file in (InputFile(path, "hits") for path in paths):
        rows = hit_rows(file)
        for side, study in {"query": queries, "subject": reference}.items():
            names, (which,) = number(rows[side])
            places = find_proteins(names, study)
            if (places < 0).all():
                among = "the FASTA file" if side == "query" else "the model"
                raise no_match(file, names, list(study.proteins), among)
            rows = rows.with_columns(pl.Series(side, places[which]))
        frames.append(rows.filter(pl.col("query") >= 0, pl.col("subject") >= 0))
    return replace(best_hits(frames, 0), shape=(len(queries), len(reference)))


def read_model(folder: Path) -> tuple[dict[str, Any], Study, Any]:
    """What `write_model` was given, with dicts in place of the learnt dataclasses."""
    record = read_record(folder / RECORD, "model", FORMAT_VERSION)
    stored = read_bundle(folder / REFERENCE)
    with understood(folder / REFERENCE):
        reference = restored_study(
            stored,
            sequences=stored["sequences"],
            hits=Hits(**stored["hits"] | {"shape": tuple(stored["hits"]["shape"])}),
            profiles=tuple(Profiles(**each) for each in stored["profiles"]),
        )
        reference = replace(reference, wanted=stored["wanted"])
    return record, reference, read_bundle(folder / LEARNT)
