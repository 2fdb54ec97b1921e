import shutil

import pytest
from playwright.async_api import async_playwright

LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}
SMALL_PHONE = {"width": 320, "height": 568}


@pytest.fixture
async def page():
    """A laptop-sized page. A script error or a breach of the content security policy fails the test."""
    if not (chromium := shutil.which("chromium")):
        pytest.fail("The page tests need `chromium` on PATH. On Debian: apt-get install chromium", pytrace=False)
    errors = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(viewport=LAPTOP)
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        yield page
        await browser.close()
    assert not errors
