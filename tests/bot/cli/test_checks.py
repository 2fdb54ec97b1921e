import asyncio
from datetime import timedelta

import aiohttp
from dotenv import dotenv_values

from bot.sandbox import Sandbox
from engines.records import Member


async def get(c, path, **headers):
    async with aiohttp.ClientSession() as session, session.get(c.service.url + path, headers=headers) as response:
        return response.status, await response.text()


async def test_healthz_fails_when_polling_stalls(c):
    c.sandbox.fail("getUpdates", status=502, times=None)
    c.patient.say("/help")
    await c.sandbox.until(lambda: any(call.status == 502 for call in c.sandbox.calls))
    assert await get(c, "/healthz") == (200, "ok")
    c.time_passed += timedelta(minutes=5)
    status, text = await get(c, "/healthz")
    assert status == 503 and "polling" in text


async def test_healthz_fails_when_the_outbox_stalls_and_recovers_with_it(c):
    c.sandbox.fail(status=500, times=2)
    await c.say(c.patient, "/help")
    c.time_passed += timedelta(minutes=5)
    await c.say(c.patient, "Nice weather today", c.group)
    assert await get(c, "/healthz") == (503, "stalled: outbox")
    await c.wait(seconds=10)
    assert await get(c, "/healthz") == (200, "ok")


async def test_metrics_are_behind_a_key_and_hold_only_counts(c):
    await c.restart({"metrics_key": "made-up"})
    await c.ask()
    assert (await get(c, "/metrics"))[0] == (await get(c, "/metrics", Authorization="Bearer guess"))[0] == 401
    _, text = await get(c, "/metrics", Authorization="Bearer made-up")
    assert "carerelay_waiting_questions 1.0" in text and str(c.patient.id) not in text and "rash" not in text


def test_init_asks_again_after_a_bad_token_and_keeps_other_settings(carerelay, tmp_path):
    (tmp_path / ".env").write_text("CARERELAY_PORT=9000\n")
    result = carerelay("init", lines="my bot\n12:made-up\n@heron\n42\n")
    assert dotenv_values(".env") == {"CARERELAY_PORT": "9000", "CARERELAY_TOKEN": "12:made-up", "CARERELAY_OWNER": "42"}
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0 and "made-up" not in result.stdout


async def test_doctor_says_what_is_wrong_and_how_to_fix_it(carerelay, tmp_path):
    async with Sandbox(privacy_mode=True) as sandbox:
        own = {"api_url": sandbox.url, "owner": 1}
        well = await asyncio.to_thread(carerelay, "doctor", token=sandbox.token, **own)
        ill = await asyncio.to_thread(
            carerelay, "doctor", token="9:wrong", queue_url=f"unix://{tmp_path}/absent", **own
        )
    assert well.returncode == 0 and "/setprivacy" in well.stdout
    assert all(f"ok   {subject}:" in well.stdout for subject in ("token", "encoder", "disk", "queue"))
    assert ill.returncode == 1 and "9:wrong" not in ill.stdout + ill.stderr
    assert all(f"FIX  {subject}:" in ill.stdout for subject in ("token", "worker key", "queue"))


async def test_invitations_lists_a_link_for_each_helper_with_no_account(c, carerelay):
    c.doctor()
    c.store.members.save(Member(id="007", role="doctor", name="=Dr Newt"))
    heading, row = carerelay("invitations").stdout.splitlines()
    assert heading == "id,name,link" and row.startswith("007,'=Dr Newt,https://t.me/carerelay_bot?start=join_")


async def test_a_damaged_queue_file_does_not_stop_the_bot(unopened):
    (unopened.store.folder / "queue.db").write_bytes(b"rot" * 1000)
    await unopened.open()
    assert await unopened.ask()


def test_faults_of_the_machine_are_one_line(carerelay, tmp_path):
    (file := tmp_path / "a-file").touch()
    for result in (carerelay("worker", data=file), carerelay("worker", queue_url="redis://:pass/word@127.0.0.1")):
        assert (result.returncode, len(result.stderr.splitlines())) == (1, 1) and "'pass'" not in result.stderr
