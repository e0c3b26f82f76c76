from pathlib import Path
from typing import Annotated, Any

import typer

from guiltby.cli.options import Aspects, Constraints, Force, MinScore, Out, option, with_resources
from guiltby.cli.summary import print_summary


@with_resources
def command(
    fasta: Annotated[list[Path], typer.Argument(help="Proteins; several files get a folder each.")],
    model: Annotated[Path, option("The folder that `train` wrote.", "--model", metavar="MODEL")],
    out: Out,
    taxon: Annotated[int | None, option("The organism's NCBI taxon id.", min=1)] = None,
    constraints: Constraints = None,
    hits: Annotated[
        list[Path] | None,
        option("BLAST tabular hits in the training sequences; replace the search.", metavar="FILE"),
    ] = None,
    features: Annotated[
        list[Path] | None, option("As the model was trained with.", metavar="FILE")
    ] = None,
    ids: Annotated[
        list[Path] | None, option("Names of the same protein in a row.", metavar="FILE")
    ] = None,
    search: Annotated[str | None, option("auto, diamond, builtin or psiblast.")] = None,
    esm: Annotated[str | None, option("The model's ESM-2 folder, if it has moved.")] = None,
    aspect: Aspects = None,
    min_score: MinScore = 0.01,
    force: Force = False,
) -> None:
    """Predict functions for a new proteome from its sequences alone."""
    from guiltby.workflows.annotate import annotate, annotate_each

    options: dict[str, Any] = {
        **{"taxon": taxon, "constraints": constraints, "hits": hits, "features": features},
        **{"ids": ids, "search": search, "esm": esm, "aspects": aspect},
        **{"min_score": min_score, "force": force},
    }
    if len(fasta) == 1:
        print_summary(annotate(fasta[0], model, out, **options), out)
        return
    for folder, run in annotate_each(fasta, model, out, **options):
        print(f"\n{folder.name}")
        print_summary(run, folder)
