"""Rank every protein for one list of genes."""

import datetime
from collections.abc import Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path

from guiltby import __version__
from guiltby.core.arrays import Indices
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import collecting_notices, notify
from guiltby.core.jobs import single_threaded_blas
from guiltby.core.study import FileReport, Study
from guiltby.evidence.homology import homology
from guiltby.evidence.kernels import homologues
from guiltby.formats.bundle import write_record
from guiltby.formats.files import InputFile
from guiltby.formats.identifiers.lookup import match_names, read_protein_list
from guiltby.formats.run import PAGE, RECORD
from guiltby.formats.spreadsheet import write_for_people
from guiltby.formats.study_file import StudyFile
from guiltby.methods.expansion.result import Expansion
from guiltby.methods.needs import Need, require
from guiltby.report.expansion import expansion_report
from guiltby.workflows.files import File, staged
from guiltby.workflows.study import read_study

FORMAT_VERSION = 1
TABLE = "ranking.tsv"
FEWEST_GENES = 3

Genes = File | Sequence[str]


def expand(
    genes: Genes,
    study: Study | StudyFile,
    out: File | None = None,
    *,
    seed: int = 0,
    force: bool = False,
) -> Expansion:
    """Rank the study's proteins by how like the `genes` they are, and write that to `out` if given.

    `genes` is a file or a list of names. The study's annotations are used only for their names.
    """
    with (
        staged(out, (TABLE, PAGE, RECORD), record=RECORD, force=force) as folder,
        collecting_notices() as notices,
        single_threaded_blas(),
    ):
        study = study if isinstance(study, Study) else read_study(study)
        evidence = study.evidence
        require(evidence, "expand", *Need)
        found, unmatched, read = _find(genes, study)
        _check(study, found, unmatched)
        about = {
            "format": "guiltby-expansion",
            "format_version": FORMAT_VERSION,
            "command": "expand",
            "date": datetime.date.today().isoformat(),
            "versions": {"guiltby": __version__},
            "options": {"seed": seed},
            "genes": study.proteins[found].tolist(),
            "unmatched": unmatched,
            "inputs": [asdict(each) for each in (*read, *study.files)],
            "search": homology(evidence).tool if homologues(evidence) else None,
            "notices": notices,
        }
        expansion = Expansion.of(study, found, seed, about)
        if folder:
            write_for_people(expansion.to_frame(), folder / TABLE)
            (folder / PAGE).write_text(expansion_report(expansion), encoding="utf-8")
            write_record(folder / RECORD, expansion.record)
    return expansion


def _find(genes: Genes, study: Study) -> tuple[Indices, list[str], list[FileReport]]:
    """The genes' places, the names that have none, and the file that was read, if any."""
    if isinstance(genes, str | PathLike):
        file = InputFile(Path(genes), "genes")
        return *read_protein_list(file, study), [file.report()]
    return *match_names(list(dict.fromkeys(genes)), study), []


def _check(study: Study, genes: Indices, unmatched: Sequence[str]) -> None:
    covered = study.evidence.covered
    silent, usable = study.display_names[genes[~covered[genes]]], int(covered[genes].sum())
    for names, fault in ((unmatched, "match no protein, or several"), (silent, "have no evidence")):
        if len(names):
            examples = ", ".join(names[:10]) + ", ..." * (len(names) > 10)
            notify(f"left out {len(names):,} listed gene(s) that {fault}: {examples}")
    if usable < FEWEST_GENES:
        hint = "; --ids can add other names" if unmatched else ""
        raise GuiltbyError(
            f"expand needs at least {FEWEST_GENES} genes with evidence, but has {usable}{hint}"
        )
    if 2 * usable > covered.sum():
        raise GuiltbyError(
            f"the list holds {usable:,} of the {covered.sum():,} proteins with evidence, "
            "which leaves too few to compare it with; give half of them at most"
        )
