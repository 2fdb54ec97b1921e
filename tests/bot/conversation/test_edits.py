"""An edit that changes nothing is no news, and one that changes something is followed."""

import pytest

from tests.bot.community import EMERGENCY, SKIN, having, newest


def everything(*chats):
    return [[message.text for message in chat.received] for chat in chats]


@pytest.mark.parametrize("in_group", [True, False])
async def test_an_idle_edit_does_not_raise_a_taken_alert_again(c, in_group):
    message = await c.say(c.patient, EMERGENCY, c.group if in_group else None)
    await c.press(c.moderator, next(one for one in c.moderator.received if one.button("Take this")), "Take this")
    before = everything(c.moderator, c.patient, c.group)
    c.patient.edit_nothing(message)
    await c.wait(minutes=6)
    assert everything(c.moderator, c.patient, c.group) == before


@pytest.mark.parametrize("in_group", [True, False])
async def test_an_idle_edit_does_not_store_a_forgotten_persons_words_again(c, in_group):
    message = await c.say(c.patient, EMERGENCY, c.group if in_group else None)
    await c.say(c.patient, "/forget")
    await c.press(c.patient, c.patient.received[-1], "Erase everything")
    await c.wait(minutes=1)
    c.patient.edit_nothing(message)
    await c.settle()
    assert not having(c.moderator, "chest pain") and "crushing" not in "".join(c.store.database.iterdump())


async def test_a_full_stop_does_not_reopen_a_solved_emergency(c):
    doctor = c.doctor("Dr Owl", "cardiology")
    message = await c.say(c.patient, EMERGENCY)
    await c.answer(doctor, "Give him 300 mg of aspirin to chew while you wait for the ambulance.")
    await c.press(c.patient, newest(c.patient, "Answer to #1"), "Accept")
    counts = [len(chat.received) for chat in (doctor, c.moderator, c.patient)]
    c.patient.edit(message, EMERGENCY + ".")
    await c.settle()
    assert "Solved" in newest(c.patient, "Question #1").text
    assert [len(chat.received) for chat in (doctor, c.moderator, c.patient)] == counts


async def test_an_edit_of_a_question_keeps_what_came_before_and_after_it(c):
    doctor = c.doctor()
    await c.say(c.patient, "Happy birthday Badger!")
    message = await c.say(c.patient, SKIN)
    await c.say(c.patient, "Mostly when I wear wool")
    c.patient.edit(message, SKIN.replace("elbows", "knees"))
    await c.settle()
    ping = newest(doctor, "Question #1").text
    assert "knees" in ping and "wool" in ping and "birthday" in ping and "elbows" not in ping


async def test_an_edit_into_an_emergency_raises_the_alarm(c):
    message = await c.say(c.patient, SKIN)
    c.patient.edit(message, EMERGENCY)
    await c.settle()
    assert having(c.patient, "could be an emergency") and having(c.moderator, EMERGENCY)
