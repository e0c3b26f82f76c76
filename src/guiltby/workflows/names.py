"""The protein or term of a finished run that a user means by a name."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from guiltby.core.errors import GuiltbyError
from guiltby.core.run import Run
from guiltby.formats.identifiers.lookup import find_protein

MOST_HINTS = 4


def protein_named(name: str, run: Run) -> int:
    study = run.study
    if (place := find_protein(name, study)) is not None:
        return place
    symbols = {symbol.upper(): symbol for symbol in study.display_names}
    if symbol := symbols.get(name.strip().upper()):
        return _only(name, np.flatnonzero(study.display_names == symbol).tolist(), study.proteins)
    close = [symbols[each] for each in get_close_matches(name.upper(), symbols, MOST_HINTS, 0.7)]
    raise GuiltbyError(f"{name!r} names no protein of this run, or several{_hint(close)}")


def term_named(name: str, run: Run) -> int:
    """By id, secondary or replaced id, name, or the digits of a GO id."""
    ontology, text = run.study.ontology, " ".join(name.split()).casefold()
    ids = [name.strip()]
    if digits := re.fullmatch(r"(?:go[:_ ]?)?(\d{1,7})", text):
        ids.append(f"GO:{digits[1]:0>7}")
    for term in ids:
        if term in ontology.index:
            return ontology.index[term]
        if term in ontology.replacements:
            if not ontology.replacements[term]:
                raise GuiltbyError(f"{term} is obsolete, and no term has replaced it")
            return _only(
                name, [ontology.index[t] for t in ontology.replacements[term]], ontology.ids
            )
    folded = [each.casefold() for each in ontology.names]
    if exact := [term for term, each in enumerate(folded) if each == text]:
        return _only(name, exact, ontology.ids)
    predicted = {folded[term]: ontology.names[term] for term in np.flatnonzero(run.prior)}
    close = sorted((each for each in predicted if text in each), key=len)[:MOST_HINTS]
    close = close or get_close_matches(text, predicted, MOST_HINTS, 0.8)
    hint = _hint([predicted[each] for each in close if not digits])
    raise GuiltbyError(f"the run's ontology has no term {name!r}{hint}")


def _only(name: str, places: Sequence[int], ids: np.ndarray) -> int:
    if len(places) > 1:
        raise GuiltbyError(f"{name!r} may mean {' or '.join(ids[list(places)])}; give one of them")
    return places[0]


def _hint(close: Sequence[str]) -> str:
    return f"; did you mean {' or '.join(map(repr, close))}?" if close else ""
