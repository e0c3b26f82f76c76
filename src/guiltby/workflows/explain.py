"""Question a finished run."""

from guiltby.core.run import Run
from guiltby.formats.run import open_run
from guiltby.report.explanation import Case, Explanation
from guiltby.workflows.files import File
from guiltby.workflows.names import protein_named, term_named


def explain(run: Run | File, protein: str, term: str | None = None) -> Explanation:
    """Give the reasons for a protein's predictions, or say why one term was or was not called.

    `run` is a run or its folder. `protein` is any of its names, and `term` an id or a name.
    """
    run = run if isinstance(run, Run) else open_run(run)
    case = Case(run, protein_named(protein, run))
    return case.explanation(term_named(term, run) if term else None)
