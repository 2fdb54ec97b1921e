"""A moderator and a person in an emergency write to each other, with no Reply needed."""

import pytest

from engines.records import Member
from tests.bot.community import CRISIS, EMERGENCY, having, newest

STILL_THERE = "Are you still there?"
ALONE = "No. I am alone, please phone my sister on 555 0100"
PHOTO = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]


async def taken(c, text=CRISIS, person=None, chat=None):
    await c.say(person or c.patient, text, chat)
    alert = next(one for one in having(c.moderator, text) if one.button("Take this"))
    await c.press(c.moderator, alert, "Take this")


def with_media(chat, kind):
    return [message for message in chat.received if kind in message.extra_fields]


async def test_each_ones_plain_words_reach_the_other(c):
    doctor = c.doctor("Dr Owl", "psychiatry", "general")
    await taken(c)
    await c.say(c.moderator, STILL_THERE)
    assert STILL_THERE in newest(c.patient, "From a moderator").text and not having(doctor, STILL_THERE)
    for text in [ALONE, "да", "好的", "gracias"]:
        await c.say(c.patient, text)
        assert text in newest(c.moderator, "They wrote back").text
    assert not having(c.moderator, "Question #2") and not having(doctor, "gracias")


async def test_a_place_reaches_the_moderator_and_their_photo_reaches_the_person(c):
    await taken(c)
    await c.say(c.patient, None, location={"latitude": 1.0, "longitude": 2.0})
    await c.say(c.moderator, None, photo=PHOTO)
    assert with_media(c.moderator, "location") and with_media(c.patient, "photo")


async def test_the_persons_photo_reaches_both_the_moderator_and_the_doctors(c):
    doctor = c.doctor("Dr Owl", "cardiology")
    await taken(c, EMERGENCY)
    await c.say(c.patient, None, photo=PHOTO)
    assert with_media(doctor, "photo")
    assert with_media(c.moderator, "photo")


async def test_what_they_say_of_their_state_also_reaches_the_doctors(c):
    doctor = c.doctor("Dr Owl", "cardiology")
    await taken(c, EMERGENCY)
    await c.say(c.patient, "He has gone grey and he has vomited twice")
    assert having(c.moderator, "vomited twice") and having(doctor, "vomited twice")


@pytest.mark.parametrize("taps_reply", [True, False])
async def test_a_banned_person_can_still_reply(c, taps_reply):
    await c.say(c.moderator, f"/ban {c.patient.id}")
    await taken(c)
    await c.say(c.moderator, STILL_THERE)
    await c.say(c.patient, ALONE, reply_to=newest(c.patient, STILL_THERE) if taps_reply else None)
    assert ALONE in newest(c.moderator, "They wrote back").text


async def test_it_ends_when_the_moderator_closes_it(c):
    await taken(c)
    await c.press(c.moderator, newest(c.moderator, "You have taken"), "Close the emergency")
    await c.say(c.moderator, "Happy birthday Badger!")
    assert not having(c.patient, "Happy birthday")


async def test_it_ends_when_the_person_leaves_it(c):
    await taken(c)
    await c.press(c.patient, newest(c.patient, "A moderator is here"), "Leave this conversation")
    await c.say(c.patient, "Hello doctor")
    assert not having(c.moderator, "Hello doctor")


async def test_a_moderator_who_holds_two_is_asked_which(c):
    vole = c.sandbox.person("Vole")
    await taken(c)
    await taken(c, EMERGENCY, vole)
    await c.say(c.moderator, STILL_THERE)
    assert not having(c.patient, STILL_THERE) and not having(vole, STILL_THERE)
    choice = newest(c.moderator, "Where does this belong?")
    c.moderator.press(choice, "Vole")
    await c.press(c.moderator, choice, "Vole")
    assert len(having(vole, STILL_THERE)) == 1 and not having(c.patient, STILL_THERE)


