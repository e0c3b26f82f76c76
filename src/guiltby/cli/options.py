"""Options that several commands share, each declared once."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from guiltby.cli.console import showing_progress
from guiltby.core.errors import GuiltbyError

if TYPE_CHECKING:
    from guiltby.core.inputs import Inputs

Command = Callable[..., None]


def option(help: str, *names: str, metavar: str | None = None, **limits: Any) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, **limits)


def _files(help: str) -> Any:
    return option(help, metavar="FILE")


Out = Annotated[Path, option("The folder for the results.", metavar="DIR")]
RunFolder = Annotated[Path, typer.Argument(help="The folder of a finished run.", metavar="DIR")]
Force = Annotated[bool, option("Replace earlier results in that folder.", "--force")]
Seed = Annotated[int, option("The same inputs and seed give the same results.", min=0, metavar="N")]
AsJson = Annotated[bool, option("Print JSON.", "--json")]
Aspects = Annotated[str | None, option("The GO aspects to work on.", "--aspect", metavar="P,F,C")]
MinScore = Annotated[float, option("The lowest score to write; 0 writes every pair.", metavar="X")]
Taxon = Annotated[int | None, option("The organism's NCBI taxon id.", min=1, metavar="ID")]
Search = Annotated[str | None, option("auto, diamond, builtin or psiblast.", metavar="TOOL")]
Constraints = Annotated[list[Path] | None, _files("GO's taxon constraints, and a taxonomy.")]
Settings = Annotated[
    list[str] | None, option("A parameter; see `guiltby methods`.", "--set", metavar="KEY=VALUE")
]


def parse_settings(settings: list[str] | None, name: str = "--set") -> dict[str, str]:
    for setting in settings or ():
        if "=" not in setting:
            raise GuiltbyError(f"{name} takes KEY=VALUE, but got {setting!r}")
    return dict(setting.split("=", 1) for setting in settings or ())


def _inputs(
    study: Annotated[Path | None, typer.Argument(help="A study.toml.")] = None,
    annotations: Annotated[list[str] | None, _files("Known functions: protein, term.")] = None,
    ontology: Annotated[str | None, _files("GO as OBO, or the FunCat scheme.")] = None,
    network: Annotated[list[str] | None, _files("Protein, protein, optional weight.")] = None,
    sequences: Annotated[list[str] | None, _files("Protein FASTA.")] = None,
    hits: Annotated[list[str] | None, _files("BLAST tabular hits; replace the search.")] = None,
    domains: Annotated[list[str] | None, _files("Protein, domain.")] = None,
    complexes: Annotated[list[str] | None, _files("Protein, complex.")] = None,
    localization: Annotated[list[str] | None, _files("Protein, compartment.")] = None,
    orthologs: Annotated[list[str] | None, _files("Protein, group, optional species.")] = None,
    expression: Annotated[list[str] | None, _files("Proteins by conditions.")] = None,
    features: Annotated[list[str] | None, _files("Proteins by numbers, as embeddings.")] = None,
    ids: Annotated[list[str] | None, _files("Names of the same protein in a row.")] = None,
    evidence: Annotated[
        str | None, option("Train on: curated, experimental, all, or IDA,IMP,...", metavar="CODES")
    ] = None,
    terms: Annotated[str | None, _files("The only terms to predict, one a line.")] = None,
    flat: Annotated[bool, option("Take terms as labels without a hierarchy.", "--flat")] = False,
    taxon: Taxon = None,
    search: Search = None,
    esm: Annotated[
        str | None, option("Add ESM-2 embeddings: 8M, 35M, 150M or a folder.", metavar="MODEL")
    ] = None,
) -> "Inputs":
    given = dict(locals())
    from guiltby.formats.study_file import gather_inputs

    return gather_inputs(given.pop("study"), **given)


@contextmanager
def _resources(
    workers: Annotated[
        int | None, option("Cores to use; all by default.", min=1, metavar="N")
    ] = None,
    scheduler: Annotated[str | None, option("A Dask scheduler.", metavar="ADDRESS")] = None,
) -> Iterator[None]:
    from guiltby.workflows.resources import resources

    with showing_progress(), resources(workers, scheduler):
        yield


def _extended(command: Command, shared: Callable[..., Any], replaces: str = "") -> Any:
    own = [p for p in inspect.signature(command).parameters.values() if p.name != replaces]
    together = [*own, *inspect.signature(shared).parameters.values()]
    return inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in together])


def _take(arguments: dict[str, Any], shared: Callable[..., Any]) -> dict[str, Any]:
    return {name: arguments.pop(name) for name in inspect.signature(shared).parameters}


def with_inputs(command: Command) -> Command:
    """Replace a command's `inputs` parameter with a study file and all the evidence options."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        inputs = _inputs(**_take(arguments, _inputs))
        command(inputs=inputs, **arguments)

    run.__signature__ = _extended(command, _inputs, "inputs")  # type: ignore[attr-defined]
    return run


def with_resources(command: Command) -> Command:
    """Give a command `--workers`, `--scheduler`, progress bars and notices."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        with _resources(**_take(arguments, _resources)):
            command(**arguments)

    run.__signature__ = _extended(command, _resources)  # type: ignore[attr-defined]
    return run
