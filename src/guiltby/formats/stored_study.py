"""The part of a study that runs and models both keep: proteins, ontology and annotations."""

from typing import Any

from guiltby.core.annotations import Annotations
from guiltby.core.evidence import Evidence
from guiltby.core.ontology import Ontology
from guiltby.core.study import FileReport, Study


def stored_study(study: Study) -> dict[str, Any]:
    """For `write_bundle`. Of the evidence, only the taxa are kept."""
    return {
        "proteins": study.proteins,
        "taxa": study.evidence.taxa,
        "ontology": study.ontology,
        "statements": {name: getattr(study.annotations, name) for name in Annotations.COLUMNS},
        "codes": sorted(study.codes),
        "symbols": study.symbols,
        "aliases": study.aliases,
        "files": study.files,
    }


def restored_study(stored: dict[str, Any], **evidence: Any) -> Study:
    proteins = stored["proteins"]
    return Study(
        Evidence(proteins, taxa=stored["taxa"], **evidence),
        Annotations(proteins, Ontology(**stored["ontology"]), **stored["statements"]),
        frozenset(stored["codes"]),
        symbols=stored["symbols"],
        aliases=stored["aliases"],
        files=tuple(FileReport(**each) for each in stored["files"]),
    )
