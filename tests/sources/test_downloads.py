import json
from dataclasses import replace

import pytest

from guiltby import GuiltbyError, fetch
from guiltby.sources import downloads
from tests.services import Reply

GAF, OBO, PAGE = "YEAST-uniprot.gaf.gz", "go-basic.obo", "cursor=500"
STREAMING_ERROR = b"\nError encountered when streaming data. Please try again later.\n"


def flipped(reply):
    return replace(reply, body=reply.body[:-6] + bytes([reply.body[-6] ^ 1]) + reply.body[-5:])


FAULTS = {
    "busy": (GAF, lambda _: Reply(status=429), "status 429"),
    "down": (OBO, lambda _: Reply(status=503), "status 503"),
    "web page": (OBO, lambda _: Reply(b"<html>Maintenance</html>"), "starts with '<html>"),
    "web page for gzip": (GAF, lambda _: Reply(b"<html>"), "not the expected annotations"),
    "empty": (OBO, lambda _: Reply(), "it is empty"),
    "dropped": (OBO, lambda r: replace(r, cut=100), "peer closed"),
    "dropped, no length": (OBO, lambda r: replace(r, cut=100, sized=False), "cut short"),
    "no gzip trailer": (GAF, lambda r: Reply(r.body[:-4]), "cut short"),
    "gzip checksum": (GAF, flipped, "CRC check failed"),
    "short zip": ("BIOGRID", lambda r: replace(r, cut=300), "cut short"),
    "streaming error": (PAGE, lambda r: replace(r, body=r.body + STREAMING_ERROR), "in place of"),
    "web page for a page": (PAGE, lambda r: replace(r, body=b"<html>"), "broken rows"),
}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def cached_addresses(tmp_path):
    entries = list((tmp_path / "cache").glob("*/*"))
    records = [json.loads(each.read_text()) for each in entries if each.suffix == ".json"]
    assert len(entries) == 2 * len(records)
    return " ".join(record["address"] for record in records)


@pytest.mark.parametrize("name", FAULTS)
def test_a_lasting_fault_leaves_nothing_behind_and_a_passing_one_no_trace(services, tmp_path, name):
    part, fault, message = FAULTS[name]
    services.faults[part] = [fault] * 7
    with pytest.raises(GuiltbyError, match=f"{message}.*gave up after 5 tries") as caught:
        fetch("yeast", out=tmp_path / "first", biogrid=True)
    assert "\n" not in str(caught.value)
    assert services.pauses == [1, 3, 9, 27]
    assert part.replace(PAGE, "uniprotkb") not in cached_addresses(tmp_path)
    assert not (tmp_path / "first").exists()

    fetch("yeast", out=tmp_path / "retried", biogrid=True)
    fetch("yeast", out=tmp_path / "clean", biogrid=True, refresh=True)
    assert services.pauses[4:] == [1, 3]
    assert contents(tmp_path / "retried") == contents(tmp_path / "clean")


def test_an_interrupt_leaves_nothing_behind(tmp_path, monkeypatch):
    def interrupted(chunks, *_):
        yield next(chunks)[:10]
        raise KeyboardInterrupt

    monkeypatch.setattr(downloads, "track", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fetch("yeast", out=tmp_path / "out")
    assert cached_addresses(tmp_path) == ""
    assert not (tmp_path / "out").exists()


def test_a_second_fetch_asks_for_nothing(services, tmp_path):
    fetch("yeast", out=tmp_path / "first", biogrid=True)
    fetch("Mucor fictus", out=tmp_path / "mould")
    services.requests.clear()
    fetch(4932, out=tmp_path / "second", biogrid=True)
    fetch("Mucor fictus", out=tmp_path / "mould", force=True)
    assert services.requests == []
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


@pytest.mark.parametrize("suffix", ["", ".json"])
def test_a_damaged_cache_entry_is_downloaded_again(services, tmp_path, suffix):
    first = fetch("yeast", out=tmp_path / "first")
    first.downloads[0].path.with_suffix(suffix).write_bytes(b"!gaf-version: 2.2\n")
    services.requests.clear()
    fetch("yeast", out=tmp_path / "second")
    assert [each.rpartition("/")[2] for each in services.requests] == [GAF]
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


def test_a_failed_refresh_keeps_the_cache_and_the_folder(services, tmp_path):
    fetch("yeast", out=tmp_path / "out")
    before = contents(tmp_path / "out")
    services.faults[GAF] = [flipped] * 5
    with pytest.raises(GuiltbyError):
        fetch("yeast", out=tmp_path / "out", refresh=True, force=True)
    assert contents(tmp_path / "out") == before
    assert all(each.cached for each in fetch("yeast", out=tmp_path / "again").downloads)


def test_newer_annotations_renew_the_cached_ontology(services, tmp_path, monkeypatch):
    fetch("yeast", out=tmp_path / "yeast")
    monkeypatch.setattr(downloads, "_today", lambda: "2999-01-01")
    fetch("yeast", out=tmp_path / "again")
    assert sum(OBO in each for each in services.requests) == 1
    fetch(77, out=tmp_path / "mould")
    assert sum(OBO in each for each in services.requests) == 2


def test_redirects_and_retry_after_are_followed(services, tmp_path):
    services.files["/moved"] = services.files.pop(f"/go/ontology/{OBO}")
    services.faults[OBO] = [
        lambda _: Reply(status=429, headers={"Retry-After": 40}),
        lambda _: Reply(status=301, headers={"Location": "/moved"}),
    ]
    fetch("yeast", out=tmp_path / "out")
    assert services.pauses == [40]
    assert (tmp_path / "out/go.obo").read_bytes() == services.files["/moved"]


@pytest.mark.parametrize(
    ("part", "fault", "message"),
    [
        (GAF, lambda _: Reply(status=403), "gaf.gz: status 403"),
        (GAF, lambda _: Reply(status=410), "gaf.gz: status 410"),
        ("uniprotkb", lambda _: Reply(b'{"messages": ["Bad field"]}', 400), r"\(Bad field\)"),
        ("uniprotkb", lambda _: Reply(headers={"X-Total-Results": 0}), "no entries"),
        (PAGE, lambda r: replace(r, headers=r.headers | {"Link": ""}), "1,000 of the 1,100"),
        (PAGE, lambda r: replace(r, headers={"X-UniProt-Release": "2026_04"}), "its release"),
    ],
)
def test_what_another_try_cannot_mend_is_refused_at_once(services, tmp_path, part, fault, message):
    services.faults[part] = [fault]
    with pytest.raises(GuiltbyError, match=message):
        fetch("yeast", out=tmp_path / "out")
    assert services.pauses == []
    assert "uniprotkb" not in cached_addresses(tmp_path)


@pytest.mark.parametrize("repeat_header", [True, False])
def test_pages_join_into_one_table(services, tmp_path, repeat_header):
    services.repeat_header = repeat_header
    fetched = fetch("yeast", out=tmp_path / "out")
    (table,) = (each for each in fetched.downloads if each.kind == "domains")
    header, rows = services.entries["proteome:UP000002311", "tsv"]
    assert table.path.read_text().splitlines() == [header, *rows]
    assert sum("uniprotkb" in each for each in services.requests) == 3