@pytest.mark.parametrize("where", ["(in the group)", "(in private)"])
async def test_a_moderator_is_asked_before_their_words_appear_in_a_group(c, where):
    await taken(c, chat=c.group)
    await c.say(c.moderator, STILL_THERE)
    assert not having(c.group, STILL_THERE)
    await c.press(c.moderator, newest(c.moderator, "Where does this belong?"), where)
    assert bool(having(c.group, STILL_THERE)) == (where == "(in the group)") != bool(having(c.patient, STILL_THERE))


async def test_a_private_reply_to_an_alarm_from_a_group_is_answered_in_private(c):
    await taken(c, chat=c.group)
    await c.say(c.patient, ALONE)
    await c.say(c.moderator, "I am phoning your sister now")
    assert having(c.patient, "phoning your sister") and not having(c.group, "sister")


async def test_a_moderator_who_is_a_doctor_with_another_question_is_asked_which(c):
    with c.store.transaction():
        c.store.members.save(
            Member(id="heron", telegram_id=c.moderator.id, verified=True, role="doctor", departments=["dermatology"])
        )
    vole = c.sandbox.person("Vole")
    await c.ask(person=vole, private=True)
    await taken(c)
    await c.say(c.moderator, "Use a plain moisturiser twice a day.")
    assert not having(c.patient, "moisturiser")
    await c.press(c.moderator, newest(c.moderator, "Where does this belong?"), "Answer #1")
    assert having(vole, "moisturiser") and not having(c.patient, "moisturiser")


async def test_a_helpers_own_emergency_reaches_a_doctor_days_after_they_answered(c):
    peer, doctor = c.peer(), c.doctor("Dr Owl", "cardiology")
    await c.ask()
    await c.answer(peer, "Oat baths helped mine a lot.")
    await c.wait(days=3)
    await c.say(peer, EMERGENCY)
    assert having(peer, "could be an emergency") and having(doctor, EMERGENCY) and having(c.moderator, EMERGENCY)
    assert not having(c.group, EMERGENCY)


async def test_an_emergency_after_an_erasure_in_a_backlog_is_kept(c):
    doctor, vole = c.doctor("Dr Owl", "cardiology"), c.sandbox.person("Vole")
    await c.say(c.patient, "/forget")
    await c.stop()
    c.patient.press(c.patient.received[-1], "Erase everything")
    for number in range(40):
        vole.say(f"See you at picnic number {number}", c.group)
    c.patient.say(EMERGENCY)
    await c.start()
    await c.settle()
    assert having(c.patient, "Your data is erased") and having(doctor, EMERGENCY)
    assert any(alert.button("Take this") for alert in having(c.moderator, EMERGENCY))


async def test_a_doctors_plain_answer_to_an_emergency_is_not_taken_for_their_own(c):
    doctor, colleague = c.doctors(2, "cardiology")
    await c.say(c.patient, EMERGENCY)
    await c.say(doctor, "Call an ambulance now, this could be a heart attack")
    await c.wait(minutes=3)
    assert having(doctor, "This has not been sent")
    assert not having(colleague, "Call an ambulance") and not having(c.moderator, "Call an ambulance")
    await c.press(doctor, newest(doctor, "Where does this belong?"), "Answer #1")
    assert "Call an ambulance" in newest(c.patient, "Answer to #1").text


async def test_if_it_is_their_own_they_have_the_advice_and_one_tap_raises_the_alarm(c):
    doctor, colleague = c.doctors(2, "cardiology")
    own = "My wife has collapsed and she is not breathing"
    await c.say(c.patient, EMERGENCY)
    await c.say(doctor, own)
    await c.press(doctor, newest(doctor, "If this is happening now"), "get help here too")
    assert having(colleague, own) and having(c.moderator, own) and not having(c.patient, own)


async def test_a_doctors_own_crisis_during_somebodys_emergency_raises_the_alarm_at_once(c):
    doctor = c.doctor("Dr Owl", "cardiology")
    await c.say(c.patient, EMERGENCY)
    await c.say(doctor, CRISIS)
    assert having(c.moderator, CRISIS) and not having(c.patient, CRISIS)
