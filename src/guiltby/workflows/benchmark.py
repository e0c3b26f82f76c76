"""Compare methods on the same splits."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from os import fspath
from pathlib import Path
from typing import Any

from guiltby import __version__
from guiltby.core.annotations import Annotations
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import collecting_notices, notify
from guiltby.core.jobs import single_threaded_blas
from guiltby.core.study import Study
from guiltby.formats.bundle import write_record
from guiltby.formats.spreadsheet import write_for_people
from guiltby.formats.study_file import StudyFile
from guiltby.protocols.circular import circular_codes
from guiltby.protocols.compare import Contest
from guiltby.protocols.comparison import Comparison
from guiltby.protocols.design import Design
from guiltby.protocols.diagnostics import Diagnostics
from guiltby.protocols.entrants import Entrant, Methods, checked_label, entrants
from guiltby.protocols.outcome import Outcome
from guiltby.protocols.outside import count_unscored, export_split, fingerprint, read_outside
from guiltby.protocols.split import NOT_CIRCULAR, Split
from guiltby.workflows.aspects import chosen_aspects
from guiltby.workflows.files import File, staged
from guiltby.workflows.memory import refuse_if_too_large
from guiltby.workflows.study import read_study, say_if_uncurated

OUTPUTS = "benchmark.json", "benchmark.tsv", "terms.tsv", "report.html"
RECORD, TABLE, TERMS, PAGE = OUTPUTS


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
    they are the ensemble and the baselines; only the baselines with `export_folds`, or beside
    `scores`, which maps labels to outside predictors' files. The keys of `settings` are
    `LABEL.PARAMETER`. With `raw`, methods' own scores are judged, by the measures per term.
    """
    given = dict(locals())
    design = Design(**{field.name: given[field.name] for field in fields(Design)})
    if export_folds and leave_one_out:
        raise GuiltbyError("--leave-one-out has no folds to export")
    if out is None and (export_folds or figures):
        raise GuiltbyError("folds and figures are written to `out`, so it must be given")
    if methods is None:
        methods = "votes" if leave_one_out else "baselines" if scores or export_folds else "default"
    outside = {checked_label(label): fspath(path) for label, path in (scores or {}).items()}
    with (
        staged(out, OUTPUTS, record=RECORD, force=force) as folder,
        collecting_notices() as notices,
        single_threaded_blas(),
    ):
        study = study if isinstance(study, Study) else read_study(study)
        refuse_if_too_large(study)
        say_if_uncurated(study)
        field = entrants(methods, study.evidence, settings or {}, seed)
        if repeated := outside.keys() & {each.label for each in field}:
            raise GuiltbyError(f"{min(repeated)!r} is the label of both a method and --scores")
        wanted, plan = chosen_aspects(study, aspects), design.plan(study, seed)
        contest, tested = Contest(plan.splits, raw, bootstrap, seed), plan.testable(wanted)
        outcomes = [*_judge(contest, outside, tested), *_run(contest, field, tested)]
        if not outcomes:
            raise GuiltbyError("no method is left to measure; name one with --method")
        circular = circular_codes(study.evidence) & study.codes
        record = {
            "guiltby": __version__,
            "options": design.describe() | {"raw": raw, "bootstrap": bootstrap, "seed": seed},
            "methods": {each.label: each.describe() for each in field},
            "scores": outside,
            "inputs": [asdict(file) for file in study.files],
            "splits": {"count": len(plan.splits), "sha256": fingerprint(plan.splits)},
            "circular_codes": sorted(circular) * any(o.group == NOT_CIRCULAR for o in outcomes),
        }
        measure = "average_precision" if raw else "fmax"
        comparison = Comparison(outcomes, measure, plan.words, plan.caveat, record, notices)
        if folder:
            _write(comparison, plan.splits[0], folder, figures)
            for split in plan.splits if export_folds else ():
                export_split(split, folder)
    return comparison


def _judge(contest: Contest, paths: Mapping[str, str], aspects: list[str]) -> Iterator[Outcome]:
    for label, path in paths.items():
        scores = read_outside(path, contest.splits)
        for aspect in aspects:
            count_unscored(label, scores, contest.splits, aspect)
            yield from contest.judge(label, scores, aspect)


def _run(contest: Contest, field: Sequence[Entrant], aspects: list[str]) -> Iterator[Outcome]:
    for entrant in field:
        entrant.derive_evidence(contest.splits[0].study.evidence)
        for aspect in aspects:
            try:
                yield from contest.run(entrant.label, entrant.method, aspect)
            except GuiltbyError as error:
                if not entrant.optional:
                    raise GuiltbyError(f"{entrant.label}: {error}") from error
                notify(f"left out {entrant.label}: {error}")


def _write(comparison: Comparison, split: Split, folder: Path, figures: bool) -> None:
    from guiltby.report.benchmark import benchmark_page

    diagnostics = {a: Diagnostics.of(split.study.focus(a)) for a in comparison.main_rankings}
    page, drawings = benchmark_page(comparison, diagnostics)
    (folder / PAGE).write_text(page, encoding="utf-8")
    for drawing in drawings if figures else ():
        (folder / f"{drawing.name}.svg").write_text(drawing.svg, encoding="utf-8")
    write_for_people(comparison.to_frame(), folder / TABLE)
    write_for_people(comparison.per_term(split.study.ontology), folder / TERMS)
    write_record(folder / RECORD, comparison.to_dict())
