"""Where a command's jobs run."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

from guiltby.core.errors import GuiltbyError
from guiltby.core.jobs import parallel

# Each library reads its own once, when it starts its pool of threads.
_THREAD_COUNTS = (
    *("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    "VECLIB_MAXIMUM_THREADS",
)


@contextmanager
def resources(workers: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Inside the block, use at most `workers` cores here, and send jobs to a Dask `scheduler`.

    polars fixes its threads for good when it first works, so enter the block before that.
    """
    with ExitStack() as stack:
        if workers is not None:
            stack.enter_context(_library_threads(workers))
        cluster = None
        if scheduler:
            if not find_spec("distributed"):
                raise GuiltbyError(
                    '--scheduler needs an extra: pip install ".[cluster]" in the clone of guiltby'
                )
            from guiltby.workflows.cluster import connected

            cluster = stack.enter_context(connected(scheduler))
        with parallel(workers, cluster=cluster):
            yield


@contextmanager
def _library_threads(count: int) -> Iterator[None]:
    from threadpoolctl import threadpool_limits

    if count < 1:
        raise GuiltbyError(f"workers must be at least 1, but is {count}")
    before = {name: os.environ[name] for name in _THREAD_COUNTS if name in os.environ}
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, str(count)))
    try:
        with threadpool_limits(count):
            yield
    finally:
        for name in _THREAD_COUNTS:
            del os.environ[name]
        os.environ.update(before)
