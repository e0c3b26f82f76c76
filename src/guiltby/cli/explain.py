import json
from typing import Annotated

import typer

from guiltby.cli.options import AsJson, RunFolder


def command(
    run: RunFolder,
    protein: Annotated[str, typer.Argument(help="Any of its names.", metavar="PROTEIN")],
    term: Annotated[
        list[str] | None, typer.Argument(help="An id or a name.", metavar="TERM")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say why a protein got a term, or why it did not."""
    from guiltby.workflows.explain import explain

    explanation = explain(run, protein, " ".join(term or ()))
    print(json.dumps(explanation.to_dict(), indent=2) if as_json else explanation)
