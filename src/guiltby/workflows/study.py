"""From files to a study."""

from dataclasses import replace
from typing import Any

from guiltby.core.annotations import CURATED
from guiltby.core.events import notify
from guiltby.core.study import Study
from guiltby.formats.study import load_study
from guiltby.formats.study_file import StudyFile, gather_inputs
from guiltby.workflows.memory import refuse_if_too_large


def read_study(study_file: StudyFile = None, **options: Any) -> Study:
    """Read and join the files that a `study.toml`, the `options`, or both name.

    Options are the fields of `Inputs`, and take what the command's options take, or lists of it:

        read_study(annotations="goa.gaf.gz", ontology="go-basic.obo", network=["a.tsv", "b.tsv"])
    """
    inputs = gather_inputs(study_file, **options)
    study = load_study(inputs)
    if inputs.esm:
        from guiltby.evidence.embeddings import with_embeddings

        refuse_if_too_large(study)
        study = replace(study, evidence=with_embeddings(study.evidence, inputs.esm))
    return study


def is_curated(study: Study) -> bool:
    """Whether all its labels are. If not, "accuracy" only means agreement with their source."""
    return bool(study.annotations.with_codes(CURATED)[study.learnt].all())


def say_if_uncurated(study: Study) -> None:
    if not is_curated(study):
        notify("electronic annotations are learnt, so all figures mean agreement with their source")
