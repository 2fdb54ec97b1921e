"""Advice arrives while a hold-up still stands, and only once. `benchmarks/advice.py` times the same loads."""

import asyncio
import threading
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import timedelta

import httpx
import pytest

from benchmarks.advice import DETAIL, LIGATURES, advice_for, write_lock_held
from benchmarks.faulty_proxy import refusing
from bot.telegram import intake
from bot.telegram.rate_limits import Limits, Rate, RateLimiter
from storage.tables.outbox import Priority
from tests.bot.community import EMERGENCY, SKIN, having, newest

UNLIMITED = Rate(1000, 0.001)
# Nothing that is spent comes back during a test.
GROUP_LIMIT_ONLY = Limits(UNLIMITED, Rate(20, 3600), UNLIMITED)


@contextmanager
def stuck_at(monkeypatch, words):
    """Keeps the bot's thread at the message with these words, as if reading it took for ever."""
    handle, released = intake.handle, threading.Event()

    def handle_slowly(ctx, event):
        if words in getattr(event, "text", ""):
            released.wait(60)
        return handle(ctx, event)

    monkeypatch.setattr(intake, "handle", handle_slowly)
    try:
        yield
    finally:
        released.set()


class Proxy:
    def __init__(self):
        self.is_down, self.refused = False, 0

    def refuses(self):
        self.refused += self.is_down
        return self.is_down


@pytest.fixture
def proxy(monkeypatch):
    proxy = Proxy()
    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", refusing(proxy.refuses))
    return proxy


async def advised(c, chat, emergency):
    return await c.sandbox.until(lambda: advice_for(chat, emergency), 20)


async def assert_advised_once_and_alerted(c, chat, emergency):
    await c.settle()
    assert len(advice_for(chat, emergency)) == 1 and having(c.moderator, "Possible emergency")


async def test_photos_in_an_urgent_thread_leave_a_group_room_for_three_more_emergencies(c, monkeypatch):
    doctor = c.doctor("Dr Owl", "cardiology")
    await c.restart(limits=GROUP_LIMIT_ONLY)
    await c.ask(EMERGENCY)
    before = len(c.group.received)
    for _ in range(10):
        await c.say(c.sandbox.person("Member"), "/ask", c.group)
    for name in "abc":
        photo = [{"file_id": name, "file_unique_id": name}]
        doctor.say(None, reply_to=newest(doctor, "Question #1"), photo=photo, caption="Sit him up like this.")
    await c.sandbox.until(lambda: len(c.group.received) >= before + 13)
    emergencies = []
    for number in range(3):
        # Advice that goes early gets its button by an edit, which must not take the next one's place.
        with stuck_at(monkeypatch, f"Bed {number}"):
            emergencies.append(c.sandbox.person("Vole").say(f"{EMERGENCY}. Bed {number}", c.group))
            await advised(c, c.group, emergencies[-1])
        await c.sandbox.until(lambda number=number: having(c.moderator, f"Bed {number}"))
    assert sum("photo" in message.extra_fields for message in c.group.received) < 3
    assert [len(advice_for(c.group, emergency)) for emergency in emergencies] == [1, 1, 1]


@pytest.mark.parametrize("is_held_up", [False, True])
async def test_one_persons_many_alarms_leave_a_group_room_for_the_next_persons_advice(c, is_held_up):
    await c.restart(limits=GROUP_LIMIT_ONLY)
    repeater = c.sandbox.person("Vole")
    async with write_lock_held(c.store) if is_held_up else nullcontext():
        repeats = [repeater.say(f"{EMERGENCY}. Bed {number}", c.group) for number in range(25)]
        await c.sandbox.until(lambda: any(advice_for(c.group, one) for one in repeats))
        await asyncio.sleep(is_held_up)
    await c.sandbox.until(lambda: having(c.moderator, "Bed 24"))
    await advised(c, c.group, c.patient.say(EMERGENCY, c.group))
    assert advice_for(c.group, repeats[0]) and c.store.outbox.count_waiting() < 15


async def with_a_repeat_waiting(c, person, **options):
    """Leaves the group room for new advice, and none for repeats."""
    await c.restart(limits=replace(GROUP_LIMIT_ONLY, kept_from=(0, 0, 0, 0, 0, 19)))
    first = person.say(f"{EMERGENCY}. Bed 1", c.group, **options)
    await advised(c, c.group, first)
    await c.sandbox.until(lambda: having(c.moderator, "Bed 1"))
    repeat = person.say(f"{EMERGENCY}. Bed 2", c.group, **options)
    await c.sandbox.until(lambda: having(c.moderator, "Bed 2"))
    return repeat


@pytest.mark.parametrize(
    "text", ["I want to end my life, I have the pills ready", "Mi madre está inconsciente y no respira"]
)
async def test_other_advice_is_no_repeat(c, text):
    repeat = await with_a_repeat_waiting(c, c.patient)
    other = c.patient.say(text, c.group)
    await c.sandbox.until(lambda: any(one.reply_to is other for one in c.group.received))
    assert not advice_for(c.group, repeat)


