"""From fitted predictors to a finished run, for `predict` and `annotate` alike."""

import datetime
import platform
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import reduce
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from xopen import xopen

from guiltby import __version__
from guiltby.core.arrays import Indices, Mask, Sparse, kept, mask_of, placed_at, row_of_each_entry
from guiltby.core.errors import GuiltbyError
from guiltby.core.run import LOWEST_KEPT, Run
from guiltby.core.study import Study
from guiltby.core.trails import SIMILAR, Trail
from guiltby.evidence.homology import homology
from guiltby.formats import run as files
from guiltby.formats.scores import append_rows
from guiltby.methods.findings import Findings, most_informative_first
from guiltby.methods.needs import Need
from guiltby.methods.predictor import Predictor
from guiltby.methods.reasons import trails_of, usable
from guiltby.methods.registry import METHODS
from guiltby.workflows.files import File, staged
from guiltby.workflows.paper_calls import write_paper_calls
from guiltby.workflows.study import is_curated

LIBRARIES = "numpy", "scipy", "polars", "numba", "lightgbm", "scikit-learn"


@dataclass(frozen=True)
class Output:
    folder: Path | None
    """The scratch folder, if the run is written."""
    min_score: float
    raw: bool


@contextmanager
def run_output(
    out: File | None, min_score: float, *, raw: bool = False, force: bool
) -> Iterator[Output]:
    """What `finish_run` writes inside the block replaces the whole of an earlier run in `out`."""
    if not 0 <= min_score <= 1:
        raise GuiltbyError(f"--min-score must lie between 0 and 1, but is {min_score}")
    if out is None and (raw or min_score != LOWEST_KEPT):
        raise GuiltbyError("`raw` and `min_score` shape the scores file, so `out` is needed")
    names = [name for name in files.RUN_FILES if raw or name != files.CALLS]
    had_calls = out is not None and files.holds_calls(Path(out))
    with staged(out, names, record=files.RECORD, force=force) as folder:
        yield Output(folder, min_score, raw)
    if out is not None and had_calls and not files.holds_calls(Path(out)):
        Path(out, files.CALLS).unlink(missing_ok=True)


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
    folder, findings = output.folder, {}
    for predictor in predictors:
        parts = sparse.vstack(list(_scored_blocks(predictor, targets, output)), format="csr")
        probabilities = placed_at(parts, targets, len(study)).sorted_indices()
        aspect = predictor.study.aspect or study.aspects[0]
        findings[aspect] = Findings.of(predictor, probabilities, judged, trails)
        if folder and output.raw:
            write_paper_calls(predictor, targets, folder / files.CALLS)
    described = {**record, **_about(study, needs, output), "notices": notices}
    run = _assembled(study, targets, judged, findings, trails, described)
    if folder:
        from guiltby.report.run import run_report

        files.write_run(run, folder)
        (folder / files.PAGE).write_text(run_report(run), encoding="utf-8")
    return run


def _scored_blocks(predictor: Predictor, targets: Indices, output: Output) -> Iterator[Sparse]:
    """Yield the probabilities that a run keeps, and append to the scores file as they come."""
    lowest, done = output.min_score, 0
    for block in predictor.score_blocks(targets, min(lowest, LOWEST_KEPT)):
        matrix = kept(block.matrix, block.matrix.data >= np.float32(LOWEST_KEPT))
        matrix.data = files.rounded(matrix.data)
        if output.folder:
            listed = block.matrix if lowest < LOWEST_KEPT else kept(matrix, matrix.data >= lowest)
            if output.raw:
                listed = _own_scores(predictor, targets[done : done + len(block.proteins)], listed)
            with xopen(output.folder / files.SCORES, "ab", 1, threads=0) as file:
                append_rows(file, replace(block, matrix=listed).to_frame())
        done += len(block.proteins)
        yield matrix


def _own_scores(predictor: Predictor, proteins: Indices, pairs: Sparse) -> Sparse:
    """The same pairs, with the method's own scores."""
    columns = np.searchsorted(predictor.study.labels.terms, pairs.indices)
    own = predictor.model.score(proteins)[row_of_each_entry(pairs), columns]
    return Sparse((own, pairs.indices, pairs.indptr), shape=pairs.shape)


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
    evidence = study.evidence
    searched = Need.HITS in needs and (evidence.hits is not None or evidence.sequences is not None)
    calls = bool(output.folder and (output.folder / files.CALLS).exists())
    return {
        "date": datetime.date.today().isoformat(),
        "versions": {
            "guiltby": __version__,
            "python": platform.python_version(),
            **{name: version(name) for name in LIBRARIES},
        },
        "scores": {"min_score": output.min_score, "raw": output.raw, "calls": calls},
        "inputs": [asdict(file) for file in study.files],
        "ontology": study.ontology.version,
        "search": homology(evidence).tool if searched else None,
        "evidence_codes": np.unique(study.annotations.code[study.learnt]).tolist(),
        "accuracy_means": "accuracy" if is_curated(study) else "agreement",
    }
