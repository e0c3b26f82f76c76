from pathlib import Path
from typing import Annotated

import typer

from guiltby.cli.options import (
    Aspects,
    Constraints,
    Force,
    MinScore,
    Out,
    Search,
    Taxon,
    option,
    with_resources,
)
from guiltby.cli.summary import print_summary


@with_resources
def command(
    fasta: Annotated[list[Path], typer.Argument(help="Proteins; several files get a folder each.")],
    model: Annotated[Path, option("The folder that `train` wrote.", "--model", metavar="MODEL")],
    out: Out,
    taxon: Taxon = None,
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
    search: Search = None,
    esm: Annotated[
        str | None, option("The model's ESM-2 folder, if it has moved.", metavar="DIR")
    ] = None,
    aspects: Aspects = None,
    min_score: MinScore = 0.01,
    force: Force = False,
) -> None:
    """Predict functions for a new proteome from its sequences alone."""
    options = {name: value for name, value in locals().items() if name != "fasta"}
    from guiltby.formats.run import open_run
    from guiltby.workflows.annotate import annotate, annotate_each

    if len(fasta) == 1:
        print_summary(annotate(fasta[0], **options), out)
        return
    for folder in annotate_each(fasta, **options):
        print(f"\n{folder.name}")
        print_summary(open_run(folder), folder)
