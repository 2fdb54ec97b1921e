import json
import time

import aiohttp
import pytest

from bot.app import listen
from bot.questions import waves
from bot.sandbox import Sandbox
from bot.telegram.polling_and_webhook import SECRET_HEADER
from bot.telegram.rate_limits import Limits
from tests.bot.community import EMERGENCY, SKIN, Community, having, newest, pinged


async def test_a_passing_failure_is_retried_until_it_passes(c):
    doctor = c.doctor()
    await c.settle()
    c.sandbox.fail(chat_id=doctor.id, status=502, times=2)
    await c.ask()
    assert not pinged([doctor])
    await c.wait(seconds=5)
    await c.wait(seconds=5)
    assert len(having(doctor, SKIN)) == 1


async def test_retry_after_is_honoured_and_holds_up_no_other_chat(c):
    held, free = c.doctors(2)
    await c.settle()
    c.sandbox.fail(chat_id=held.id, retry_after=1)
    started = time.monotonic()
    await c.ask()
    assert pinged([held, free]) == [free]
    await c.wait(seconds=2)
    assert pinged([held]) and time.monotonic() - started >= 1


async def test_a_send_that_arrives_but_stalls_is_repeated_a_bounded_number_of_times(c, monkeypatch):
    monkeypatch.setattr("bot.telegram.send_errors.LONGEST_HOLD_AFTER_A_TIMEOUT", 0)
    await c.restart(read_timeout=0.5)
    c.sandbox.delay(5, chat_id=c.patient.id, times=None)
    await c.say(c.patient, "/help")
    for _ in range(6):
        await c.wait(hours=1)
    assert len(having(c.patient, "/ask")) == 4


async def test_what_was_waiting_to_be_sent_survives_a_restart(c):
    doctor = c.doctor()
    await c.settle()
    c.sandbox.fail(chat_id=doctor.id, status=500)
    await c.ask()
    await c.restart()
    await c.wait(seconds=5)
    assert len(having(doctor, SKIN)) == 1


async def test_a_repeated_update_is_handled_once(c):
    message = (await c.say(c.patient, "/help")).as_json()
    with c.store.transaction():
        (handled,) = c.store.inbox._where("true", order="id DESC LIMIT 1")
        c.store.inbox.receive({"update_id": handled.update_id, "message": message}, c.now(), True)
    await c.say(c.moderator, "/help")
    assert len(having(c.patient, "/ask")) == 1


async def test_a_handler_that_fails_writes_nothing_says_so_and_blocks_nothing(c, monkeypatch, caplog):
    doctor = c.doctor()
    with monkeypatch.context() as patch:
        patch.setattr(waves, "restart", lambda *_: 1 / 0)
        await c.say(c.patient, SKIN)
    assert c.store.history.count() == 0 and "could not be handled" in caplog.text
    assert having(c.patient, "send it again") and having(c.moderator, "could not process")
    await c.say(c.patient, SKIN)
    assert pinged([doctor])


async def test_an_unparsable_update_between_good_ones_costs_neither(c, caplog):
    c.patient.say("/help")
    c.sandbox.push({"message": {"message_id": "x", "chat": 5}})
    await c.say(c.moderator, "/help")
    assert having(c.patient, "/ask") and having(c.moderator, "/ask")
    assert "could not be handled" in caplog.text


async def test_every_sample_update_passes_without_a_crash_or_a_stall(c, shared):
    samples = [json.loads(path.read_text()) for path in sorted((shared / "telegram/updates").glob("*.json"))]
    assert len(samples) > 100
    for sample in samples:
        c.sandbox.push(sample)
    await c.say(c.patient, "/help")
    assert having(c.patient, "/ask")


async def test_an_emergency_in_reply_to_something_that_ptb_cannot_parse_is_heard(c):
    poll = {"message_id": 1, "date": 1, "chat": c.group.as_json(), "poll": {"id": "1"}}
    await c.say(c.patient, EMERGENCY, c.group, reply_to_message=poll)
    assert having(c.group, "could be an emergency")


async def test_five_hundred_queued_messages_and_a_slow_server_drop_none(c):
    crowd = [c.sandbox.person(f"Vole {number}") for number in range(100)]
    for person in crowd:
        person.admit(person.id)
    c.sandbox.delay(0.1, times=None)
    await c.service.runner.write(
        lambda ctx: [ctx.messenger.send(one.id, f"Ping {n}") for n in range(5) for one in crowd]
    )
    await c.settle(timeout=120)
    assert all([message.text for message in one.received] == [f"Ping {n}" for n in range(5)] for one in crowd)


async def test_a_full_disk_stops_intake_with_a_clear_error_and_work_resumes_with_room(c, caplog):
    doctor = c.doctor()
    await c.settle()
    database = await c.service.runner.read(lambda ctx: ctx.store.database)
    await c.service.runner.read(lambda _: database.execute("VACUUM"))
    await c.service.runner.read(lambda _: database.execute("PRAGMA max_page_count = 1").fetchall())
    c.patient.say(SKIN + " It itches." * 360)
    await c.sandbox.until(lambda: "disk is full" in caplog.text)
    assert c.sandbox.pending_updates == 1

    # The bot's thread is free between tries.
    await c.service.runner.read(lambda _: database.execute("PRAGMA max_page_count = 1000000").fetchall())
    await c.settle()
    assert pinged([doctor])


async def test_a_group_upgrade_with_a_send_queued_loses_nothing(c):
    doctor, c.group = c.doctor(), c.sandbox.group("Small", supergroup=False)
    await c.say(c.moderator, "/setup", c.group)
    await c.ask()
    c.sandbox.fail(chat_id=c.group.id, status=500)
    await c.answer(doctor, "Avoid soap.")
    c.group.upgrade()
    await c.wait(seconds=5)
    assert newest(c.group, "Avoid soap.").chat_id == c.group.id
    assert (await c.ask("A second rash question")).chat_id == c.group.id


async def test_pacing_draws_no_429_and_an_emergency_jumps_the_queue(store, resources):
    async with Sandbox(flood_limits=True) as sandbox:
        c = Community(sandbox, store, resources)
        await c.start(limits=Limits())
        try:
            crowd = [sandbox.person(f"Vole {number}") for number in range(40)]
            for person in [*crowd, *[c.patient] * 7]:
                person.say("/help")
            c.patient.say(f"/ask {EMERGENCY}")
            await c.settle()
        finally:
            await c.stop()
    texts = [message.text for message in c.patient.received]
    assert "could be an emergency" in "".join(texts[:4]) and len(having(c.patient, "/ask")) == 7
    assert all(person.received for person in crowd)
    assert 429 not in {call.status for call in sandbox.calls}


@pytest.mark.parametrize("secret", [None, "wrong", "é"])
async def test_the_webhook_takes_updates_only_with_its_secret(unopened, secret):
    c = unopened
    with listen("127.0.0.1", 0, "") as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/telegram"
    await c.start({"port": port, "webhook_url": url})
    incoming = await c.say(c.patient, "/help")
    async with aiohttp.ClientSession() as session:
        forged = {"update_id": 99, "message": incoming.as_json()}
        response = await session.post(url, json=forged, headers={SECRET_HEADER: secret} if secret else {})
        assert response.status == 403
    await c.settle()
    assert len(having(c.patient, "/ask")) == 1
    assert "getUpdates" not in {call.method for call in c.sandbox.calls}
