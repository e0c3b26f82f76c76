from guiltby.cli.console import showing_progress
from guiltby.core.events import notify, track


def test_piped_output_stays_apart_from_bars_and_notices_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with showing_progress():
        for step in track("ab", "Working", 2):
            notify("[red] is only text")
            print(step)
    out, err = capsys.readouterr()
    assert out == "a\nb\n"
    assert "Working" in err
    assert err.count("note: [red] is only text") == 1
