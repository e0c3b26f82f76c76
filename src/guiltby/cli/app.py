"""The `guiltby` command."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from guiltby import __version__
from guiltby.core.errors import GuiltbyError

COMMANDS = (
    *("demo", "predict", "explain", "expand", "export", "train", "annotate"),
    *("benchmark", "evaluate", "inspect", "fetch", "methods"),
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for name in COMMANDS:
    if find_spec(f"guiltby.cli.{name}"):
        app.command(name)(import_module(f"guiltby.cli.{name}").command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"guiltby {__version__}")
        raise typer.Exit


@app.callback()
def _describe(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Predict protein function from networks, expression, domains and sequence."""


def main() -> None:
    try:
        app()
    except GuiltbyError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}")
    except MemoryError:
        sys.exit("error: out of memory; try fewer --workers or one --aspect at a time")
