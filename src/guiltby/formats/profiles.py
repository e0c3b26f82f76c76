"""Proteins by numbers: expression and features."""

from typing import cast

import numpy as np

from guiltby.core.arrays import Floats, Indices, indicator
from guiltby.core.evidence import ProfileKind, Profiles
from guiltby.core.inputs import Source
from guiltby.formats.embeddings import read_arrays
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.names import Roster, number
from guiltby.formats.parts import Context, Part
from guiltby.formats.profile_tables import read_table

FEWEST_CONDITIONS = 3


def read_profiles(file: InputFile, source: Source, context: Context) -> Part:
    """`file.role` is "expression" or "features". Rows of one protein are averaged."""
    names, values = read_arrays(file) or read_table(file, source, context)
    values = np.where(np.isfinite(values), values, np.nan)
    values = values[:, ~np.isnan(values).all(axis=0)]
    if values.shape[1] < (FEWEST_CONDITIONS if file.role == "expression" else 1):
        raise file.error(f"has {values.shape[1]} column(s) of numbers, too few for {file.role}")
    measured = ~np.isnan(values).all(axis=1)
    file.count("no values", np.count_nonzero(~measured))
    ids, (row,) = number(names.gather(np.flatnonzero(measured)))
    order = np.argsort(row)  # So that totals do not depend on the order of the rows.
    row, values = row[order], values[np.flatnonzero(measured)[order]]
    if len(ids) < len(row):
        if len(ids) < 0.5 * len(row) and values.shape[1] < FEWEST_CONDITIONS:
            raise file.error("has many rows for each protein, but needs one; is it a network?")
        file.note(f"{len(row) - len(ids):,} rows repeat an id, and were averaged with it")
    file.note(f"{values.shape[1]:,} columns of numbers")
    if file.role == "expression":
        values = _on_log_scale(file, values)

    def build(name: str, places: Indices, size: int) -> list[Profiles]:
        return [Profiles(name, _averaged(values, places[row], size), cast(ProfileKind, file.role))]

    return Part(Roster(ids, probes=file.format == "GEO series matrix"), build)


def _averaged(values: Floats, places: Indices, size: int) -> Floats:
    result = np.full((size, values.shape[1]), np.nan, dtype=np.float32)
    result[places] = values
    shared = np.flatnonzero(np.bincount(places)[places] > 1)
    proteins, slot = np.unique(places[shared], return_inverse=True)
    gather = indicator(slot, np.arange(len(shared)), (len(proteins), len(shared)))
    with np.errstate(invalid="ignore"):
        totals = gather @ np.nan_to_num(values[shared]).astype(np.float64)
        result[proteins] = totals / (gather @ ~np.isnan(values[shared]))
    return result


def _on_log_scale(file: InputFile, values: Floats) -> Floats:
    """On the raw scale, a correlation is decided by the few highest values."""
    present = values[~np.isnan(values)]
    means = np.maximum(np.nanmean(values, axis=0, dtype=np.float64), 1e-9)
    whole = present.max() > 20 and (present == np.round(present)).all()
    # Salmon and RSEM estimate counts, which have decimals but still follow the library's size.
    uneven = present.max() > 50 and len(values) > 2000 and means.max() > 1.5 * means.min()
    if present.min() >= 0 and (whole or uneven):
        file.note("taken for counts: scaled to equal column totals, then log2(1 + x)")
        return np.log2(1 + values * (np.median(means) / means))
    if np.mean(present > 50) > 0.002 and np.mean(present < 0) < 0.4:
        file.note("taken for TPM or raw intensities: log2(1 + x)")
        return np.log2(1 + np.maximum(values, 0))
    return values
