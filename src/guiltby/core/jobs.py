"""The one seam through which work runs in parallel, on this machine or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol, TypeVar

from guiltby.core.events import track

Item = TypeVar("Item")
Result = TypeVar("Result")

# Once polars has put in its signal handler, Ctrl-C breaks only into waits that have a limit.
_A_YEAR = 365 * 24 * 3600


class Cluster(Protocol):
    def cores(self) -> int: ...

    def map(
        self, job: Callable[[Item], Result], items: Sequence[Item], *, wide: bool
    ) -> Iterator[Result]:
        """Yield in order what `run_job` gives for each item on another machine."""


@dataclass(frozen=True)
class _Pool:
    workers: int | None = None
    cluster: Cluster | None = None


_pool: ContextVar[_Pool] = ContextVar("pool", default=_Pool())  # noqa: B039 (immutable)
_in_job: ContextVar[bool] = ContextVar("in_job", default=False)


@cache
def _all_cores() -> int:
    """Those that a container or batch system allows."""
    from joblib import cpu_count

    return int(cpu_count())


def workers() -> int:
    """The cores that the caller may use, for instance as a library's thread count."""
    return _pool.get().workers or _all_cores()


def cores_for_jobs() -> int:
    """The cores on which jobs that may travel will run."""
    cluster = _pool.get().cluster
    return max(1, cluster.cores()) if cluster else workers()


@contextmanager
def parallel(workers: int | None = None, *, cluster: Cluster | None = None) -> Iterator[None]:
    """Inside the block, use at most `workers` cores here, and send jobs to `cluster` if given."""
    token = _pool.set(_Pool(workers, cluster))
    try:
        yield
    finally:
        _pool.reset(token)


def run_jobs(
    job: Callable[[Item], Result],
    items: Sequence[Item],
    task: str = "",
    *,
    local: bool = False,
    wide: bool = False,
) -> Iterator[Result]:
    """Yield `job(item)` for each item in order, and show progress if the `task` has a name.

    Local jobs are threads, so their inner loops should release the GIL. Jobs share out the
    cores: jobs within jobs never oversubscribe. BLAS keeps to one thread, which also makes
    results the same for any number of workers, provided `items` does not depend on it.
    Jobs must pickle, unless they are `local`: too small or too tied to memory to travel.
    A `wide` job keeps all of `workers()` busy by itself, so a machine runs one at a time.
    """
    cluster = None if local else _pool.get().cluster
    results = cluster.map(job, items, wide=wide) if cluster else _in_threads(job, items, wide)
    return track(results, task, len(items)) if task else results


def run_job(job: Callable[[Item], Result], item: Item, cores: int) -> Result:
    """Run one job on its share of the cores. The caller has limited BLAS."""
    token = _in_job.set(True)
    try:
        with parallel(cores):
            return job(item)
    finally:
        _in_job.reset(token)


def in_order(futures: Iterable["Future[Result]"], ahead: Callable[[], int]) -> Iterator[Result]:
    """The results of futures that start as they are drawn.

    Finished results wait in memory, so only `ahead()` of them run ahead of the reader.
    """
    pending: deque[Future[Result]] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) > ahead():
            yield pending.popleft().result(_A_YEAR)
    while pending:
        yield pending.popleft().result(_A_YEAR)


def single_threaded_blas() -> AbstractContextManager[Any]:
    """Limit BLAS from now on, or until the end of a `with` block.

    Its rounding depends on its threads, and trees magnify that, so a whole fit must run inside.
    """
    import scipy.linalg  # noqa: F401 (SciPy's own BLAS must be loaded to be limited)
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, user_api="blas")


def _in_threads(
    job: Callable[[Item], Result], items: Sequence[Item], wide: bool
) -> Iterator[Result]:
    width = 1 if wide else max(1, min(workers(), len(items)))
    share = workers() // width
    with nullcontext() if _in_job.get() else single_threaded_blas():
        if width == 1:
            yield from (run_job(job, item, share) for item in items)
            return
        threads = ThreadPoolExecutor(width)
        futures = (threads.submit(copy_context().run, run_job, job, item, share) for item in items)
        try:
            yield from in_order(futures, lambda: 2 * width)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
