"""Files that appear whole or not at all."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from guiltby.core.errors import GuiltbyError

_STAGING = ".guiltby-partial-"


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same name, and move it to `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_STAGING, dir=path.parent) as scratch:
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
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(prefix=_STAGING, dir=folder) as scratch:
            yield Path(scratch)
            names = sorted((file.name for file in Path(scratch).iterdir()), key=record.__eq__)
            refuse_to_replace(folder, names, force=force)
            (folder / record).unlink(missing_ok=True)
            for name in names:
                Path(scratch, name).replace(folder / name)
    finally:
        if created and not any(folder.iterdir()):
            shutil.rmtree(folder)
