import json
from typing import Annotated

import typer

from guiltby.cli.console import showing_progress
from guiltby.cli.options import AsJson, Seed, option


def command(
    scores: Annotated[
        list[str], typer.Argument(help="Protein, term, score; or a classic CAFA submission.")
    ],
    truth: Annotated[str, option("The true annotations: protein, term.", metavar="FILE")],
    ontology: Annotated[str | None, option("GO as OBO, or FunCat.", metavar="FILE")] = None,
    train: Annotated[
        str | None, option("Training annotations, for weighted Fmax and Smin.", metavar="FILE")
    ] = None,
    ia: Annotated[
        str | None, option("Information accretion for those: term, value.", metavar="FILE")
    ] = None,
    known: Annotated[
        str | None, option("Annotations to leave out, for partial knowledge.", metavar="FILE")
    ] = None,
    propagation: Annotated[str, option("How parents get scores.", metavar="max|fill")] = "max",
    step: Annotated[float, option("The distance between thresholds.", metavar="X")] = 0.01,
    bootstrap: Annotated[
        int | None,
        option("Rounds, for intervals; 1000 when files are compared.", min=0, metavar="N"),
    ] = None,
    papers: Annotated[bool, option("Add the measures of the methods' papers.", "--papers")] = False,
    roots: Annotated[bool, option("Count GO's roots, as cafaeval does.", "--roots")] = False,
    flat: Annotated[bool, option("Take terms as labels without a hierarchy.", "--flat")] = False,
    evidence: Annotated[
        str | None,
        option("Codes that count: curated, experimental, all, or IDA,IMP,...", metavar="CODES"),
    ] = None,
    taxon: Annotated[
        int | None, option("The organism, in a file of several.", metavar="ID")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure any predictor's scores against a truth, as CAFA does."""
    options = {name: value for name, value in locals().items() if name != "as_json"}
    from guiltby.workflows.evaluate import evaluate

    with showing_progress():
        evaluation = evaluate(**options)
    print(json.dumps(evaluation.to_dict(), indent=2) if as_json else evaluation)
