"""A real Dask scheduler and worker processes, all on loopback."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
REPOSITORY = Path(__file__).parents[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


@contextmanager
def process(*command, **options):
    """A process that does not outlive the block."""
    with subprocess.Popen(list(map(str, command)), **options) as running:
        try:
            yield running
        finally:
            running.kill()


@contextmanager
def dask_cluster(workers=2, threads=1):
    """Yield the address, the scheduler's process and the workers' processes."""
    from distributed import Client

    with ExitStack() as stack:

        def start(role, *arguments):
            command = sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *LOOPBACK
            return stack.enter_context(process(*command, cwd=REPOSITORY, stderr=subprocess.DEVNULL))

        folder = Path(stack.enter_context(TemporaryDirectory()))
        file = folder / "scheduler.json"
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", file)
        options = (
            "--scheduler-file",
            file,
            "--local-directory",
            folder,
            "--no-nanny",
            f"--nthreads={threads}",
        )
        started = [start("worker", *options) for _ in range(workers)]
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address, scheduler, started
