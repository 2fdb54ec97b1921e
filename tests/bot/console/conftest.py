import pytest

from tests.bot.console.visiting import sign_in
from tests.bot.sandbox.browser import LAPTOP, PHONE


@pytest.fixture
async def console(c, page):
    await sign_in(c, page)
    return page


@pytest.fixture(params=[LAPTOP, PHONE], ids=["laptop", "phone"])
async def screen(console, request):
    """The console at each width."""
    await console.set_viewport_size(request.param)
    return console
