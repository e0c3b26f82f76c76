"""Time a command or a function, and print tables."""

import json
import multiprocessing
import platform
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import psutil

from guiltby.core.errors import GuiltbyError
from guiltby.core.jobs import parallel, workers
from guiltby.protocols.cost import Cost, metered

Result = TypeVar("Result")

GUILTBY = (sys.executable, "-m", "guiltby")

# A child's peak memory starts at its parent's, so a bare interpreter stands between the two.
_LAUNCHER = """
import json, os, signal, sys, time
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[3], sys.argv[3:], os.environ)
signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGALRM))
signal.alarm(int(sys.argv[2]))
_, status, used = os.wait4(child, 0)
unit = 1 if sys.platform == "darwin" else 1024
cost = time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * unit
with open(sys.argv[1], "w") as file:
    json.dump(cost, file)
sys.exit(abs(os.waitstatus_to_exitcode(status)))
"""


@dataclass(frozen=True)
class Row:
    """One line of the speed table: our cost, and that of a peer which does the same work."""

    work: str
    cost: Cost
    peer: str = ""
    peer_cost: Cost | None = None
    target: str = ""
    note: str = ""


def time_call(function: Callable[[], Result]) -> tuple[Result, Cost]:
    """Call in this process, whose other data counts towards the memory."""
    with metered() as cost:
        return function(), cost


def time_apart(function: Callable[[], Any], limit: int) -> Cost:
    """Call in a new process, which is stopped with a TimeoutError after `limit` seconds."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        try:
            return pool.apply_async(_cost_of, (function, workers())).get(limit)
        except multiprocessing.TimeoutError:
            raise TimeoutError from None


def _cost_of(function: Callable[[], Any], cores: int) -> Cost:
    with parallel(cores):
        return time_call(function)[1]


def time_command(
    command: Sequence[Any],
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    limit: int = 0,
) -> tuple[str, Cost]:
    """Run a whole command, such as `[*GUILTBY, "demo"]`, and give its output and cost.

    It is stopped with a TimeoutError after `limit` seconds, if any.
    """
    with TemporaryDirectory() as scratch:
        record, words = Path(scratch, "cost.json"), list(map(str, command))
        arguments = [sys.executable, "-S", "-c", _LAUNCHER, str(record), str(limit), *words]
        done = subprocess.run(arguments, env=env, cwd=cwd, capture_output=True, text=True)
        if limit and done.returncode == signal.SIGALRM:
            raise TimeoutError
        if done.returncode:
            raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr}")
        return done.stdout, Cost(*json.loads(record.read_text()))


def grid_cell(label: str, work: Sequence[Any] | Callable[[], Any], limit: int) -> str:
    """The time and peak memory of a command or a call, which is also shown as progress."""
    try:
        cost = time_apart(work, limit) if callable(work) else time_command(work, limit=limit)[1]
        cell = f"{cost.wall:.{1 if cost.wall < 10 else 0}f} s, {cost.memory / 1e9:.1f} GB"
        spent = f" ({_seconds(cost.cpu)} CPU)"
    except TimeoutError:
        cell, spent = f"over {limit} s", ""
    except (RuntimeError, GuiltbyError) as error:
        cell, spent = "failed", f" ({error})"
    print(f"{label}: {cell}{spent}", file=sys.stderr, flush=True)
    return cell


def markdown(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """A table. Floats get three decimals, and None an empty cell."""

    def cell(value: Any) -> str:
        return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)

    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def speed_table(results: Iterable[Row | str]) -> str:
    """One table of the rows, then the results that are tables of their own."""

    def cost(of: Cost | None) -> str:
        if of is None:
            return ""
        memory = f", {of.memory / 1e6:,.0f} MB" if of.memory else ""
        return f"{_seconds(of.wall)} ({_seconds(of.cpu)} CPU){memory}"

    def line(row: Row) -> list[str]:
        ours, peer = row.cost, row.peer_cost
        ratio = f"{peer.wall / ours.wall:.2f}x ({peer.cpu / ours.cpu:.2f}x CPU)" if peer else ""
        return [row.work, cost(ours), row.peer, cost(peer), ratio, row.target, row.note]

    header = "Work", "guiltby", "Beside", "Its cost", "Speed-up", "Target", "Note"
    results = list(results)
    lines = [line(each) for each in results if isinstance(each, Row)]
    tables = [each for each in results if isinstance(each, str)]
    return "\n\n".join([markdown(header, lines), *tables] if lines else tables)


def hardware() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return (
        f"Measured on {workers()} cores of {next(models, platform.machine())}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}."
    )


def _seconds(value: float) -> str:
    return f"{value:,.0f} s" if value >= 100 else f"{value:.3g} s"
