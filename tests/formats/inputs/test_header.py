import pytest

from guiltby import GuiltbyError
from guiltby.formats.table import Table
from tests.formats.lab import write

SYMBOLS = "TP53 MDM2\nKRAS BRAF\nEGFR GRB2\nMYC MAX\n"
WEIGHTED = SYMBOLS.replace("\n", " 0.5\n")
TERMS = "TP53 GO:0000001\nKRAS GO:0000002\nEGFR GO:0000003\nMYC GO:0000004\n"
CODED = TERMS.replace("\n", " IMP\n")
ORFS = "YAL001C YAL002W\nYAL003W YAL005C\nYAL007C YAL008W\n"
PROFILES = "TP53 0.1 0.2 0.3\nKRAS 1.5 0.2 0.1\nEGFR 0.0 0.5 0.7\n"


def table_of(folder, text):
    return Table(write(folder, table=text)["table"])


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("ACC1 FAS1", SYMBOLS),
        ("ID2 TCF3", SYMBOLS),
        ("IDS GUSB 0.9", WEIGHTED),
        ("ID1 ID2 0.9", WEIGHTED),
        ("to per", SYMBOLS.lower()),
        ("tp63 mdm4", SYMBOLS),
        ("NA nan", SYMBOLS.lower()),
        ("ID1 GO:0000005", TERMS),
        ("Kras GO:0000005", TERMS),
        ("HTT my_label", TERMS),
        ("HTT GO:0000005 IDA", CODED),
        ("BLM3 YAL010C", ORFS),
        ("protein1 protein2", "protein3 protein4\nprotein5 protein6\n"),
        ("0 1", "2 3\n1 4\n"),
        ("7157 4193", "1 2\n29974 100008586\n"),
        ("REF2 0.5 NA 0.1", PROFILES),
    ],
)
def test_data_that_resembles_a_header_is_data(tmp_path, first, rest):
    table = table_of(tmp_path, f"{first}\n{rest}".replace(" ", "\t"))
    assert (table.header, table.sample[0]) == ([], first.split())


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("id1 id2", SYMBOLS),
        ("ORF1 ORF2", ORFS),
        ("OFFICIAL_SYMBOL_A OFFICIAL_SYMBOL_B", SYMBOLS),
        ("Köder Beute", SYMBOLS),
        ("regulator regulated", SYMBOLS),
        ("P1 P2", ORFS),
        ("a b w", WEIGHTED),
        ("Gen Begriff", TERMS),
        ("protein term", "protein1 term1\nprotein2 term2\n"),
        ("YORF 0.5 1.0 2.0", PROFILES),
        ("x GSM1001 GSM1002 GSM1003", PROFILES),
    ],
)
def test_a_header_in_unusual_words_is_a_header(tmp_path, first, rest):
    table = table_of(tmp_path, f"{first}\n{rest}".replace(" ", "\t"))
    assert (table.header, len(table.sample)) == (first.split(), rest.count("\n"))


def test_rows_keep_their_line_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr("guiltby.formats.files.CHUNK_BYTES", 40)
    body = "".join(f"A{i:03}\tB{i:03}\n\n# remark\n" for i in range(30))
    rows = table_of(tmp_path, "! made today\nfrom\tto\n" + body).read(name=0)
    assert rows.rows() == [(3 + 3 * i, f"A{i:03}") for i in range(30)]


def test_quotes_in_names_do_not_swallow_rows(tmp_path):
    rows = table_of(tmp_path, 'A1\t5" end\nA2\t"open\nA3\tit\'s\n').read(name=0)
    assert rows["name"].to_list() == ["A1", "A2", "A3"]


@pytest.mark.parametrize("second", ["A020", "none"])
def test_a_stray_quote_between_commas_is_an_error(tmp_path, second):
    lines = "".join(f"A{i:03},B{i:03}\n" for i in range(40))
    lines = lines.replace("A010", '"A010').replace(second, f'"{second}')
    with pytest.raises(GuiltbyError, match="unbalanced quotes"):
        table_of(tmp_path, lines).read(a=0, b=1)


def test_a_comma_that_may_mark_thousands_is_refused(tmp_path):
    table = table_of(tmp_path, "A1\t1,234\nA2\t12\n")
    with pytest.raises(GuiltbyError, match="'1,234' may mark decimals or thousands"):
        table.numbers(table.read(value=1), "value")


def test_numbers_as_people_write_them(tmp_path):
    cells = ["0,5", "\u22121.5", "85%", "1E-3", "n/a", "high"]
    table = table_of(tmp_path, "".join(f"A{i}00;{cell}\n" for i, cell in enumerate(cells)))
    values = table.numbers(table.read(value=1), "value")["value"].fill_nan(-9)
    assert values.to_list() == [0.5, -1.5, 0.85, 0.001, -9, None]
