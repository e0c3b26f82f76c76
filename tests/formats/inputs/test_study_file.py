from pathlib import Path

import pytest

from guiltby import GuiltbyError, Inputs, Source
from guiltby.formats.study_file import gather_inputs, write_study_file


def test_a_written_study_reads_back_after_its_folder_moved(tmp_path):
    def inputs(folder):
        network = Source(folder / 'a "b" é.tsv', "net", "genetic", "3", "rank", trusted=True)
        return Inputs(
            (folder / "a.gaf",), folder / "go.obo", (network,), evidence=("all",), taxon=9
        )

    (tmp_path / "old").mkdir()
    write_study_file(tmp_path / "old/study.toml", inputs(tmp_path / "old"))
    moved = (tmp_path / "old").rename(tmp_path / "new")
    assert gather_inputs(moved / "study.toml") == gather_inputs(moved) == inputs(moved)


def test_options_add_to_the_file_and_carry_settings(tmp_path):
    (tmp_path / "study.toml").write_text('\ufeffnetwork = "a.tsv"\r\ntaxon = 1\r\n', "utf-8")
    inputs = gather_inputs(tmp_path, network="b,c.tsv,channels=fusion,database,trusted", taxon=2)
    added = Source(Path("b,c.tsv"), channels=("fusion", "database"), trusted=True)
    assert (inputs.network, inputs.taxon) == ((Source(tmp_path / "a.tsv"), added), 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names no files"),
        ("format = 2", "reads format 1"),
        ('networks = "a"', "did you mean 'network'"),
        ('[[network]]\npath = "a"\nmeaning = "ranks"', "did you mean 'rank'"),
        ('[[network]]\nname = "a"', "must be the path of a file"),
        ('taxon = "human"', "must be a whole number"),
        ('format = "1"', "format must be a whole number"),
        (r'ontology = "C:\data\go.obo"', "line 1.*write paths with /"),
        (r'network = "data\net.tsv"', "a backslash has changed the path"),
    ],
)
def test_mistakes_are_named_with_the_file(tmp_path, content, message):
    (tmp_path / "study.toml").write_text(content)
    with pytest.raises(GuiltbyError, match=rf"study\.toml: .*{message}"):
        gather_inputs(tmp_path / "study.toml")


def test_a_table_in_place_of_the_study_file_is_pointed_to_the_options(tmp_path):
    (tmp_path / "net.tsv").write_text("A\tB\n")
    with pytest.raises(GuiltbyError, match="data files go after options"):
        gather_inputs(tmp_path / "net.tsv")
