"""A reusable model from annotated sequences."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from guiltby import __version__
from guiltby.core.arrays import row_counts
from guiltby.core.events import collecting_notices, notify, track
from guiltby.core.jobs import single_threaded_blas
from guiltby.core.reference import reference_of, taxa_of
from guiltby.core.study import Study
from guiltby.evidence.embeddings import with_embeddings
from guiltby.evidence.homology import homology
from guiltby.formats import model as files
from guiltby.formats.study import load_study
from guiltby.formats.study_file import StudyFile, gather_inputs
from guiltby.methods.ensemble.method import Ensemble
from guiltby.methods.ensemble.stored import StoredEnsemble
from guiltby.methods.registry import make_method
from guiltby.workflows.aspects import chosen_aspects
from guiltby.workflows.files import File, staged
from guiltby.workflows.memory import refuse_if_too_large
from guiltby.workflows.model import TrainedModel
from guiltby.workflows.study import say_if_uncurated


def train(
    study: Study | StudyFile,
    out: File | None = None,
    *,
    esm: str | None = None,
    settings: Mapping[str, Any] | None = None,
    aspects: str | Sequence[str] | None = None,
    seed: int = 0,
    force: bool = False,
) -> TrainedModel:
    """Learn from a study's annotated sequences, and write the model to `out` if that is given.

    `esm` names an ESM-2 model whose embeddings become evidence, if the study file names none.
    `settings` are parameters of the ensemble.
    """
    with (
        staged(out, files.MODEL_FILES, record=files.RECORD, force=force) as folder,
        collecting_notices() as notices,
        single_threaded_blas(),
    ):
        if not isinstance(study, Study):
            inputs = gather_inputs(study)
            study, esm = load_study(inputs), esm or inputs.esm
        chosen_aspects(study, aspects)
        reference = reference_of(study)
        refuse_if_too_large(reference)
        _say_what_is_left_out(study, reference)
        say_if_uncurated(reference)
        learnable = chosen_aspects(reference, aspects)
        method = cast(Ensemble, make_method("ensemble", reference.evidence, settings, seed=seed))
        evidence = with_embeddings(reference.evidence, esm) if esm else reference.evidence
        reference = replace(reference, evidence=replace(evidence, hits=homology(evidence)))
        ensembles = {
            aspect: StoredEnsemble.fit(method, reference.focus(aspect))
            for aspect in track(learnable, "Training", len(learnable))
        }
        if esm and Path(esm).expanduser().is_dir():
            esm = str(Path(esm).expanduser().absolute())
        record = _record(reference, ensembles) | {"esm": esm, "notices": notices}
        if folder:
            files.write_model(folder, record, reference, ensembles)
    # What was derived for training would only weigh on the model.
    return TrainedModel(record, replace(reference, evidence=replace(reference.evidence)), ensembles)


def _say_what_is_left_out(study: Study, reference: Study) -> None:
    evidence = study.evidence
    others: list[Any] = [*evidence.networks, *evidence.groups, *evidence.profiles_of("expression")]
    if names := ", ".join(each.name for each in others):
        notify(f"a model uses only what any new sequence has, so it leaves out: {names}")
    if lost := np.count_nonzero(row_counts(study.curated)) - len(reference):
        notify(f"{lost:,} annotated proteins have no sequence, and are left out")


def _record(reference: Study, ensembles: Mapping[str, StoredEnsemble]) -> dict[str, Any]:
    def about(aspect: str) -> dict[str, Any]:
        labels, ensemble = reference.focus(aspect).labels, ensembles[aspect]
        return {
            "annotated": int(labels.known.sum()),
            "terms": len(labels.terms),
            "parameters": asdict(ensemble.method),
            "accuracy": ensemble.assessment.describe(),
        }

    species = set(taxa_of(reference.evidence).tolist()) - {0}
    return {
        "format": "guiltby-model",
        "format_version": files.FORMAT_VERSION,
        "date": datetime.date.today().isoformat(),
        "guiltby": __version__,
        "inputs": [asdict(file) for file in reference.files],
        "ontology": reference.ontology.version,
        "search": homology(reference.evidence).tool,
        "evidence_codes": np.unique(reference.annotations.code).tolist(),
        "features": {each.name: each.values.shape[1] for each in reference.evidence.profiles},
        "counts": {"proteins": len(reference), "species": len(species)},
        "aspects": {aspect: about(aspect) for aspect in ensembles},
    }
