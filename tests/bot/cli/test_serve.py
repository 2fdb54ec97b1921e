import asyncio
import stat

import pytest

from bot.app import listen
from bot.sandbox import Sandbox
from tests.bot.cli.command import COMMAND, environment
from tests.bot.community import SKIN, having

TOKEN = "123456:made-up-token-for-the-sandbox"


@pytest.fixture
async def sandbox():
    async with Sandbox(TOKEN) as sandbox:
        yield sandbox


@pytest.fixture
async def serve(sandbox, tmp_path, encoder):
    started = []

    async def start(**settings):
        settings = {"token": TOKEN, "api_url": sandbox.url, "port": 0, "owner": 1} | settings
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
        env = environment(tmp_path / "data", **settings)
        started.append(await asyncio.create_subprocess_exec(*COMMAND, "serve", env=env, **pipes))
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def refusal(process):
    output, _ = await asyncio.wait_for(process.communicate(), 60)
    (line,) = output.decode().splitlines()
    assert process.returncode == 1
    return line


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"token": ""}, "CARERELAY_TOKEN is not set"),
        ({"token": "99:wrong-secret"}, "rejected CARERELAY_TOKEN"),
        ({"port": "eighty"}, "CARERELAY_PORT"),
        ({"owner": "@heron"}, "CARERELAY_OWNER"),
    ],
)
async def test_a_bad_setting_is_one_clear_line(serve, settings, words):
    line = await refusal(await serve(**settings))
    assert words in line and "wrong-secret" not in line


async def test_a_busy_port_is_one_clear_line(serve):
    with listen("127.0.0.1", 0, "") as taken:
        assert "Set CARERELAY_PORT" in await refusal(await serve(port=taken.getsockname()[1]))


async def test_it_serves_alone_in_private_and_stops_cleanly(serve, sandbox, tmp_path):
    process, patient = await serve(), sandbox.person("Otter")
    sandbox.fail("getUpdates", status=502)
    patient.say(SKIN)
    await sandbox.until(lambda: having(patient, "Question #1"), timeout=120)
    assert "Another CareRelay is already serving" in await refusal(await serve())

    process.terminate()
    log = (await process.communicate())[0].decode()
    assert process.returncode == 0 and "is ready" in log and "Cannot get updates" in log
    assert "made-up-token" not in log and "rash" not in log and "Traceback" not in log
    folder = tmp_path / "data"
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [folder, *folder.rglob("*")]} == {0}


def test_with_no_network_and_no_encoder_it_says_what_to_do(carerelay, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    result = carerelay("route", cache=tmp_path / "cache")
    assert result.returncode == 1 and "set CARERELAY_ENCODER to its folder" in result.stderr
    assert "Traceback" not in result.stderr
