import pytest

from guiltby.formats.table import Table

HEADER, ROWS = "#node1\tnode2\tscore\n", "YAL001C\tYBR123C\t0.9\nYAL002W\tYDR080W\t0.4\n"


def table_of(text, tmp_path):
    (tmp_path / "table.tsv").write_text(text)
    return Table(tmp_path / "table.tsv")


@pytest.mark.parametrize("above", ["Results\n\nS1\n", "Pair\t\tEvidence\n", "Table S1\tgenes\n"])
def test_whatever_stands_above_a_commented_header_is_a_title(above, tmp_path):
    table = table_of(above + HEADER + ROWS, tmp_path)
    assert (table.header, len(table.sample)) == (["node1", "node2", "score"], 2)


def test_rows_above_a_second_files_header_stay(tmp_path):
    assert len(table_of((HEADER + ROWS) * 2, tmp_path).sample) == 4
