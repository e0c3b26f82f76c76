"""Where a command's jobs run."""

from collections.abc import Iterator
from contextlib import contextmanager

from guiltby.core.jobs import parallel


@contextmanager
def resources(workers: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    with parallel(workers):
        yield
