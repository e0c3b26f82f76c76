"""The paths that the public functions take, and the folder into which one writes."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from guiltby.formats.atomic import atomic_outputs, refuse_to_replace

File = str | PathLike[str]
Files = File | Sequence[File] | None


@contextmanager
def staged(
    out: File | None, names: Collection[str], *, record: str, force: bool
) -> Iterator[Path | None]:
    """Yield a scratch folder whose files move to `out` at the end; None if there is no `out`.

    Do all the work inside, so that a folder that is taken or read-only is refused before it.
    """
    if out is None:
        yield None
        return
    refuse_to_replace(Path(out), names, force=force)
    with atomic_outputs(Path(out), record=record, force=force) as folder:
        yield folder
