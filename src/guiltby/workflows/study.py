"""From files to a study."""

from dataclasses import replace
from typing import Any

from guiltby.core.study import Study
from guiltby.formats.study import load_study
from guiltby.formats.study_file import StudyFile, gather_inputs


def read_study(study_file: StudyFile = None, **options: Any) -> Study:
    """Read and join the files that a `study.toml`, the `options`, or both name.

    Options are the fields of `Inputs`, and take what the command's options take, or lists of it:

        read_study(annotations="goa.gaf.gz", ontology="go-basic.obo", network=["a.tsv", "b.tsv"])
    """
    inputs = gather_inputs(study_file, **options)
    study = load_study(inputs)
    if inputs.esm:
        from guiltby.evidence.embeddings import with_embeddings

        study = replace(study, evidence=with_embeddings(study.evidence, inputs.esm))
    return study
