import shutil

import pytest

from tests.browsers import chromium


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page's text. The test fails if the page logs anything or asks for anything."""
    events, pages = [], {}

    def opened(text, fragment="", ready="#rows tbody"):
        file, page = tmp_path / f"{len(pages)}.html", browser.new_page()
        file.write_text(text, encoding="utf-8")
        pages[file.as_uri()] = page
        page.on("request", lambda request: events.append(request.url))
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(str(event)))
        page.goto(file.as_uri() + fragment)
        page.wait_for_selector(ready, state="attached")
        return page

    yield opened
    for page in pages.values():
        page.close()
    assert events == list(pages)
