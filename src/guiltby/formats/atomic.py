"""Files that appear whole or not at all."""

import errno
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from guiltby.core.errors import GuiltbyError

_STAGING = ".guiltby-partial"
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same name, and move it to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        _noticing_a_full_disk(path),
        TemporaryDirectory(prefix=f"{_STAGING}-", dir=path.parent) as scratch,
    ):
        yield Path(scratch, path.name)
        Path(scratch, path.name).replace(path)


def refuse_to_replace(folder: Path, names: Collection[str], *, force: bool) -> None:
    """Call before long work, so that the refusal does not come at its end."""
    if folder.exists() and not folder.is_dir():
        raise GuiltbyError("is a file, but the output must be a folder", path=folder)
    present = sorted(name for name in names if (folder / name).exists())
    if present and not force:
        raise GuiltbyError(
            f"already holds {', '.join(present)}; choose another folder or give --force",
            path=folder,
        )


@contextmanager
def atomic_outputs(folder: Path, *, record: str, force: bool) -> Iterator[Path]:
    """Yield a scratch folder, and move what it holds into `folder` if the block succeeds.

    The file named `record` vouches for the others: the old one goes first and the new one comes
    last, so a folder that has it is complete. Files under other names are never touched.
    """
    created = not folder.exists()
    try:
        with _noticing_a_full_disk(folder), _staging(folder) as staging:
            new, old = staging / "new", staging / "old"
            for scratch in (new, old):
                # A run that was killed leaves these behind.
                shutil.rmtree(scratch, ignore_errors=True)
                scratch.mkdir()
            yield new
            names = sorted((file.name for file in new.iterdir()), key=record.__eq__)
            refuse_to_replace(folder, names, force=force)
            for name in reversed(names):
                if (folder / name).is_dir() or (name == record and (folder / name).exists()):
                    (folder / name).replace(old / name)
            for name in names:
                (new / name).replace(folder / name)
    finally:
        if created:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A hidden folder that one run at a time holds. The system frees the lock of a killed run."""
    from filelock import FileLock, Timeout

    staging = folder / _STAGING
    staging.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(staging / "lock").acquire(blocking=False)
    except Timeout:
        raise GuiltbyError(
            "another run is writing here; choose another folder", path=folder
        ) from None
    with lock:
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def _noticing_a_full_disk(path: Path) -> Iterator[None]:
    """Libraries wrap it in errors of their own, which keep only the system's words."""
    try:
        yield
    except GuiltbyError:
        raise
    except Exception as error:
        for number in _NO_ROOM:
            if os.strerror(number) in str(error):
                place = getattr(error, "filename", None) or str(path)
                raise OSError(number, os.strerror(number), place) from error
        raise
