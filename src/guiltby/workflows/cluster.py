"""Jobs on Dask distributed.

What many jobs share (the function with its bound data, a study's evidence and its ontology) goes
to the scheduler once, as a task of its own. Unlike scattered data, that outlives any worker.
"""

import hashlib
import logging
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from importlib.metadata import PackageNotFoundError, version
from io import BytesIO
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

import cloudpickle
import dask
from distributed import Client, Future, KilledWorker, get_worker
from distributed.comm import CommClosedError

from guiltby.core.errors import GuiltbyError
from guiltby.core.events import collecting_notices, notify
from guiltby.core.evidence import Evidence
from guiltby.core.jobs import Item, Result, in_order, run_job, single_threaded_blas
from guiltby.core.ontology import Ontology
from guiltby.formats.cache import content_key

_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "1TB"}
_CONNECT_SECONDS = 15
_SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
# Two commits share a version number, but not always the layout of what is pickled.
_CODE = content_key(file.read_text(encoding="utf-8") for file in _SOURCES)
_whole_worker = Lock()


class _Client(Client):
    def start(self, **options: Any) -> None:
        """A client that failed to connect and is not closed hangs the program's exit."""
        try:
            super().start(**options)
        except BaseException:
            self.close()
            raise


@contextmanager
def connected(address: str) -> Iterator["DaskCluster"]:
    """Dask's failures inside the block become errors that say what to do."""
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GuiltbyError(f"cannot reach a Dask scheduler at {address} ({error})") from None
    with client, dask.config.set(_SETTINGS):
        try:
            _require_guiltby(client)
            cluster = DaskCluster(client)
            if not cluster.cores():
                notify(f"the scheduler at {address} has no workers yet; jobs will wait for some")
            yield cluster
        except KilledWorker:
            raise GuiltbyError(
                "a job stopped each worker that tried it; give the workers more memory a thread"
            ) from None
        except (CancelledError, CommClosedError):
            raise GuiltbyError(f"lost the Dask scheduler at {address}") from None


def _require_guiltby(client: Client) -> None:
    try:
        client.run_on_scheduler(version, "guiltby")
        client.run(version, "guiltby")
    except PackageNotFoundError:
        raise GuiltbyError("guiltby must be installed for the scheduler and every worker") from None


class DaskCluster:
    def __init__(self, client: Client) -> None:
        self.client = client
        # The cluster keeps what the last call shared, since the next often needs the same.
        self._held: dict[str, Future] = {}

    def cores(self) -> int:
        return sum(self.client.nthreads().values())

    def map(
        self, job: Callable[[Item], Result], items: Sequence[Item], *, wide: bool
    ) -> Iterator[Result]:
        shared: dict[int, Future] = {}

        def share(value: Any) -> Future:
            if id(value) not in shared:
                data, parts = _pack(value, share)
                digest = hashlib.sha256(data)
                digest.update(" ".join(part.key for part in parts).encode())
                key = f"shared-{digest.hexdigest()}"
                shared[id(value)] = self._held.get(key) or self.client.submit(
                    _receive, _CODE, data, parts, key=key
                )
            return shared[id(value)]

        turns = count()

        def submit(item: Item) -> Future:
            # Dask takes a wide job for one thread's work, and would heap them on one worker.
            machines = sorted(self.client.nthreads()) if wide else []
            return self.client.submit(
                *(_run, share(job), *_pack(item, share), wide),
                key=f"job-{uuid4()}",
                fifo_timeout="0 ms",
                workers=machines[next(turns) % len(machines)] if machines else None,
                allow_other_workers=bool(machines),
            )

        def ahead() -> int:
            threads = self.client.nthreads()
            return 3 * max(1, len(threads) if wide else sum(threads.values()))

        for result, notices in in_order(map(submit, items), ahead):
            for text in notices:
                notify(text)
            yield result
        self._held = {future.key: future for future in shared.values()}


def _pack(value: Any, share: Callable[[Any], Future]) -> tuple[bytes, list[Future]]:
    """A pickle of the value, and the shared parts to which it refers by position."""
    parts: list[Future] = []

    class Pickler(cloudpickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            if part is value or not isinstance(part, Evidence | Ontology):
                return None
            parts.append(share(part))
            return len(parts) - 1

    buffer = BytesIO()
    Pickler(buffer).dump(value)
    return buffer.getvalue(), parts


def _unpack(data: bytes, parts: Sequence[Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, position: int) -> Any:
            return parts[position]

    return Unpickler(BytesIO(data)).load()


def _receive(code: str, data: bytes, parts: Sequence[Any]) -> Any:
    if code != _CODE:
        raise GuiltbyError("a worker has another version of guiltby; install this one there")
    return _unpack(data, parts)


def _run(
    job: Callable[[Any], Result], data: bytes, parts: Sequence[Any], wide: bool
) -> tuple[Result, list[str]]:
    single_threaded_blas()
    cores = get_worker().state.nthreads if wide else 1
    with _whole_worker if wide else nullcontext(), collecting_notices() as notices:
        return run_job(job, _unpack(data, parts), cores), notices
