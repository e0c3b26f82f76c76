"""The folder of a trained model: a record, the reference proteins, and what was learnt."""

from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass, replace
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import polars as pl

from guiltby.core.evidence import Evidence, Hits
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
_EVIDENCE = "sequences", "hits", "profiles"


def write_model(folder: Path, record: Mapping[str, Any], reference: Study, learnt: Any) -> None:
    evidence = {name: getattr(reference.evidence, name) for name in _EVIDENCE}
    write_bundle(
        folder / REFERENCE, stored_study(reference) | evidence | {"wanted": reference.wanted}
    )
    write_bundle(folder / LEARNT, learnt)
    write_record(folder / RECORD, record)


def read_query_hits(paths: Sequence[Path], queries: Study, reference: Study) -> Hits:
    """Hits of new sequences in a model's reference. The two may have ids in common."""
    frames = []
    for file in (InputFile(path, "hits") for path in paths):
        rows = hit_rows(file).drop("line")
        for side, study in {"query": queries, "subject": reference}.items():
            names, (which,) = number(rows[side])
            places = find_proteins(names, study)
            if (places < 0).all():
                among = "the FASTA file" if side == "query" else "the model"
                raise no_match(file, names, list(study.proteins), among)
            rows = rows.with_columns(pl.Series(side, places[which]))
        frames.append(rows.filter(pl.col("query") >= 0, pl.col("subject") >= 0))
    return replace(best_hits(frames, 0), shape=(len(queries), len(reference)))


def read_model(folder: Path, learnt_type: Any) -> tuple[dict[str, Any], Study, Any]:
    """What `write_model` was given."""
    record = read_record(folder / RECORD, "model", FORMAT_VERSION)
    stored, learnt = read_bundle(folder / REFERENCE), read_bundle(folder / LEARNT)
    with understood(folder / REFERENCE):
        kinds = get_type_hints(Evidence)
        evidence = {name: _rebuilt(kinds[name], stored[name]) for name in _EVIDENCE}
        reference = replace(restored_study(stored, **evidence), wanted=stored["wanted"])
    with understood(folder / LEARNT):
        return record, reference, _rebuilt(learnt_type, learnt)


def _rebuilt(kind: Any, value: Any) -> Any:
    """A bundle's dicts and lists as dataclasses and tuples again.

    Only the declared types decide what is built, never the data.
    """
    origin, inner = get_origin(kind), get_args(kind)
    if value is None:
        return None
    if origin in (Union, UnionType):
        (kind,) = (each for each in inner if each is not NoneType)
        return _rebuilt(kind, value)
    if isinstance(kind, type) and is_dataclass(kind):
        kinds = get_type_hints(kind)
        return kind(**{name: _rebuilt(kinds[name], each) for name, each in value.items()})
    if origin in (Mapping, dict):
        return {key: _rebuilt(inner[1], each) for key, each in value.items()}
    return tuple(_rebuilt(inner[0], each) for each in value) if origin is tuple else value
