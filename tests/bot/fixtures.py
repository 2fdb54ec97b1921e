import logging

import pytest

from bot.sandbox import Sandbox
from tests.bot.community import Community


@pytest.fixture
async def sandbox():
    async with Sandbox(flood_limits=False) as sandbox:
        yield sandbox


@pytest.fixture
async def unopened(sandbox, store, resources):
    community = Community(sandbox, store, resources)
    yield community
    await community.stop()


@pytest.fixture
async def c(unopened, caplog, request):
    """An open community. An error in the bot's log fails the test, unless the test reads `caplog` itself."""
    await unopened.open()
    yield unopened
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors or "caplog" in request.function.__code__.co_varnames
