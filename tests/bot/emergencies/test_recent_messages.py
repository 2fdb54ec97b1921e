"""Messages that are urgent only together."""

import pytest

from engines.screening.screener import Screener
from tests.bot.community import SKIN, having, newest

FIRST, SECOND = "My wife had her chemo last Thursday", "she has a temperature of 38.3"


def alerted(c):
    return [alert.text for alert in c.store.alerts.all_untaken()]


@pytest.mark.parametrize("private", [False, True])
async def test_they_raise_one_alarm_which_quotes_them_all(c, private):
    chat = c.patient if private else c.group
    await c.say(c.patient, FIRST, chat)
    await c.wait(minutes=5)
    assert not alerted(c)
    await c.say(c.patient, SECOND, chat)
    await c.say(c.patient, "ok I will ring them", chat)
    assert alerted(c) == [f"{FIRST}\n{SECOND}"] and len(having(chat, "could be an emergency")) == 1


@pytest.mark.parametrize("private", [False, True])
async def test_the_doctors_get_them_all_in_one_question(c, private):
    doctor, chat = c.doctor(), c.patient if private else c.group
    await c.say(c.patient, FIRST, chat)
    await c.wait(minutes=5)
    await c.say(c.patient, SECOND, chat)
    if not private:
        await c.press(c.patient, newest(c.group, "could be an emergency"), "Also ask the doctors")
    assert having(doctor, FIRST) and having(doctor, SECOND)
    assert c.store.threads[1].urgent and not c.store.threads.get(2)


async def test_a_question_in_parts_is_read_whole_even_across_a_restart(c):
    await c.say(c.patient, FIRST)
    await c.restart()
    await c.say(c.patient, SECOND)
    assert c.store.threads[1].urgent


async def test_they_add_up_when_a_flood_has_put_them_off(c, monkeypatch):
    monkeypatch.setattr(Screener, "is_suspect", lambda screener, text: False)
    await c.stop()
    for text in (FIRST, SECOND, *["See you at the picnic"] * 40):
        c.patient.say(text, c.group)
    await c.start()
    await c.settle()
    assert alerted(c) == [f"{FIRST}\n{SECOND}"]


async def test_an_older_message_on_another_subject_does_not_mask_them(c):
    for text in (SKIN, FIRST, SECOND):
        await c.say(c.patient, text, c.group)
    assert alerted(c) == [f"{FIRST}\n{SECOND}"]


async def test_photos_without_words_do_not_push_them_out(c):
    await c.say(c.patient, FIRST)
    await c.pause_typing()
    for _ in range(4):
        await c.say(c.patient, None, photo=[{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}])
    await c.say(c.patient, SECOND)
    assert alerted(c) == [f"{FIRST}\n{SECOND}"]


async def test_other_people_and_other_chats_do_not_count(c):
    await c.say(c.sandbox.person("Vole"), FIRST, c.group)
    await c.say(c.patient, FIRST)
    await c.say(c.patient, SECOND, c.group)
    assert not alerted(c)


async def test_they_are_held_for_ten_minutes(c):
    await c.say(c.patient, FIRST, c.group)
    await c.wait(minutes=10)
    await c.say(c.patient, SECOND, c.group)
    assert not alerted(c)


async def test_a_backlog_does_not_join_what_was_written_hours_apart(c):
    await c.stop()
    c.patient.say(FIRST, c.group)
    c.sandbox.world.updates.pending[-1]["message"]["date"] -= 3 * 3600
    c.patient.say(SECOND, c.group)
    await c.start()
    await c.settle()
    assert not alerted(c)


async def test_forget_clears_them(c):
    await c.say(c.patient, FIRST, c.group)
    await c.say(c.patient, "/forget")
    await c.press(c.patient, newest(c.patient, "This erases"), "Erase everything")
    await c.say(c.patient, SECOND, c.group)
    assert not alerted(c)
