"""Compare methods on the same splits."""

import datetime
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields, is_dataclass
from os import fspath
from pathlib import Path
from typing import Any

from guiltby import __version__
from guiltby.core.annotations import Annotations
from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.events import collecting_notices, notify
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.core.study import Study
from guiltby.formats.atomic import atomic_outputs, refuse_to_replace
from guiltby.formats.study_file import StudyFile
from guiltby.methods.protocol import Method
from guiltby.protocols.circular import circular_codes
from guiltby.protocols.compare import CannotHoldOut, Contest
from guiltby.protocols.comparison import Comparison
from guiltby.protocols.design import Design, File
from guiltby.protocols.diagnostics import Diagnostics
from guiltby.protocols.entrants import Methods, checked_label, derive_evidence, entrants
from guiltby.protocols.outcome import Outcome
from guiltby.protocols.outside import export_split, fingerprint, read_outside
from guiltby.protocols.split import NOT_CIRCULAR, Split
from guiltby.workflows.study import read_study

RECORD, TABLE, PAGE = OUTPUTS = "benchmark.json", "benchmark.tsv", "report.html"


def benchmark(
    study: Study | StudyFile,
    out: File | None = None,
    *,
    methods: Methods | None = None,
    settings: Mapping[str, Any] | None = None,
    scores: Mapping[str, File] | None = None,
    aspects: str | Sequence[str] | None = None,
    folds: int | None = None,
    repeats: int = 1,
    homologues: bool = False,
    leave_one_out: bool = False,
    test: File | list[str] | None = None,
    mask: int | None = None,
    later: File | list[File] | Annotations | None = None,
    date: str | datetime.date | None = None,
    raw: bool = False,
    bootstrap: int = 1000,
    export_folds: bool = False,
    figures: bool = False,
    seed: int = 0,
    force: bool = False,
) -> Comparison:
    """Rank methods on one protocol's splits, and write the tables and a report to `out`.

    `methods` are names, objects with a `fit`, or a mapping from labels to either. By default
    they are the ensemble and the baselines; only the baselines beside `scores`, which maps
    labels to outside predictors' files, or with `export_folds`. The keys of `settings` are
    `LABEL.PARAMETER`. With `raw`, methods' own scores are judged, by the measures per term.
    """
    given = locals()
    design = Design(**{field.name: given[field.name] for field in fields(Design)})
    if out is not None:
        refuse_to_replace(Path(out), OUTPUTS, force=force)
    elif export_folds or figures:
        raise GuiltbyError("folds and figures are written to `out`, so it must be given")
    with collecting_notices() as notices:
        study = study if isinstance(study, Study) else read_study(study)
        default = "baselines" if scores or export_folds else "default"
        named = entrants(default if methods is None else methods, study.evidence, settings or {}, seed)
        plan = design.plan(study, seed)
        contest = Contest(plan.splits, raw, bootstrap, seed)
        tested = _tested_aspects(study, plan.splits, aspects)
        outside = {checked_label(label): fspath(path) for label, path in (scores or {}).items()}
        if repeated := named.keys() & outside.keys():
            raise GuiltbyError(f"{min(repeated)!r} is the label of both a method and --scores")
        outcomes = [
            outcome
            for label, path in outside.items()
            for found in [read_outside(path, plan.splits)]
            for aspect in tested
            for outcome in contest.judge(label, found, aspect)
        ]
        derive_evidence(named.values(), study.evidence)
        outcomes += _run(contest, named, tested, optional=_unnamed(named, methods))
    if not outcomes:
        raise GuiltbyError("no method is left to measure; name one with --method")
    circular = circular_codes(study.evidence) & study.codes
    record = {
        "guiltby": __version__,
        "options": {**asdict_options(design), "raw": raw, "bootstrap": bootstrap, "seed": seed},
        "methods": {label: _parameters(method) for label, method in named.items()},
        "scores": outside,
        "inputs": [asdict(file) for file in study.files],
        "splits": {"count": len(plan.splits), "sha256": fingerprint(plan.splits)},
        "circular_codes": sorted(circular) * any(o.group == NOT_CIRCULAR for o in outcomes),
    }
    measure = "average_precision" if raw else "fmax"
    comparison = Comparison(outcomes, measure, plan.words, plan.caveat, record, notices)
    if out is not None:
        _write(comparison, plan.splits, tested, Path(out), export_folds, figures, force)
    return comparison
