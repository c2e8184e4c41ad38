"""The page to try both jobs, in Chromium."""

import shutil
import threading

import pytest
import uvicorn

from otherwords.server.api import Access, create_app
from otherwords.server.listening import listen, url_of

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")


@pytest.fixture
def page(service):
    server = uvicorn.Server(uvicorn.Config(create_app(service, Access("a-long-token")), log_config=None))
    with listen("127.0.0.1", 0) as listener, playwright.sync_playwright() as driver:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            opened = browser.new_page()
            opened.goto(url_of(listener))
            yield opened
            browser.close()
        finally:
            server.should_exit = True
            thread.join()


def submit(page, form):
    page.click(f"#{form} button")
    return page.inner_text(f"#{form}[aria-busy=false] output")


def test_both_jobs_with_a_token(page):
    assert "needs its token" in submit(page, "answers")
    page.fill("#token", "a-long-token")
    assert "Tenho um gato." in submit(page, "answers")
    page.fill("[name=answer]", "tenho um gtao")
    assert submit(page, "grade").startswith("typo")
    assert "not in the same row" in submit(page, "check")
    page.fill("[name=rows]", '[["😀<img src=x>", 9007199254740993], ["Brazil", 2]]')
    assert "😀<img src=x>" in submit(page, "describe")
    assert "9,007,199,254,740,993" in page.locator("mark").all_inner_texts()
    assert page.locator("img").count() == 0
