import asyncio
import hashlib
import io
import json
import shutil
import subprocess
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import aiohttp
import psutil
import pytest
import redis

from engines.records import Member, Question
from jobs import leases
from jobs.remote.client import CHECKSUM_HEADER, LEASE_HEADER
from tests.bot.cli.command import COMMAND, environment
from tests.bot.community import having
from tests.jobs.history import add_history

pytestmark = pytest.mark.slow

KEY = "a-made-up-worker-key"
RESULT = json.dumps({"name": "blend", "kind": "blend", "seed": 0, "device": "cpu", "questions_per_second": 1})

pytestmark = pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server on PATH")


class Redis:
    def __init__(self, socket):
        self.socket, self.url = socket, f"unix://{socket}"

    async def start(self, sandbox):
        self.socket.unlink(missing_ok=True)
        self.process = subprocess.Popen(["redis-server", "--port", "0", "--unixsocket", self.socket, "--save", ""])
        await sandbox.until(self.socket.exists)

    def messages(self):
        with redis.from_url(self.url) as client:
            return client.lrange("huey.redis.carerelay", 0, -1)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
async def queue(unopened, tmp_path_factory):
    server = Redis(tmp_path_factory.mktemp("redis") / "socket")
    await server.start(unopened.sandbox)
    add_history(unopened.store, 60)
    await unopened.start({"queue_url": server.url, "worker_key": KEY}, local_worker=True)
    await unopened.say(unopened.moderator, "/start")
    leases.request(unopened.store, "router", datetime.now(UTC), by_moderator=True)
    yield server
    server.kill()


@pytest.fixture
async def worker(unopened, queue, tmp_path):
    started = []

    async def start(key=KEY):
        settings = {"queue_url": queue.url, "server_url": unopened.service.url, "worker_key": key}
        env = environment(tmp_path / f"worker-{len(started)}", **settings)
        started.append(await asyncio.create_subprocess_exec(*COMMAND, "worker", env=env, stderr=subprocess.PIPE))
        return started[-1]

    yield start
    for process in started:
        if process.returncode is None:
            process.terminate()
            await process.wait()


@pytest.fixture
async def claimed(unopened, queue):
    """A session that holds the run's lease."""
    address, key = f"{unopened.service.url}/worker/runs/1/", {"Authorization": f"Bearer {KEY}"}
    async with aiohttp.ClientSession(address, headers=key) as session:
        session.headers[LEASE_HEADER] = await (await session.post("claim")).text()
        yield session


def archive(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as zipped:
        for name, text in files.items():
            zipped.writestr(name, text)
    return content.getvalue()


async def put(session, content, checksum=None):
    headers = {CHECKSUM_HEADER: checksum or hashlib.sha256(content).hexdigest()}
    return (await session.put("model", data=content, headers=headers)).status


def is_fitting(process):
    with suppress(psutil.NoSuchProcess):
        return "fit" in process.cmdline()


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


async def test_a_worker_killed_mid_run_is_replaced_by_one_whose_model_goes_live(
    unopened, worker, monkeypatch, tmp_path
):
    c, first = unopened, await worker()
    process = psutil.Process(first.pid)
    await c.sandbox.until(lambda: any(map(is_fitting, process.children())), timeout=120)
    children = process.children()
    first.kill()
    await c.sandbox.until(lambda: all(map(has_ended, children)), timeout=120)
    with monkeypatch.context() as patch:
        patch.setattr(leases, "SILENCE_ALLOWED", timedelta(0))
        await c.sandbox.until(lambda: c.store.runs[1].state == "queued", timeout=30)

    await worker()
    await c.sandbox.until(lambda: having(c.moderator, "Choosing departments:"), timeout=600)
    run = c.store.runs[1]
    assert (run.state, run.attempts) == ("promoted", 2) and run.questions_per_second > 0, run.reason
    await c.sandbox.until(lambda: c.service.engines.models.kind("router") == "blend", timeout=30)
    assert c.service.background.supervisor.worker is None
    assert [path.name for path in (tmp_path / "worker-1").rglob("*") if path.is_file()] in ([], ["worker.lock"])


async def test_a_run_outlasts_a_restart_of_redis_and_its_message_is_json_with_ids_alone(unopened, queue):
    await unopened.sandbox.until(queue.messages, timeout=30)
    queue.kill()
    await unopened.service.background.supervise_queue()
    await queue.start(unopened.sandbox)
    (message,) = await unopened.sandbox.until(queue.messages, timeout=30)
    assert json.loads(message)["args"] == [1] and unopened.store.runs[1].state == "queued"


async def test_a_wrong_key_is_refused_in_one_line(unopened, worker):
    process = await worker("another-key")
    _, log = await asyncio.wait_for(process.communicate(), 120)
    assert process.returncode == 1 and "rejected CARERELAY_WORKER_KEY" in log.decode().splitlines()[-1]
    assert unopened.store.runs[1].state == "queued"


async def test_a_training_set_has_no_names_and_no_real_ids(unopened, claimed):
    store = unopened.store
    with store.transaction():
        store.runs.update(store.runs[1], engine="doctors")
        for name in ("owl", "wren", "newt"):
            store.members.save(
                Member(id=f"{name}@clinic", role="doctor", name="Dr Secret", telegram_id=7654320 + ord(name[0]))
            )
        for number in range(90):
            answers = [{"id": "reply-secret", "author": f"{('owl', 'wren', 'newt')[number % 3]}@clinic"}]
            store.history.save(
                Question(id=f"secret{number}", author="otter@home", text="Itch?", answers=answers), "import"
            )
    with zipfile.ZipFile(io.BytesIO(await (await claimed.get("training-set")).read())) as given:
        text = given.read("set.json").decode()
    assert "Itch?" in text and not any(word in text.lower() for word in ("secret", "@clinic", "@home", "7654"))


async def test_corrupt_uploads_are_refused_and_the_live_model_stays(unopened, claimed):
    await (await claimed.get("training-set")).read()
    sound = archive({"result.json": RESULT, "trial/router.json": "rot", "final/router.json": "rot"})
    assert await put(claimed, sound, checksum="0" * 64) == 400
    assert await put(claimed, sound[:-30]) == 400
    for name in ("../outside.json", "final/model.pkl", "/final/a.json", "ticket.json"):
        assert await put(claimed, archive({"result.json": RESULT, name: "{}"})) == 400
    assert (await claimed.put("model", data=sound, headers={LEASE_HEADER: "stale"})).status == 409

    assert await put(claimed, sound) == 202
    await unopened.sandbox.until(lambda: having(unopened.moderator, "departments: retraining failed"), timeout=300)
    assert unopened.store.models.good_ids() == []
