"""Pass a finished run on to other programs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from guiltby.core.arrays import Sparse, kept, mask_of, row_of_each_entry
from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.events import notify
from guiltby.core.run import LOWEST_KEPT, Run
from guiltby.formats.annotations.terms import read_term_list
from guiltby.formats.atomic import atomic_file
from guiltby.formats.exports import WRITERS
from guiltby.formats.exports.calls import Calls
from guiltby.formats.files import InputFile
from guiltby.formats.run import open_run
from guiltby.measures.propagation import propagate_scores
from guiltby.workflows.files import File
from guiltby.workflows.names import protein_named


def export(
    run: Run | File,
    out: File,
    *,
    format: str,
    min_probability: float | None = None,
    slim: File | None = None,
    protein: str | Sequence[str] | None = None,
    with_known: bool = False,
    taxon: int | None = None,
    force: bool = False,
) -> Path:
    """Write the calls of a run, or of its folder, to the file `out`.

    Calls are cut at the run's recommended cut-offs, unless `min_probability` is given. `slim` is
    an OBO file or a list, to whose terms they are mapped. `with_known` adds the known terms.
    """
    out, format = Path(out), format.lower()
    names = [protein] if isinstance(protein, str) else protein or ()
    _check(format, out, force=force, with_known=with_known, named=bool(names))
    if min_probability is not None and not LOWEST_KEPT <= min_probability <= 1:
        raise GuiltbyError(f"--min-probability must lie between {LOWEST_KEPT} and 1")
    run = run if isinstance(run, Run) else open_run(run)
    ontology = run.study.ontology
    proteins = np.unique([protein_named(name, run) for name in names]) if names else run.targets

    shown = np.arange(len(run.study)) if format == "cytoscape" else proteins
    matrix = _reaching(run, min_probability, everything=format == "cafa")
    matrix = matrix.maximum(run.study.curated) if with_known else matrix
    matrix = kept(matrix, mask_of(shown, len(run.study))[row_of_each_entry(matrix)])
    terms = ~ontology.roots
    if slim is not None:
        terms &= mask_of(read_term_list(InputFile.of(slim, "slim"), ontology), len(ontology))
        matrix = propagate_scores(matrix, ontology, np.arange(len(ontology)))
    calls = Calls(run, kept(matrix, terms[matrix.indices]), terms, proteins, taxon)
    if not calls.matrix.nnz:
        notify("no call is left, so the file holds none")
    with atomic_file(out) as scratch:
        WRITERS[format](calls, scratch)
    return out


def _check(format: str, out: Path, *, force: bool, with_known: bool, named: bool) -> None:
    if format not in WRITERS:
        raise unknown_choice("format", format, WRITERS)
    if with_known and format in ("gaf", "cafa", "cytoscape"):
        raise GuiltbyError(f"--with-known would pass known terms off as predictions in {format}")
    if format == "cytoscape" and not named:
        raise GuiltbyError("cytoscape draws a neighbourhood, so it needs --protein")
    if format == "excel" and out.suffix.lower() != ".xlsx":
        raise GuiltbyError("a workbook's name must end in .xlsx, or Excel refuses it", path=out)
    if out.is_dir():
        raise GuiltbyError("is a folder, but an export is one file", path=out)
    if out.exists() and not force:
        raise GuiltbyError("exists already; choose another name or give --force", path=out)


def _reaching(run: Run, lowest: float | None, *, everything: bool) -> Sparse:
    """CAFA takes `everything`: its judges choose the threshold, and count silence as a miss."""
    found, ontology = run.probabilities, run.study.ontology
    cutoffs = np.full(found.nnz, lowest or 0, dtype=np.float32)
    for aspect, by_protein in {} if everything else run.cutoffs.items():
        here = (ontology.aspects == aspect)[found.indices]
        own = by_protein if lowest is None else np.where(np.isinf(by_protein), np.inf, lowest)
        cutoffs[here] = own[row_of_each_entry(found)[here]]
    return kept(found, found.data >= cutoffs)
