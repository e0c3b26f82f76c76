import guiltby
from guiltby.workflows.demo import EXAMPLE


def test_the_example_is_small_credited_and_read_whole():
    data = list(EXAMPLE.parent.glob("*.xz"))
    assert sum(file.stat().st_size for file in data) <= 3_000_000
    credits = (EXAMPLE.parent / "README.md").read_text()
    assert all(f"`{file.name}`" in credits for file in data)
    study = guiltby.read_study(EXAMPLE)
    assert len(study) == 3000
    assert len(study.files) == len(data)
    assert all(file.matched == file.ids for file in study.files if file.role != "ontology")
