"""The time and memory that a piece of work takes."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread

import psutil

SAMPLE_SECONDS = 0.01


@dataclass
class Cost:
    wall: float = 0.0
    cpu: float = 0.0
    """User and system seconds of this process, all threads, and of the children it waited for."""
    memory: int = 0
    """The most bytes that the process held."""
    before: int = 0
    """The bytes that it held at the start."""


@contextmanager
def metered() -> Iterator[Cost]:
    """Yield a cost, which is filled in when the block ends."""
    process, done = psutil.Process(), Event()
    held = process.memory_info().rss
    cost = Cost(memory=held, before=held)

    def watch() -> None:
        while not done.wait(SAMPLE_SECONDS):
            cost.memory = max(cost.memory, process.memory_info().rss)

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    wall, cpu = time.perf_counter(), _cpu_seconds()
    try:
        yield cost
    finally:
        cost.wall, cost.cpu = time.perf_counter() - wall, _cpu_seconds() - cpu
        done.set()
        watcher.join()


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
