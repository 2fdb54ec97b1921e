"""Hide, Close and Revoke can be undone, and a second tap changes nothing. All texts are model-written."""

import pytest

from tests.bot.community import EMERGENCY, SKIN, having, newest

ANSWER = "Use a plain moisturiser twice a day."


async def summary_of(c, number=1):
    await c.say(c.moderator, f"/review {number}")
    return c.moderator.received[-1]


def data_of(message, label):
    return next(one["callback_data"] for row in message.keyboard for one in row if label in one["text"])


async def test_a_hidden_answer_stays_readable_to_moderators_and_can_be_put_back(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor, ANSWER)
    summary = await summary_of(c)
    await c.press(c.moderator, summary, "Hide 1")
    assert not having(c.patient, ANSWER)
    assert "Hidden" in summary.text and ANSWER in summary.text

    await c.press(c.moderator, summary, "Put 1 back")
    assert not having(c.patient, "Please do not rely on it")
    assert having(c.patient, "has put back") and len(having(c.patient, ANSWER)) == 1
    await c.press(c.patient, newest(c.patient, "Answer to #1"), "Accept")
    assert c.store.threads[1].state == "accepted"


async def test_what_its_author_retracted_cannot_be_put_back(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor, ANSWER)
    summary = await summary_of(c)
    putting_back = data_of(summary, "Hide 1").replace("hide", "unhide")
    await c.press(doctor, newest(doctor, "was delivered"), "Retract")
    assert "cannot be put back" in await c.forge(c.moderator, summary, putting_back)
    assert not having(c.patient, ANSWER)


async def test_a_reopened_question_goes_to_the_doctor_who_had_it(c):
    doctor = c.doctor()
    await c.ask(private=True)
    summary = await summary_of(c)
    await c.press(c.moderator, summary, "Close")
    await c.press(c.moderator, summary, "Reopen")
    assert len(having(doctor, SKIN)) == 2
    assert having(c.patient, "has opened #1 again")
    await c.answer(doctor, ANSWER)
    assert having(c.patient, ANSWER)


async def test_reopening_brings_back_the_emergency_that_was_closed_with_it(c):
    await c.ask(EMERGENCY, private=True)
    summary = await summary_of(c)
    await c.press(c.moderator, summary, "Close")
    assert not c.store.alerts.all_open()
    await c.press(c.moderator, summary, "Reopen")
    (alert,) = c.store.alerts.all_open()
    assert alert.taken_by is None and alert.remind_at


async def test_what_the_asker_closed_stays_closed(c):
    card = await c.ask(private=True)
    summary = await summary_of(c)
    reopening = data_of(summary, "Close").replace("end", "reopen")
    await c.forge(c.patient, card, reopening.replace("reopen", "close"))
    assert "Only a question that a moderator closed" in await c.forge(c.moderator, summary, reopening)


@pytest.mark.parametrize("is_moderator", [False, True])
async def test_undo_gives_back_exactly_the_roles_that_were_revoked(c, is_moderator):
    doctor = c.doctor()
    if is_moderator:
        await c.say(c.moderator, f"/moderator {doctor.id}")
    await c.say(c.moderator, f"/revoke {doctor.id}")
    await c.ask(private=True)
    assert not having(doctor, SKIN)
    await c.press(c.moderator, newest(c.moderator, "You have revoked"), "Undo")
    assert having(doctor, SKIN)
    assert c.store.people[doctor.id].moderator == is_moderator


async def test_undo_does_not_lift_a_later_ban(c):
    doctor = c.doctor()
    await c.say(c.moderator, f"/revoke {doctor.id}")
    await c.say(c.moderator, f"/ban {doctor.id}")
    assert "banned" in await c.press(c.moderator, newest(c.moderator, "You have revoked"), "Undo")
    assert not c.store.members.of_person(doctor.id).verified


async def test_a_moderator_cannot_revoke_themselves(c):
    doctor = c.doctor()
    await c.say(c.moderator, f"/moderator {doctor.id}")
    await c.say(doctor, f"/revoke {doctor.id}")
    assert having(doctor, "cannot revoke yourself")
    assert c.store.people[doctor.id].moderator


async def test_approving_a_paused_helper_promises_no_questions(c):
    doctor = c.doctor()
    await c.say(doctor, "/pause")
    await c.say(c.moderator, f"/revoke {doctor.id}")
    notice = newest(c.moderator, "You have revoked")
    assert "paused" in await c.forge(c.moderator, notice, data_of(notice, "Undo").replace("reinstate", "approve"))
    assert "paused" in doctor.received[-1].text


@pytest.mark.parametrize("label", ["Hide 1", "Message asker", "Reassign", "Re-route", "Close"])
async def test_a_second_tap_on_a_summary_changes_nothing(c, label):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor, ANSWER)
    colleague = c.doctor("Dr Wren")
    summary = await summary_of(c)
    data = data_of(summary, label)

    def everything():
        chats = [[one.text for one in person.received] for person in (c.moderator, c.patient, doctor, colleague)]
        return chats, len(c.store.moderator_actions.latest(100))

    before = everything()
    await c.forge(c.moderator, summary, data)
    once = everything()
    await c.forge(c.moderator, summary, data)
    assert before != once == everything()


async def test_a_prompt_is_sent_again_once_another_has_come_between(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.ask("My scalp is flaky and itchy. Which shampoo helps?", c.sandbox.person("Otter"), private=True)
    for number in (1, 2, 1):
        await c.press(doctor, newest(doctor, f"Question #{number}"), "Answer")
    assert "Write your answer to #1" in doctor.received[-1].text


async def test_an_ordinary_answer_sends_moderators_nothing(c):
    doctor = c.doctor()
    await c.ask(private=True)
    before = len(c.moderator.received)
    await c.answer(doctor, ANSWER)
    assert len(c.moderator.received) == before
    assert "Chance that each answer is accepted" in (await summary_of(c)).text


async def test_a_persons_card_follows_what_is_done_to_them(c):
    c.doctor()
    await c.say(c.moderator, "/people")
    await c.press(c.moderator, newest(c.moderator, "Helpers and moderators"), "Dr Owl")
    card = c.moderator.received[-1]
    await c.press(c.moderator, card, "Pause")
    assert "paused" in card.text and card.button("Resume")
