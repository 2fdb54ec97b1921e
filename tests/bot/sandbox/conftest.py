import pytest
from telegram import Bot
from telegram.request import HTTPXRequest

from bot.sandbox import Sandbox


@pytest.fixture
async def sandbox():
    async with Sandbox(flood_limits=False) as sandbox:
        yield sandbox


@pytest.fixture
async def connect():
    # Plain HTTP needs no certificates, and loading them is most of the time that a short test takes.
    request = HTTPXRequest(httpx_kwargs={"verify": False})

    async def connect(sandbox, token=None):
        urls = {"base_url": f"{sandbox.url}/bot", "base_file_url": f"{sandbox.url}/file/bot"}
        bot = Bot(token or sandbox.token, request=request, get_updates_request=request, **urls)
        await bot.initialize()
        return bot

    yield connect
    await request.shutdown()


@pytest.fixture
async def bot(sandbox, connect):
    return await connect(sandbox)


@pytest.fixture
def ann(sandbox):
    ann = sandbox.person("Ann")
    ann.say("/start")
    return ann


@pytest.fixture
def last_update(bot):
    async def last_update():
        return (await bot.get_updates())[-1]

    return last_update
