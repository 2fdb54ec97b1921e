"""A question always has a way back to a doctor. All texts are model-written."""

import pytest

from bot.core.pickers import short_key
from tests.bot.community import SKIN, having, newest, pinged


def holds(doctor):
    return any(message.button("Pass") for message in having(doctor, SKIN))


async def move(c, person, message, department):
    await c.forge(person, message, f"route:1:{short_key(department)}")


@pytest.mark.parametrize("absence", ["pause", "block"])
async def test_a_doctor_who_comes_back_is_asked_again_every_time(c, absence):
    doctor = c.doctor()
    card = await c.ask()
    for _ in range(4):
        doctor.say("/pause") if absence == "pause" else doctor.block()
        await c.settle()
        assert "No doctor is free" in card.text
        await c.say(doctor, "/resume")
        assert holds(doctor) and "Doctors asked: 1." in card.text
    await c.answer(doctor, about=SKIN)
    assert "A doctor has answered" in card.text


async def test_a_doctor_whose_ping_bounced_is_asked_once_they_are_heard_from(c):
    doctor = c.doctor()
    await c.settle()
    c.sandbox.fail("sendMessage", chat_id=doctor.id, status=403)
    card = await c.ask()
    assert not pinged([doctor]) and "No doctor is free" in card.text
    await c.say(doctor, "/start")
    assert holds(doctor) and "Doctors asked: 1." in card.text


async def test_a_moderator_can_reassign_to_a_doctor_who_let_it_go(c):
    doctor = c.doctor()
    await c.ask()
    await c.press(doctor, newest(doctor, SKIN), "Pass")
    await c.press(c.moderator, newest(c.moderator, SKIN), "Reassign")
    await c.press(c.moderator, newest(c.moderator, "Who else"), "Dr Owl")
    assert holds(doctor) and having(doctor, "a moderator chose you")


async def test_a_question_moved_there_and_back_returns_to_its_doctor(c):
    skin, tooth = c.doctor(), c.doctor("Dr Tooth", "dental")
    card = await c.ask()
    for _ in range(3):
        await move(c, c.patient, card, "dental")
        assert holds(tooth)
        await move(c, c.patient, card, "dermatology")
        assert holds(skin)
    assert len(having(skin, "Question #1")) <= 2


async def test_a_doctor_who_moved_it_away_can_be_given_it_again(c):
    skin = c.doctor()
    await c.ask()
    await move(c, skin, newest(skin, SKIN), "dental")
    summary = newest(c.moderator, SKIN)
    await move(c, c.moderator, summary, "dermatology")
    await c.press(c.moderator, summary, "Reassign")
    await c.press(c.moderator, newest(c.moderator, "Who else"), "Dr Owl")
    assert holds(skin)


async def test_moving_it_leaves_it_with_the_doctor_whom_a_moderator_chose(c):
    chosen = c.doctor("Dr Tooth", "dental")
    await c.ask()
    summary = newest(c.moderator, SKIN)
    await c.press(c.moderator, summary, "Reassign")
    await c.press(c.moderator, newest(c.moderator, "Who else"), "Dr Tooth")
    await move(c, c.moderator, summary, "cardiology")
    assert holds(chosen) and having(chosen, "a moderator chose you")
