"""Refuse at the start a study that would run out of memory near the end."""

import os
from collections.abc import Iterator
from pathlib import Path

import psutil

from guiltby.core.errors import GuiltbyError
from guiltby.core.study import Study

# Bytes, a little under what the ensemble takes on one core, so that no run that fits is refused.
_FIXED = 350e6
_A_PROTEIN = 6e3
_A_LINK = 40
_A_LABEL = 20
_A_MEASUREMENT = 12


def refuse_if_too_large(study: Study) -> None:
    needed, limit = memory_needed(study), memory_limit()
    if needed > limit:
        raise GuiltbyError(
            f"{len(study):,} proteins and their evidence need at least {needed / 1e9:.1f} GB of "
            f"memory, but {limit / 1e9:.1f} GB is the limit here; use fewer proteins or a larger "
            "machine, or set GUILTBY_MEMORY to the GB that may be used"
        )


def memory_needed(study: Study) -> float:
    evidence = study.evidence
    links = sum(each.weights.nnz for each in evidence.networks)
    links += sum(each.members.nnz for each in evidence.groups)
    links += 0 if evidence.hits is None else len(evidence.hits.query)
    return (
        _FIXED
        + _A_PROTEIN * len(study)
        + _A_LINK * links
        + _A_LABEL * study.curated.nnz
        + _A_MEASUREMENT * sum(each.values.size for each in evidence.profiles)
    )


def memory_limit() -> float:
    """In bytes: $GUILTBY_MEMORY, or else the machine's, or a container's or batch job's share."""
    if given := os.environ.get("GUILTBY_MEMORY"):
        try:
            return float(given) * 1e9
        except ValueError:
            raise GuiltbyError(f"GUILTBY_MEMORY must be a number of GB, but is {given!r}") from None
    return min([psutil.virtual_memory().total, *cgroup_limits()])


def cgroup_limits(root: Path = Path("/")) -> Iterator[int]:
    """Of this process's control groups and all above them, in either version of the interface."""
    for line in _text(root / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers in ("", "memory"):
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            own = Path(group.lstrip("/"))
            for each in (own, *own.parents):
                if (limit := _text(root / "sys/fs/cgroup" / controllers / each / name)).isdigit():
                    yield int(limit)


def _text(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
