"""Apply a trained model to a new proteome."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from guiltby.core.constraints import Constraints
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import collecting_notices, track
from guiltby.core.jobs import run_jobs, single_threaded_blas
from guiltby.core.run import LOWEST_KEPT, Run
from guiltby.formats.atomic import refuse_to_replace
from guiltby.formats.fasta import read_fasta
from guiltby.formats.model import read_query_hits
from guiltby.formats.run import RECORD
from guiltby.formats.study import load_study
from guiltby.formats.study_file import gather_inputs
from guiltby.workflows.files import File, Files
from guiltby.workflows.memory import refuse_if_too_large
from guiltby.workflows.model import TrainedModel, as_constraints, open_model
from guiltby.workflows.runs import finish_run, run_output


def annotate(
    fasta: File,
    model: TrainedModel | File,
    out: File | None = None,
    *,
    taxon: int | None = None,
    constraints: Constraints | Files = None,
    hits: Files = None,
    features: Files = None,
    ids: Files = None,
    search: str | None = None,
    esm: str | None = None,
    aspects: str | Sequence[str] | None = None,
    min_score: float = LOWEST_KEPT,
    force: bool = False,
) -> Run:
    """Predict terms for the proteins of a FASTA file, and write the run to `out` if given.

    `hits` of these proteins in the model's training sequences replace the search. `features`
    are needed if the model was trained with some, and `esm` says where its ESM-2 folder now is.
    """
    with (
        run_output(out, min_score, force=force) as output,
        collecting_notices() as notices,
        single_threaded_blas(),
    ):
        inputs = gather_inputs(
            sequences=fasta, hits=hits, features=features, ids=ids, taxon=taxon, search=search
        )
        queries = load_study(replace(inputs, hits=()))
        refuse_if_too_large(queries)
        trained = open_model(model)
        if esm and not trained.record["esm"]:
            raise GuiltbyError("--esm is of no use, as the model was trained without it")
        trained = replace(trained, record={**trained.record, "esm": esm or trained.record["esm"]})
        chosen, forbidden = trained.aspects(aspects), trained.forbidden(constraints, queries)
        given = read_query_hits(inputs.hits, queries, trained.reference) if inputs.hits else None
        study = trained.joined_by(queries, given)
        predictors = (
            trained.predictor(study, aspect, forbidden)
            for aspect in track(chosen, "Annotating", len(chosen))
        )
        record = {
            "command": "annotate",
            "method": "ensemble",
            "options": {"aspects": chosen, "taxon": taxon, "constraints": bool(forbidden)},
            **trained.summary(),
        }
        # A table of features may hold other proteins too.
        targets = len(trained.reference) + np.flatnonzero(queries.evidence.sequences != "")
        return finish_run(study, predictors, targets, output, record=record, notices=notices)


def annotate_each(
    fastas: Sequence[File], model: TrainedModel | File, out: File, **options: Any
) -> list[Path]:
    """Annotate several proteomes as jobs, each into a folder of `out` that is named after it.

    It returns those folders. The `options` are those of `annotate`. A cluster's workers must see
    the same files.
    """
    if options.get("hits"):
        raise GuiltbyError("--hits belongs to one FASTA file, but several were given")
    folders = _folders([Path(each) for each in fastas], Path(out))
    # A fault in the last file should not wait for the searches of all the others.
    for folder, fasta in folders.items():
        refuse_to_replace(folder, [RECORD], force=options.get("force", False))
        read_fasta(fasta)
    options["constraints"] = as_constraints(options.get("constraints"))
    pairs = [(fasta.absolute(), folder.absolute()) for folder, fasta in folders.items()]
    job = partial(_write_run, open_model(model), options)
    list(run_jobs(job, pairs, "Proteomes", wide=True))
    return list(folders)


def _write_run(model: TrainedModel, options: Mapping[str, Any], pair: tuple[Path, Path]) -> None:
    """A run holds the model's whole reference, so it does not travel back."""
    annotate(pair[0], model, pair[1], **options)


def _folders(fastas: Sequence[Path], out: Path) -> dict[Path, Path]:
    """Named after the files or, where those are all called the same, after their folders.

    >>> [each.name for each in _folders([Path("a.faa.gz"), Path("b.v2.fasta")], Path("out"))]
    ['a', 'b.v2']
    """
    stems = [
        re.sub(r"(?i)(\.(fa|faa|fas|fasta|pep|gz|xz|bz2|zst|zip))+$", "", f.name) for f in fastas
    ]
    for names in (stems, [each.absolute().parent.name for each in fastas]):
        if len({name.lower() for name in names} - {"", ".", ".."}) == len(fastas):
            return {out / name: fasta for name, fasta in zip(names, fastas, strict=True)}
    raise GuiltbyError("the FASTA files need different names, as each gets a folder of its name")
