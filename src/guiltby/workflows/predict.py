"""The main job: predict the functions of a study's proteins."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from guiltby.core.arrays import Indices
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import collecting_notices, notify, track
from guiltby.core.jobs import single_threaded_blas
from guiltby.core.run import LOWEST_KEPT, Run
from guiltby.core.study import Study
from guiltby.formats.identifiers.lookup import match_names, read_protein_list
from guiltby.formats.study_file import StudyFile
from guiltby.methods.predictor import fit_predictor
from guiltby.methods.protocol import Method
from guiltby.methods.registry import make_method
from guiltby.workflows.aspects import chosen_aspects
from guiltby.workflows.files import File, Files
from guiltby.workflows.memory import refuse_if_too_large
from guiltby.workflows.model import TrainedModel, open_model
from guiltby.workflows.runs import finish_run, run_output
from guiltby.workflows.study import read_study
from guiltby.workflows.with_model import run_without_labels, with_model_as_source


def predict(
    study: Study | StudyFile,
    out: File | None = None,
    *,
    method: str | Method = "ensemble",
    settings: Mapping[str, Any] | None = None,
    aspects: str | Sequence[str] | None = None,
    targets: File | Sequence[str] | None = None,
    model: TrainedModel | File | None = None,
    constraints: Files = None,
    spread: bool = True,
    min_score: float = LOWEST_KEPT,
    raw: bool = False,
    seed: int = 0,
    force: bool = False,
) -> Run:
    """Predict new terms for a study's proteins, and write the run to `out` if that is given.

    `method` is a name, whose parameters are the `settings`, or any object with a `fit`.
    `targets`, a file or a list of names, limits the output but never the evidence.
    A `model` from `train` is one more source. In a study without annotations it gives the
    scores, within any taxon `constraints`, and may `spread` them over the study's networks.
    `min_score` and `raw` shape only the scores file.
    """
    with (
        run_output(out, min_score, raw=raw, force=force) as output,
        collecting_notices() as notices,
        single_threaded_blas(),
    ):
        study = study if isinstance(study, Study) else read_study(study)
        refuse_if_too_large(study)
        name = method if isinstance(method, str) else type(method).__name__
        chosen, about = _targets(study, targets), {}
        if model is None and constraints:
            raise GuiltbyError("--constraints limit what a model says, so they need --model")
        if model is not None and name.lower() != "ensemble":
            raise GuiltbyError(f"--model works with the ensemble, but the method is {name}")
        if model is not None and not study.curated.nnz:
            if settings:
                raise GuiltbyError("without annotations nothing is fitted; give --set to `train`")
            return run_without_labels(
                study, model, chosen, output, aspects, constraints, spread=spread, notices=notices
            )
        learnable = chosen_aspects(study, aspects)
        if model is not None:
            model = open_model(model)
            study, about = with_model_as_source(study, model, constraints), model.summary()
        if isinstance(method, str):
            method = make_method(method, study.evidence, settings, seed=seed)
        elif settings:
            raise GuiltbyError("`settings` are for a method that is given by name")
        options: dict[str, Any] = {
            "parameters": asdict(method) if is_dataclass(method) else {},
            "aspects": learnable,
            "targets": str(targets) if isinstance(targets, str | PathLike) else None,
            "seed": seed,
        }
        predictors = (
            fit_predictor(method, study.focus(aspect), seed)
            for aspect in track(learnable, "Predicting", len(learnable))
        )
        record = {"command": "predict", "method": name, "options": options, **about}
        return finish_run(study, predictors, chosen, output, record=record, notices=notices)


def _targets(study: Study, targets: File | Sequence[str] | None) -> Indices:
    if targets is None:
        return np.arange(study.evidence.established)
    if isinstance(targets, str | PathLike):
        found, unmatched = read_protein_list(Path(targets), study)
    else:
        found, unmatched = match_names(targets, study)
    if not len(found):
        raise GuiltbyError("none of the targets is a protein of the study")
    if unmatched:
        notify(f"{len(unmatched):,} target(s) are in no input file: {', '.join(unmatched[:5])}")
    return found
