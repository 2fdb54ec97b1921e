"""A question that is not about health goes to the moderators."""

import pytest

from tests.bot.community import having, newest

MEETUP = "When is the next Zoom meetup and how do I donate?"


@pytest.mark.parametrize("text", [MEETUP, "怎么捐款？", "¿Cómo puedo donar?", "Когда следующая встреча?"])
async def test_it_goes_to_the_moderators_and_to_no_doctor(c, text):
    doctor = c.doctor("Dr Owl", "general")
    await c.say(c.patient, text)
    await c.wait(minutes=40)
    assert "with the moderators" in newest(c.patient, "Question #1").text
    assert having(c.moderator, text) and not having(doctor, text)


@pytest.mark.parametrize("taps_reply", [True, False])
async def test_a_moderators_reply_settles_it(c, taps_reply):
    await c.say(c.patient, MEETUP)
    await c.say(c.moderator, "On Friday at 6", reply_to=newest(c.moderator, MEETUP) if taps_reply else None)
    if not taps_reply:
        assert not having(c.patient, "On Friday")
        await c.press(c.moderator, newest(c.moderator, "Where does this belong?"), "To the asker")
    assert "On Friday at 6" in newest(c.patient, "From a moderator").text
    assert "A moderator has replied" in newest(c.patient, "Question #1").text


@pytest.mark.parametrize("who", ["patient", "moderator"])
async def test_one_tap_sends_it_to_doctors_after_all(c, who):
    doctor, person = c.doctor("Dr Owl", "general"), getattr(c, who)
    await c.say(c.patient, MEETUP)
    await c.press(person, newest(person, "Question #1"), "Send it to doctors")
    assert having(doctor, MEETUP) and "Doctors asked: 1" in newest(c.patient, "Question #1").text


async def test_it_does_not_join_a_health_question_that_was_just_asked(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.say(c.patient, MEETUP)
    assert having(c.moderator, MEETUP) and not having(doctor, MEETUP)


@pytest.mark.parametrize("minutes", [0.5, 5])
async def test_a_reply_to_a_doctor_does_not_go_to_the_moderator_who_wrote_earlier(c, minutes):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.pause_typing()
    await c.say(c.patient, MEETUP)
    await c.say(c.moderator, "On Friday at 6", reply_to=newest(c.moderator, MEETUP))
    await c.wait(minutes=minutes)
    await c.answer(doctor, "How long have you had it?")
    await c.say(c.patient, "About 3 weeks")
    assert having(doctor, "About 3 weeks") and not having(c.moderator, "About 3 weeks")


async def test_a_moderators_own_words_hours_later_do_not_go_to_the_asker_unasked(c):
    await c.say(c.patient, MEETUP)
    await c.wait(hours=5)
    await c.say(c.moderator, "I was diagnosed with lupus last year and I take hydroxychloroquine")
    assert having(c.moderator, "Where does this belong?") and not having(c.patient, "lupus")
