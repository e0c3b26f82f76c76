"""What was read, matched and dropped, before any time is spent on predicting."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import polars as pl

from guiltby.core.arrays import Mask, mask_of, row_counts
from guiltby.core.errors import GuiltbyError
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.core.study import Study
from guiltby.formats.study import load_study
from guiltby.formats.study_file import StudyFile, gather_inputs
from guiltby.methods.registry import METHODS

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Inspection:
    """Prints as a report."""

    study: Study
    problems: tuple[str, ...]
    """What would stop a run on these inputs."""

    def to_dict(self) -> dict[str, Any]:
        """All of the report, as `--json` prints it."""
        study = self.study
        annotated = row_counts(study.curated[:, ~study.ontology.roots]) > 0
        codes, counts = np.unique(study.annotations.code, return_counts=True)
        return {
            "format": FORMAT,
            "proteins": len(study),
            "annotated": int(annotated.sum()),
            "without_evidence": int((~study.evidence.covered).sum()),
            "ontology": {
                "kind": study.ontology.kind,
                "version": study.ontology.version,
                "terms": len(study.ontology),
            },
            "evidence_codes": dict(zip(codes.tolist(), counts.tolist(), strict=True)),
            "negated": int(study.annotations.negated.sum()),
            "aspects": {aspect: _labels(study.focus(aspect)) for aspect in study.aspects},
            "files": [asdict(file) for file in study.files],
            "sources": [
                {"name": name, "kind": kind, "proteins": int(covered.sum())}
                | {"annotated": int((covered & annotated).sum()), "size": size, "unit": unit}
                for name, kind, covered, size, unit in _sources(study)
            ],
            "methods": {
                name: bool(annotated.any()) and entry.can_run(study.evidence)
                for name, entry in METHODS.items()
            },
            "problems": list(self.problems),
        }

    def to_frame(self) -> pl.DataFrame:
        """One row a file."""
        return pl.DataFrame(
            asdict(file) | {"dropped": sum(file.dropped.values()), "notes": "; ".join(file.notes)}
            for file in self.study.files
        )

    def __str__(self) -> str:
        facts = self.to_dict()
        sections = _file_lines(facts), _study_lines(facts), _method_lines(facts)
        return "\n\n".join("\n".join(lines) for lines in sections)


def inspect(study_file: StudyFile = None, **options: Any) -> Inspection:
    """Read the inputs as `read_study` does, and report on them.

    Files whose ids do not join are listed among the `problems` instead of raising an error.
    """
    problems: list[GuiltbyError] = []
    study = load_study(gather_inputs(study_file, **options), problems=problems)
    return Inspection(study, tuple(map(str, problems)))


def _labels(study: Study) -> dict[str, int]:
    return {"proteins": int(study.labels.known.sum()), "terms": len(study.labels.terms)}


def _sources(study: Study) -> Iterator[tuple[str, str, Mask, int, str]]:
    evidence = study.evidence
    for network in evidence.networks:
        kind = f"{network.kind} network"
        yield network.name, kind, network.covered, network.weights.nnz // 2, "links"
    for groups in evidence.groups:
        yield groups.name, groups.kind, groups.covered, len(groups.labels), "groups"
    for profiles in evidence.profiles:
        yield profiles.name, profiles.kind, profiles.covered, profiles.values.shape[1], "columns"
    if (sequences := evidence.sequences) is not None:
        yield "sequences", "sequences", sequences != "", sum(map(len, sequences)), "residues"
    if (hits := evidence.hits) is not None:
        covered = mask_of(np.concatenate([hits.query, hits.subject]), len(study))
        yield "hits", "homology", covered, len(hits.query), "pairs"


def _file_lines(facts: dict[str, Any]) -> Iterator[str]:
    yield "Files"
    joinable = sum(file["ids"] > 0 for file in facts["files"]) > 1
    for file in facts["files"]:
        yield f"  {file['path']}"
        line = f"    {file['role']}, read as {file['format']}: {file['rows']:,} rows"
        if file["ids"]:
            line += f", {file['ids']:,} ids"
        if file["ids"] and joinable:
            line += f", {file['matched']:,} ({file['matched'] / file['ids']:.1%}) in another file"
        yield line
        yield from (f"    dropped {count:,}: {why}" for why, count in file["dropped"].items())
        yield from (f"    {note}" for note in file["notes"])


def _study_lines(facts: dict[str, Any]) -> Iterator[str]:
    yield (
        f"Proteins: {facts['proteins']:,}, of which {facts['annotated']:,} have annotations to "
        f"train on and {facts['without_evidence']:,} have no evidence"
    )
    for aspect, labels in facts["aspects"].items():
        counts = f"{labels['proteins']:,} proteins, {labels['terms']:,} terms"
        yield f"  {ASPECT_NAMES[aspect]}: {counts}"
    if codes := facts["evidence_codes"]:
        listed = ", ".join(f"{code} {count:,}" for code, count in codes.items())
        yield f"  evidence codes: {listed}; NOT in {facts['negated']:,}"
    if facts["sources"]:
        yield "\nSources"
    for source in facts["sources"]:
        share = source["annotated"] / max(facts["annotated"], 1)
        yield (
            f"  {source['name']} ({source['kind']}): {source['size']:,} {source['unit']} on "
            f"{source['proteins']:,} proteins"
            + (f"; covers {share:.0%} of the annotated" if facts["annotated"] else "")
        )


def _method_lines(facts: dict[str, Any]) -> Iterator[str]:
    if not facts["annotated"]:
        hint = "choose other codes with --evidence" if facts["evidence_codes"] else "give some"
        yield f"No method can run without annotations to train on; {hint}"
        return
    yield "Methods that can run: " + ", ".join(n for n, runs in facts["methods"].items() if runs)
    waiting: dict[str, list[str]] = {}
    for name in (name for name, runs in facts["methods"].items() if not runs):
        waiting.setdefault(" or ".join(n.value for n in METHODS[name].needs), []).append(name)
    yield from (f"  with {needs}: {', '.join(names)}" for needs, names in waiting.items())
