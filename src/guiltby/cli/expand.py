from pathlib import Path
from typing import Annotated

import typer

from guiltby.cli.options import Force, Out, Seed, with_inputs, with_resources
from guiltby.core.inputs import Inputs

SHOWN = 10


@with_resources
@with_inputs
def command(
    genes: Annotated[Path, typer.Argument(help="A file with one gene a line, by any name.")],
    inputs: Inputs,
    out: Out,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Rank every protein by how like a list of genes it is. No annotations are needed."""
    from guiltby.workflows.expand import PAGE, TABLE, expand

    expansion = expand(genes, inputs, out, seed=seed, force=force)
    coherence, counts = expansion.ranking.coherence, expansion.record["counts"]
    print(
        f"The {counts['members']:,} genes are {coherence.verdict}: {coherence.value:.2f}, "
        f"where chance reaches {coherence.threshold:.2f}."
    )
    if coherence.beyond_chance:
        best = expansion.to_frame().filter(listed="no").drop_nulls("rank").head(SHOWN)
        width = max(map(len, [*best["symbol"], "protein"]))
        print(f"rank  {'protein':{width}}  score  probability  evidence")
        for row in best.iter_rows(named=True):
            figures = f"{row['score']:5.1f}  {row['probability']:11.3f}"
            print(f"{row['rank']:4}  {row['symbol']:{width}}  {figures}  {row['evidence']}")
    else:
        print("The evidence cannot find them again when they are hidden, so distrust the ranking.")
    print(f"Open {out / PAGE}, or read {out / TABLE}.")
