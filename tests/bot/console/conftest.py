import pytest

from tests.bot.console.visiting import sign_in


@pytest.fixture
async def console(c, page):
    await sign_in(c, page)
    return page
