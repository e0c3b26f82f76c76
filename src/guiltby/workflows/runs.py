"""From fitted predictors to a finished run, for `predict` and `annotate` alike."""

import datetime
import platform
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse
from xopen import xopen

from guiltby import __version__
from guiltby.core.annotations import CURATED
from guiltby.core.arrays import Indices, Mask, Sparse, kept, mask_of, placed_at
from guiltby.core.errors import GuiltbyError
from guiltby.core.run import LOWEST_KEPT, Run
from guiltby.core.scores import Scores
from guiltby.core.study import Study
from guiltby.core.trails import SIMILAR, Trail
from guiltby.evidence.homology import homology
from guiltby.formats import run as files
from guiltby.formats.atomic import atomic_outputs, refuse_to_replace
from guiltby.formats.scores import append_rows
from guiltby.methods.findings import Findings, most_informative_first
from guiltby.methods.needs import Need
from guiltby.methods.predictor import Predictor
from guiltby.methods.reasons import trails_of, usable
from guiltby.methods.registry import METHODS
from guiltby.workflows.paper_calls import write_paper_calls

LIBRARIES = "numpy", "scipy", "polars", "numba", "lightgbm", "scikit-learn"


@dataclass(frozen=True)
class Output:
    """Where a run goes, if anywhere. Making one checks it, so do that before any long work."""

    folder: Path | None
    min_score: float = LOWEST_KEPT
    raw: bool = False
    force: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_score <= 1:
            raise GuiltbyError(f"--min-score must lie between 0 and 1, but is {self.min_score}")
        if self.folder is not None:
            refuse_to_replace(self.folder, files.RUN_FILES[:-1], force=self.force)
        elif self.raw or self.min_score != LOWEST_KEPT:
            raise GuiltbyError("`raw` and `min_score` shape the scores file, so `out` is needed")


def finish_run(
    study: Study,
    predictors: Iterable[Predictor],
    targets: Indices,
    output: Output,
    *,
    record: Mapping[str, Any],
    notices: list[str],
) -> Run:
    """Score, call and explain the `targets`, and write the run.

    `predictors` has one for each aspect, and may fit them as they are asked for. `record` holds
    at least the `command`, the `method` and the `options`.
    """
    needs = METHODS[record["method"]].needs if record["method"] in METHODS else tuple(Need)
    trails = trails_of(study, needs, targets)
    judged = mask_of(targets, len(study)) & usable(study.evidence, needs).covered
    earlier_calls = output.folder is not None and files.holds_calls(output.folder)
    with ExitStack() as stack:
        folder = None
        if output.folder is not None:
            staging = atomic_outputs(output.folder, record=files.RECORD, force=output.force)
            folder = stack.enter_context(staging)
        findings = {}
        for predictor in predictors:
            probabilities = _score(predictor, targets, output, folder)
            aspect = predictor.study.aspect or study.aspects[0]
            findings[aspect] = Findings.of(predictor, probabilities, judged, trails)
        described = {**record, **_about(study, needs, output), "notices": notices}
        calls = described["scores"]["calls"] = bool(folder and (folder / files.CALLS).exists())
        run = _assembled(study, targets, judged, findings, trails, described)
        if folder is not None:
            from guiltby.report.run import run_report

            files.write_run(run, folder)
            (folder / files.PAGE).write_text(run_report(run), encoding="utf-8")
    if output.folder and earlier_calls and not calls:
        (output.folder / files.CALLS).unlink(missing_ok=True)
    return run


def _score(predictor: Predictor, targets: Indices, output: Output, folder: Path | None) -> Sparse:
    """Write the aspect's scores as they come, and give the probabilities that a run keeps."""
    with ExitStack() as stack:
        file = None
        if folder:
            file = stack.enter_context(xopen(folder / files.SCORES, "ab", 1, threads=0))
        if folder and file and output.raw:
            for block in predictor.score_blocks(targets, output.min_score, raw=True):
                append_rows(file, block.to_frame())
            write_paper_calls(predictor, targets, folder / files.CALLS)
        lowest = LOWEST_KEPT if output.raw else output.min_score
        parts = list(_kept_blocks(predictor, targets, lowest, None if output.raw else file))
    return placed_at(
        sparse.vstack(parts, format="csr"), targets, len(predictor.study)
    ).sorted_indices()


def _kept_blocks(
    predictor: Predictor, targets: Indices, lowest: float, file: BinaryIO | None
) -> Iterator[Sparse]:
    for block in predictor.score_blocks(targets, min(lowest, LOWEST_KEPT)):
        matrix = kept(block.matrix, block.matrix.data >= np.float32(LOWEST_KEPT))
        matrix.data = files.rounded(matrix.data)
        if file:
            listed = block.matrix if lowest < LOWEST_KEPT else kept(matrix, matrix.data >= lowest)
            append_rows(file, Scores(block.proteins, block.ontology, listed).to_frame())
        yield matrix


def _assembled(
    study: Study,
    targets: Indices,
    judged: Mask,
    findings: Mapping[str, Findings],
    trails: Sequence[Trail],
    described: Mapping[str, Any],
) -> Run:
    parts = list(findings.values())
    prior = np.sum([part.prior for part in parts], axis=0)
    predictions = most_informative_first([part.predictions for part in parts], prior)
    if similar := [part.similar for part in parts if part.similar is not None]:
        trails = [*trails, Trail(SIMILAR, SIMILAR, reduce(Sparse.maximum, similar))]
    probabilities = reduce(Sparse.__add__, [part.probabilities for part in parts])
    record = {
        "format": "guiltby-run",
        "format_version": files.FORMAT_VERSION,
        **described,
        "counts": {
            "proteins": len(study),
            "targets": len(targets),
            "without_evidence": len(targets) - int(judged.sum()),
            "with_predictions": len(np.unique(predictions.protein)),
            "predictions": len(predictions),
        },
        "aspects": {aspect: part.record for aspect, part in findings.items()},
    }
    cutoffs = {aspect: part.cutoffs for aspect, part in findings.items()}
    return Run(record, study, targets, probabilities, prior, cutoffs, predictions, tuple(trails))


def _about(study: Study, needs: Sequence[Need], output: Output) -> dict[str, Any]:
    evidence, statements = study.evidence, study.annotations
    searched = Need.HITS in needs and (evidence.hits is not None or evidence.sequences is not None)
    trained = statements.code[study.learnt]
    return {
        "date": datetime.date.today().isoformat(),
        "versions": {
            "guiltby": __version__,
            "python": platform.python_version(),
            **{name: version(name) for name in LIBRARIES},
        },
        "scores": {"min_score": output.min_score, "raw": output.raw},
        "inputs": [asdict(file) for file in study.files],
        "ontology": study.ontology.version,
        "search": homology(evidence).tool if searched else None,
        "evidence_codes": np.unique(trained).tolist(),
        # Beside unreviewed annotations, "accuracy" only means agreement with their source.
        "accuracy_means": "accuracy" if np.isin(trained, list(CURATED)).all() else "agreement",
    }
