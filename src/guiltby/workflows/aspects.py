"""Which aspects of a study to work on."""

from collections.abc import Sequence

from guiltby.core.errors import GuiltbyError, unknown_choice
from guiltby.core.events import notify
from guiltby.core.ontology import ASPECT_NAMES
from guiltby.core.study import FEWEST_PROTEINS, Study


def chosen_aspects(study: Study, aspects: str | Sequence[str] | None = None) -> list[str]:
    """Those asked for, as in "P,F", or else all; without any that is too small to learn from."""
    if not len(study.annotations):
        raise GuiltbyError("no annotations to learn from: give --annotations")
    names = {name: aspect for aspect in study.aspects for name in (aspect, ASPECT_NAMES[aspect])}
    names = {name.lower(): aspect for name, aspect in names.items()}
    asked = aspects.replace(",", " ").split() if isinstance(aspects, str) else aspects or ()
    for name in asked:
        if name.lower() not in names:
            raise unknown_choice("aspect", name, study.aspects)
    wanted = {names[name.lower()] for name in asked} or set(study.aspects)
    counts = {a: int(study.focus(a).labels.known.sum()) for a in study.aspects if a in wanted}
    small = [f"{ASPECT_NAMES[a]} has {n}" for a, n in counts.items() if n < FEWEST_PROTEINS]
    problem = f"an aspect needs {FEWEST_PROTEINS} annotated proteins, but {', '.join(small)}"
    if len(small) == len(counts):
        raise GuiltbyError(f"{problem}; --evidence chooses other evidence codes to train on")
    if small:
        notify(f"skipped: {problem}")
    return [aspect for aspect, count in counts.items() if count >= FEWEST_PROTEINS]
