"""The `guiltby` command as a user meets it, without the cost of a new process."""

from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from unittest.mock import patch

from guiltby.cli.app import main


def _outcome(words):
    output, notes = StringIO(), StringIO()
    arguments = patch("sys.argv", ["guiltby", *map(str, words)])
    with arguments, patch("signal.signal"), redirect_stdout(output), redirect_stderr(notes):
        try:
            main()
        except SystemExit as end:
            return end.code, output.getvalue(), notes.getvalue()
    raise AssertionError("the command set no exit status")


def succeeds(*words):
    """What the command printed, on standard output and on standard error."""
    status, output, notes = _outcome(words)
    assert not status, (status, notes)
    return output, notes


def refuses(*words):
    """The command's one line of error."""
    status, _, notes = _outcome(words)
    assert isinstance(status, str), (status, notes)
    assert status.startswith("error: ") and "\n" not in status
    return status
