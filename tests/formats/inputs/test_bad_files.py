"""Whatever is wrong with a file, the error is ours, takes one line and names the file."""

import gzip
import random

import pytest

from guiltby import GuiltbyError, read_study
from guiltby.formats import limits
from tests.formats import lab
from tests.formats.lab import TABLES, text
from tests.services import zipped

CLEAN = {role: text(rows) for role, rows in TABLES.items()}
CLEAN |= {"ontology": lab.OBO, "sequences": lab.FASTA}
GROUPS = ("domains", "complexes", "localization", "orthologs")


def refusal(folder, role, content):
    with pytest.raises(GuiltbyError) as caught:
        lab.study_from(folder, **{role: content})
    message = str(caught.value)
    assert message.startswith(str(folder / role))
    assert "\n" not in message
    return message


@pytest.mark.parametrize("role", CLEAN)
def test_missing_empty_damaged_and_failed_downloads(tmp_path, role):
    packed = gzip.compress(CLEAN[role].encode())
    for content, cause in [
        (b"", "is empty"),
        (gzip.compress(b" \n\n"), "is empty"),
        (packed[:-30], "truncated or damaged"),
        (packed[:-8] + bytes(8), "truncated or damaged"),
        (lab.workbook(TABLES["domains"])[:-200], "truncated or damaged"),
        (b"<!DOCTYPE html>\n<html>Not found</html>", "did the download fail"),
        (CLEAN[role].encode("utf-16"), "save it as UTF-8"),
        (random.Random(0).randbytes(5000), "not UTF-8 text"),
    ]:
        assert cause in refusal(tmp_path, role, content)
    for path, cause in [(tmp_path / "absent", "absent: no such file"), (tmp_path, "is a folder")]:
        with pytest.raises(GuiltbyError, match=cause):
            read_study(**{role: path})


@pytest.mark.parametrize("role", TABLES)
def test_a_table_without_rows_or_cut_in_a_row(tmp_path, role):
    refusal(tmp_path, role, TABLES[role][:1])
    assert "line 41: ends in the middle" in refusal(
        tmp_path, role, text(TABLES[role][:40]) + "Q100"
    )


KINDS = CLEAN | {"GAF": text(lab.GAF), "list": text([name] for name in lab.IDS)}
# Any two columns of proteins and labels can be groups, and any numbers can be features.
LOOK_ALIKE = {
    "annotations": {"GAF"},
    **{role: {"annotations", *GROUPS} for role in GROUPS},
    "features": {"expression"},
    "network": {"hits"},
}


@pytest.mark.parametrize("role", [role for role in CLEAN if role != "ids"])
def test_a_file_of_another_kind(tmp_path, role):
    accepted = set()
    for kind in KINDS.keys() - {role, *LOOK_ALIKE.get(role, ())}:
        try:
            refusal(tmp_path, role, KINDS[kind])
        except pytest.fail.Exception:
            accepted.add(kind)
    assert not accepted


def test_an_archive_of_several_files_asks_for_one(tmp_path):
    path = lab.write(tmp_path, book=lab.workbook(TABLES["network"], second=TABLES["domains"]))[
        "book"
    ]
    with pytest.raises(GuiltbyError, match=r"holds 2 sheets .*book/Sheet"):
        read_study(domains=path)
    assert len(lab.members(read_study(domains=path / "second"))) == lab.SIZE


@pytest.mark.parametrize(
    ("limit", "value", "role", "content", "message"),
    [
        ("LINE_BYTES", 2**20, "network", gzip.compress(b"a" * 2**22, 1), "line of over 1 MB"),
        ("UNPACKED_BYTES", 2**14, "network", zipped("a", "A\tB\n" * 9000), "unpacks to over"),
        ("FREE_BYTES", 2**14, "network", zipped("a", "A\tB\n" * 90_000), "200 times its size"),
        ("WORKBOOK_BYTES", 100, "network", lab.workbook(TABLES["network"]), "too large"),
        ("COLUMNS", 5, "expression", CLEAN["expression"], "over 5 columns"),
        ("COMPLEX_MEMBERS", 2, "complexes", CLEAN["complexes"], "has 3 members; the limit is 2"),
        ("PROTEINS", 110, "network", CLEAN["network"], "over 110 proteins"),
    ],
    ids=range(7),
)
def test_limits(tmp_path, monkeypatch, limit, value, role, content, message):
    monkeypatch.setattr(limits, limit, value)
    assert message in refusal(tmp_path, role, content)
