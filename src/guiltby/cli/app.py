"""The `guiltby` command."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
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
        with _room_for_compiled_code():
            app()
    except GuiltbyError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}")
    except MemoryError:
        sys.exit("error: out of memory; try fewer --workers or one --aspect at a time")


@contextmanager
def _room_for_compiled_code() -> Iterator[None]:
    """Numba needs to write beside the package or at home. In a container, it may do neither."""
    places = Path(__file__).parent, Path(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    if any(os.access(place, os.W_OK) for place in places):
        yield
        return
    with TemporaryDirectory(prefix="guiltby-compiled-") as folder:
        os.environ.setdefault("NUMBA_CACHE_DIR", folder)
        yield