async def test_advice_is_no_repeat_a_minute_later_even_if_one_still_waits(c):
    await with_a_repeat_waiting(c, c.patient)
    c.time_passed += timedelta(minutes=2)
    await advised(c, c.group, c.patient.say(EMERGENCY, c.group))


async def test_advice_to_an_anonymous_sender_is_never_a_repeat(c):
    await advised(c, c.group, await with_a_repeat_waiting(c, c.patient, sender_chat=c.group.as_json()))


async def test_advice_in_another_topic_is_no_repeat(c):
    c.group = c.sandbox.group("Forum", forum=True)
    await c.say(c.moderator, "/setup", c.group)
    await with_a_repeat_waiting(c, c.patient, topic=c.group.topic("Heart"))
    await advised(c, c.group, c.patient.say(EMERGENCY, c.group, topic=c.group.topic("Lungs")))


async def test_a_false_alarm_drops_a_repeat_that_nobody_has_seen(c):
    await with_a_repeat_waiting(c, c.patient)
    await c.press(c.moderator, newest(c.moderator, "Bed 2"), "False alarm")
    assert len(having(c.group, "taken back this notice")) == 1


async def test_a_repeat_in_a_group_gets_the_advice_again_where_there_is_room(c):
    emergencies = [await c.say(c.patient, f"{EMERGENCY}. Bed {number}", c.group) for number in range(3)]
    assert [len(advice_for(c.group, emergency)) for emergency in emergencies] == [1, 1, 1]


@pytest.mark.parametrize("is_their_own", [True, False])
@pytest.mark.parametrize("texts", [[SKIN, *(DETAIL.format(day=day) for day in range(29))], [LIGATURES]], ids=len)
async def test_advice_overtakes_messages_that_are_slow_to_read(c, monkeypatch, texts, is_their_own):
    person = c.patient if is_their_own else c.sandbox.person("Vole")
    with stuck_at(monkeypatch, texts[0]):
        for text in texts:
            c.patient.say(text)
        emergency = person.say(EMERGENCY)
        await advised(c, person, emergency)
        assert not having(c.moderator, "Possible emergency")
    await assert_advised_once_and_alerted(c, person, emergency)


async def test_advice_for_group_talk_overtakes_a_crowd_of_askers(c, monkeypatch):
    with stuck_at(monkeypatch, SKIN):
        for _ in range(40):
            c.sandbox.person("Asker").say(f"/ask {SKIN}", c.group)
        emergency = c.patient.say(EMERGENCY, c.group)
        await advised(c, c.group, emergency)
    await assert_advised_once_and_alerted(c, c.group, emergency)


@pytest.mark.parametrize("in_private", [True, False])
async def test_advice_arrives_while_another_process_holds_the_write_lock(c, in_private):
    chat = c.patient if in_private else c.group
    async with write_lock_held(c.store):
        c.moderator.say("/help")
        await c.sandbox.until(lambda: c.sandbox.calls[-1].parameters.get("timeout") == 0)
        emergency = c.patient.say(EMERGENCY, chat)
        await advised(c, chat, emergency)
        assert not having(c.moderator, "Possible emergency")
    await assert_advised_once_and_alerted(c, chat, emergency)
    assert in_private or advice_for(chat, emergency)[0].buttons == ["Also ask the doctors"]


async def test_advice_that_telegram_puts_off_is_tried_again_during_the_hold_up(c):
    c.sandbox.fail(chat_id=c.patient.id, retry_after=1)
    async with write_lock_held(c.store):
        emergency = c.patient.say(EMERGENCY)
        await advised(c, c.patient, emergency)
    await assert_advised_once_and_alerted(c, c.patient, emergency)


async def test_tries_that_a_proxy_refuses_spend_none_of_a_groups_limit_and_wait_for_no_deadline(c, proxy):
    await c.restart(limits=Limits(UNLIMITED, Rate(3, 3600), UNLIMITED, kept_from=(0,) * 5))
    await c.say(c.moderator, "/help")
    proxy.is_down = True
    emergency = c.patient.say(EMERGENCY, c.group)
    await c.sandbox.until(lambda: proxy.refused > 14)
    proxy.is_down = False
    # The bot's clock stands still, so whatever waits for it never goes.
    await advised(c, c.group, emergency)
    await c.wait(minutes=1)
    await assert_advised_once_and_alerted(c, c.group, emergency)


async def test_advice_does_not_wait_for_another_messages_backoff(c, monkeypatch):
    monkeypatch.setattr("bot.telegram.sender.record_failure", lambda *_: 3600)
    c.sandbox.fail(chat_id=c.patient.id, status=502)
    c.patient.say("/help")
    await c.sandbox.until(lambda: any(call.status == 502 for call in c.sandbox.calls))
    await advised(c, c.patient, c.patient.say(EMERGENCY))
    assert not having(c.patient, "Question #")


def test_a_short_hold_does_not_end_a_longer_one():
    limiter = RateLimiter(Limits())
    limiter.hold(1, until=30)
    limiter.hold(1, until=1)
    assert limiter.wait(1, Priority.ADVICE, now=10) == 20
