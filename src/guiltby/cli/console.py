"""Progress bars and notices, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from guiltby.core.events import Notice, Progress, listening


@contextmanager
def showing_progress() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import TaskID

    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    # Output that is bound for a file or a pipe must not be drawn with the bars.
    bars = Bars(
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    )
    tasks: dict[str, TaskID] = {}
    said: set[str] = set()

    def show(event: Notice | Progress) -> None:
        if isinstance(event, Progress):
            if event.task not in tasks:
                tasks[event.task] = bars.add_task(event.task)
            busy = event.done < event.total
            bars.update(tasks[event.task], completed=event.done, total=event.total, visible=busy)
        elif event.text not in said:
            said.add(event.text)
            console.print(f"note: {event.text}")

    with bars, listening(show):
        yield
