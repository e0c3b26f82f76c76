"""The few lines that close a run."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from guiltby.core.run import Run


def print_summary(run: "Run", out: Path) -> None:
    counts = run.record["counts"]
    print(
        f"{counts['predictions']:,} predictions for {counts['with_predictions']:,} of "
        f"{counts['targets']:,} proteins; {counts['without_evidence']:,} have no evidence."
    )
    print(f"{'':12}{'first term':>11}{'more terms':>12}{'cut-off':>9}{'Fmax':>7}{'(naive)':>9}")
    for aspect in run.record["aspects"].values():
        unknown, more = aspect["unknown"], aspect.get("partial", {}).get("with_predictions", 0)
        accuracy = unknown["accuracy"]
        print(
            f"{aspect['name']:12}{unknown['with_predictions']:>11,}{more:>12,}"
            f"{unknown['cutoff']:>9.2f}{accuracy['fmax']:>7.2f}{accuracy['naive_fmax']:>9.2f}"
        )
    if run.record["accuracy_means"] == "agreement":
        print("Fmax is agreement with the electronic annotations that were learnt, not accuracy.")
    print("Fmax is from held-out annotated proteins, which flatters: unknown ones are harder.")
    print(f"Open {out / 'report.html'}, or read {out / 'predictions.tsv'}.")
    if len(run.predictions):
        first = run.study.proteins[run.predictions.protein[0]]
        print(f"Ask why with: {shlex.join(['guiltby', 'explain', str(out), first])}")
