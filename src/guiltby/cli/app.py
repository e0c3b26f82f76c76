"""The `guiltby` command."""

import os
import signal
import sys
from importlib import import_module
from importlib.util import find_spec
from threading import Event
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
    interrupted = Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    # A batch system's polite kill should tidy up as Ctrl-C does.
    for stop in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, interrupt)
    try:
        _run()
    finally:
        # Compiled code may turn the interruption into any error; and threads are not waited for.
        if interrupted.is_set():
            print(
                "interrupted; a rerun reuses the finished searches and embeddings",
                file=sys.stderr,
                flush=True,
            )
            os._exit(130)


def _run() -> None:
    try:
        app()
    except GuiltbyError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}")
    except MemoryError:
        sys.exit("error: out of memory; try fewer --workers or one --aspect at a time")
