import pytest
from playwright.sync_api import expect

import guiltby
from guiltby.report.expansion import expansion_report
from tests.report.test_run_page import MARKUP, cells
from tests.workflows import organism


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    files = organism.write(tmp_path_factory.mktemp("inputs"), "network", "complexes")
    return guiltby.read_study(**files)


def test_the_page_shows_the_candidates_the_members_and_their_reasons(visit, study):
    genes = organism.IDS[0:90:6]
    expansion = guiltby.expand([*genes, MARKUP], study)
    page, table = visit(expansion_report(expansion)), expansion.to_frame()
    assert page.inner_text("h1") == "Your 15 genes are strongly coherent"
    assert MARKUP in page.inner_text(".notice")
    for choice, listed in {"New candidates": "no", "Your genes": "yes"}.items():
        page.select_option("[name=listed]", label=choice)
        shown = [row[1].split()[-1] for row in cells(page, "#rows tbody tr")]
        assert shown == table.filter(listed=listed)["protein"][:20].to_list()

    page.click("#rows tbody a")
    expect(page.locator("#protein .lead")).to_contain_text("It is on your list")
    *parts, total = (
        float(row[1].replace("\N{MINUS SIGN}", "-")) for row in cells(page, ".reasons tr")
    )
    assert total == pytest.approx(table.filter(listed="yes")["score"][0], abs=0.006)
    assert sum(parts) == pytest.approx(total, abs=0.03)
    named = set(page.locator("#protein .witness a").all_inner_texts())
    assert set() < named <= set(organism.SYMBOLS[0:90:6])


def test_a_list_without_a_theme_gets_a_warning_and_no_favourites(visit, study):
    text = expansion_report(guiltby.expand(organism.IDS[:12], study))
    assert "do not rely on that order" in visit(text).inner_text(".lead")
    page = visit(text, f"#protein={organism.IDS[organism.LONERS[0]]}", "#protein h1")
    assert "it has no score" in page.inner_text("#protein")
