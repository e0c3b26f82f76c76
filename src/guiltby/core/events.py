"""Progress and notices, sent to whoever listens. With no listener they cost nothing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Notice:
    """Something that the user should know, but that does not stop the work."""

    text: str


@dataclass(frozen=True)
class Progress:
    task: str
    done: int
    total: int


Listener = Callable[[Notice | Progress], None]
_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Call `listener` with every notice and step of progress inside the block."""
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """A list that gains each distinct notice sent inside the block."""
    notices: list[str] = []

    def collect(event: Notice | Progress) -> None:
        if isinstance(event, Notice) and event.text not in notices:
            notices.append(event.text)

    with listening(collect):
        yield notices


def _send(event: Notice | Progress) -> None:
    for listener in _listeners.get():
        listener(event)


def notify(text: str) -> None:
    _send(Notice(text))


def track(items: Iterable[Item], task: str, total: int) -> Iterator[Item]:
    """Yield `items`, and report progress on `task` after each."""
    _send(Progress(task, 0, total))
    for done, item in enumerate(items, start=1):
        yield item
        _send(Progress(task, done, total))
