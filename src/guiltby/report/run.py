"""The report of a run."""

from guiltby.core.run import Run


def run_report(run: Run) -> str:
    return ""
