"""How well each file's ids join those of the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from guiltby.core.arrays import Indices, Mask, Names, mask_of
from guiltby.core.errors import GuiltbyError
from guiltby.core.study import FileReport
from guiltby.formats.files import InputFile

ALMOST_NOTHING, LITTLE = 0.05, 0.5
"""Shares of the smaller side: under the first is an error, under the second earns a notice."""


@dataclass(frozen=True, eq=False)
class Joined:
    file: InputFile
    ids: list[str]
    places: Indices

    def by_id(self) -> dict[str, int]:
        return dict(zip(self.ids, self.places.tolist(), strict=True))


def reports(joined: Sequence[Joined], size: int) -> list[FileReport]:
    files_with = np.zeros(size, dtype=np.int64)
    for each in joined:
        files_with[each.places] += 1
    return [
        each.file.report(ids=len(each.ids), matched=int((files_with[each.places] > 1).sum()))
        for each in joined
    ]


def mismatches(joined: Sequence[Joined], proteins: Names) -> list[GuiltbyError]:
    """An error for each file that shares almost nothing with the annotated proteins.

    Two networks that match only each other are of no use. A new proteome's files are, through
    its sequences, provided that some annotated proteins have sequences too.
    """
    if len(joined) < 2:
        return []

    def among(files: Sequence[Joined]) -> Mask:
        return mask_of(np.concatenate([each.places for each in files]), len(proteins))

    def of(*roles: str) -> list[Joined]:
        return [each for each in joined if each.file.role in roles]

    anchors, bridges = of("annotations") or joined[:1], of("sequences", "hits")
    reached = among(anchors)
    if bridges and any(_share(each.places, reached) >= ALMOST_NOTHING for each in bridges):
        reached = among([*anchors, *bridges])
    errors = []
    if len(of("annotations")) > 1 and (evidence := [e for e in joined if e not in anchors]):
        known, other = among(evidence), evidence[0]
        strays = [each for each in anchors if _share(each.places, known) < ALMOST_NOTHING]
        if len(strays) < len(anchors):
            errors += [no_match(e.file, e.ids, other.ids, str(other.file.path)) for e in strays]
    for each in (each for each in joined if each not in anchors):
        share = max(_share(each.places, reached), _share(each.places, among(anchors)))
        if share < ALMOST_NOTHING:
            strangers = [name for name, place in each.by_id().items() if not reached[place]]
            errors.append(no_match(each.file, strangers, anchors[0].ids, str(anchors[0].file.path)))
        elif share < LITTLE:
            each.file.note(
                f"only {reached[each.places].mean():.0%} of its ids match those of "
                f"{anchors[0].file.path.name}; an --ids table may join more",
                aloud=True,
            )
    return errors


def _share(places: Indices, others: Mask) -> float:
    places = np.unique(places)
    return float(others[places].sum() / max(min(len(places), others.sum()), 1))


def no_match(file: InputFile, own: list[str], theirs: list[str], other: str) -> GuiltbyError:
    def examples(ids: list[str]) -> str:
        return ", ".join(repr(name[:40])[1:-1] for name in ids[:: max(len(ids) // 3, 1)][:3])

    return file.error(
        f"almost none of its ids ({examples(own)}) match those of {other} ({examples(theirs)}); "
        "give --ids, a table with both kinds in a row"
    )
