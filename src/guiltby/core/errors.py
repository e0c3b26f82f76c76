"""The one error that users meet."""

from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike


class GuiltbyError(Exception):
    """A problem that the user can mend. The command prints it on one line, without a traceback.

    >>> print(GuiltbyError("expected a number", path="net.tsv", line=3))
    net.tsv, line 3: expected a number
    """

    def __init__(
        self, message: str, *, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.path, self.line = path, line
        place = f"{path}, line {line}" if line else path
        super().__init__(f"{place}: {message}" if path else message)


def unknown_choice(what: str, value: object, choices: Iterable[str]) -> GuiltbyError:
    """An error that carries the value, the choices and the nearest of them."""
    choices = list(choices)
    close = get_close_matches(str(value), choices, n=1)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    listed = ", ".join(choices) or "none"
    return GuiltbyError(f"unknown {what} {value!r}{hint}; the choices are: {listed}")
