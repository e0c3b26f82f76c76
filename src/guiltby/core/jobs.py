"""The one seam through which work runs in parallel, on this machine or on a cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import TypeVar

from guiltby.core.events import track

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class _Pool:
    workers: int
    cluster: Executor | None = None


_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_pool: ContextVar[_Pool] = ContextVar("pool", default=_Pool(_CORES))  # noqa: B039 (immutable)


def workers() -> int:
    """The cores that the caller may use, for instance as a library's thread count."""
    return _pool.get().workers


@contextmanager
def parallel(workers: int | None = None, *, cluster: Executor | None = None) -> Iterator[None]:
    """Inside the block, use at most `workers` cores here, and send jobs to `cluster` if given."""
    token = _pool.set(_Pool(workers or _CORES, cluster))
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
    results = _results(job, items, None if local else _pool.get().cluster, wide)
    return track(results, task, len(items)) if task else results


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    import scipy.linalg  # noqa: F401 (SciPy's own BLAS must be loaded to be limited)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, user_api="blas"):
        yield


def _results(
    job: Callable[[Item], Result], items: Sequence[Item], cluster: Executor | None, wide: bool
) -> Iterator[Result]:
    width = 1 if wide else max(1, min(workers(), len(items)))
    share = workers() // width

    def run(item: Item) -> Result:
        with parallel(share):
            return job(item)

    with ExitStack() as stack:
        if not _nested.get():
            stack.enter_context(single_threaded_blas())
        context = copy_context()
        context.run(_nested.set, True)
        if cluster is None and width == 1:
            yield from (context.run(run, item) for item in items)
            return
        threads = ThreadPoolExecutor(width)
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                if cluster:
                    pending.append(cluster.submit(job, item))
                else:
                    pending.append(threads.submit(context.copy().run, run, item))
                    # Finished results wait in memory, so stay only a little ahead of the reader.
                    if len(pending) > 2 * width:
                        yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
            threads.shutdown(wait=False)


_nested: ContextVar[bool] = ContextVar("nested", default=False)
