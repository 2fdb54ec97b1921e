"""Words that ask nothing ping nobody, and words that come with a thank-you are not lost."""

import pytest

from tests.bot.community import SKIN, having, newest


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("ok", "I have not passed that on"),
        ("Thanks, that really helped!", "You are welcome"),
        ("Здравствуйте", "Hello."),
        ("Muchas gracias", "You are welcome"),
        ("你好", "Hello."),
        ("Any news? still waiting", "I have not passed that on"),
    ],
)
async def test_it_gets_a_courteous_reply_and_pings_nobody_now_or_later(c, text, reply):
    doctor = c.doctor("Dr Owl", "general")
    await c.say(c.patient, text)
    assert reply in c.patient.received[-1].text
    await c.wait(minutes=11)
    assert not having(doctor, "Question #") and not having(c.patient, "Question #")


@pytest.mark.parametrize("text", ["ok", "Thanks, that really helped!", "Muchas gracias"])
async def test_after_an_answer_it_troubles_no_doctor(c, text):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor)
    before = len(doctor.received)
    await c.say(c.patient, text)
    await c.wait(minutes=11)
    assert len(doctor.received) == before and not having(c.patient, "#2")


async def test_one_tap_sends_it_to_doctors_after_all(c):
    doctor = c.doctor("Dr Owl", "general")
    await c.say(c.patient, "Happy birthday Badger!")
    note = c.patient.received[-1]
    c.patient.press(note, "Send it to doctors")
    await c.press(c.patient, note, "Send it to doctors")
    assert len(having(doctor, "Happy birthday")) == len(having(c.patient, "Question #")) == 1


@pytest.mark.parametrize(
    "text", ["Any news? still waiting", "有消息吗", "Есть новости?", "¿Alguna novedad?", "anyone?"]
)
async def test_asking_for_news_gets_the_state_of_the_question(c, text):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.pause_typing()
    await c.say(c.patient, text)
    state = c.patient.received[-1]
    assert "Question #1" in state.text and "Doctors asked: 1" in state.text
    assert not having(doctor, text)
    await c.press(c.patient, state, "Add to #1")
    assert text in newest(doctor, "More from").text


async def test_news_that_comes_with_thanks_reaches_the_doctor(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor)
    await c.say(c.patient, "Thanks. I have been using that one for a month already")
    assert "a month already" in newest(doctor, "More from").text


async def test_thanks_with_more_words_says_that_they_were_not_passed_on(c):
    await c.say(c.patient, "Thanks, that really helped!")
    assert "I have not passed your message on" in c.patient.received[-1].text


async def test_a_greeting_is_no_part_of_the_question_that_follows(c):
    doctor = c.doctor()
    await c.say(c.patient, "Hello doctor")
    await c.say(c.patient, SKIN)
    assert "Hello" not in newest(doctor, SKIN).text
