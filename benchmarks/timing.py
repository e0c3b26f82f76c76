"""Time a command or a function, and print tables."""

import json
import platform
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import psutil

from guiltby.core.jobs import workers
from guiltby.protocols.cost import Cost, metered

Result = TypeVar("Result")

GUILTBY = (sys.executable, "-m", "guiltby")

# A child's peak memory starts at its parent's, so a bare interpreter stands between the two.
_LAUNCHER = """
import json, os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
unit = 1 if sys.platform == "darwin" else 1024
cost = time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * unit
with open(sys.argv[1], "w") as file:
    json.dump(cost, file)
sys.exit(os.waitstatus_to_exitcode(status))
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


def time_command(
    command: Sequence[Any], *, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> tuple[str, Cost]:
    """Run a whole command, such as `[*GUILTBY, "demo"]`, and give its output and cost."""
    with TemporaryDirectory() as scratch:
        record = Path(scratch, "cost.json")
        arguments = [sys.executable, "-S", "-c", _LAUNCHER, str(record), *map(str, command)]
        done = subprocess.run(arguments, env=env, cwd=cwd, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(arguments[5:])} failed:\n{done.stderr}")
        return done.stdout, Cost(*json.loads(record.read_text()))


def markdown(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """A table. Floats get three decimals, and None an empty cell."""

    def cell(value: Any) -> str:
        return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)

    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def speed_table(rows: Iterable[Row]) -> str:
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
    return markdown(header, map(line, rows))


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
