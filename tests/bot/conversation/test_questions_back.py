"""What helpers write: answers, questions back, and remarks that answer nothing."""

import pytest

from tests.bot.community import EMERGENCY, HEART, SKIN, having, newest, pinged

LANTUS = "How much Lantus is he on?"
ADVICE = "Use a plain moisturiser twice a day."


def can_accept(chat):
    return any(message.button("Accept") for message in chat.received)


@pytest.mark.parametrize("text", ["ok", "Will look at this tonight", "晚点看", "Lo miro luego", "Посмотрю вечером"])
async def test_an_ok_or_a_promise_stops_no_wave(c, text):
    doctors = c.doctors(6, "cardiology")
    await c.say(c.patient, EMERGENCY)
    first = pinged(doctors, EMERGENCY)
    await c.answer(first[0], text)
    assert having(first[0], "does not count as an answer") and not can_accept(c.patient)
    await c.wait(minutes=31)
    assert len(pinged(doctors, EMERGENCY)) > len(first)


@pytest.mark.parametrize("text", [LANTUS, "多久了？", "¿Desde cuándo?", "Сколько ему лет?"])
async def test_a_question_back_cannot_be_accepted_and_keeps_the_thread_with_its_clinician(c, text):
    doctors = c.doctors(4)
    card = await c.ask(private=True)
    first = pinged(doctors)
    await c.answer(first[0], text)
    assert text in newest(c.patient, "A question about #1").text and not can_accept(c.patient)
    assert "waiting for your reply" in card.text
    await c.wait(minutes=31)
    assert pinged(doctors) == first


async def test_the_clinician_gets_the_reply_and_is_reminded_of_it(c):
    doctors = c.doctors(2)
    await c.ask(private=True)
    await c.answer(doctors[0], LANTUS)
    await c.wait(hours=2)
    await c.say(c.patient, "12 units at night")
    assert "12 units" in newest(doctors[0], "More from").text and not having(doctors[1], "More from")
    await c.wait(minutes=31)
    assert having(doctors[0], "has replied to your question")
    await c.say(doctors[0], "Keep the dose as it is, and use a plain moisturiser.")
    assert newest(c.patient, "Keep the dose").button("Accept")


@pytest.mark.parametrize("taps_reply", [True, False])
@pytest.mark.parametrize("text", ["no", "хорошо", "Not yet, thanks"])
async def test_a_reply_that_sounds_like_small_talk_reaches_the_clinician_who_asked(c, text, taps_reply):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor, "Have you tried a cream, and how did it go?")
    await c.say(c.patient, text, reply_to=newest(c.patient, "A question about") if taps_reply else None)
    assert text in newest(doctor, "More from").text


async def test_a_second_question_back_is_answered_as_quickly_as_the_first(c):
    doctor = c.doctor()
    card = await c.ask(private=True)
    for question, reply in [("How long have you had it?", "About 3 weeks"), ("Does it weep?", "Only at night")]:
        await c.say(doctor, question)
        await c.say(c.patient, reply)
        assert having(doctor, reply) and "waiting for your reply" not in card.text


async def test_a_members_remark_is_not_an_answer(c):
    card = await c.ask()
    await c.say(c.sandbox.person("Vole"), "lol same, following this", c.group, reply_to=card)
    assert not can_accept(c.group) and not having(c.group, "Answer to #1")


@pytest.mark.parametrize("text", [ADVICE, "Crushing chest pain needs an ambulance. I would call one now", "ok"])
async def test_a_reply_to_the_queue_list_is_asked_about_and_never_becomes_a_question(c, text):
    await c.ask(private=True)
    colleagues = c.doctors(2)
    await c.wait(minutes=1)
    doctor = c.doctor("Dr Lark")
    await c.say(doctor, "/queue")
    await c.say(doctor, text, reply_to=doctor.received[-1])
    assert not having(doctor, "Question #2")
    await c.press(doctor, newest(doctor, "Where does this belong?"), "Answer #1")
    await c.wait(minutes=11)
    assert text in newest(c.patient, "verified clinician").text
    assert not any(having(colleague, "Question #2") for colleague in colleagues)


def post_as_bot(c, chat, like, text):
    """Puts a message of the bot's in a chat, of which the database knows nothing."""
    return chat.post(like.sender, type(like.content).as_delivered(text), markup=like.markup)


async def test_a_reply_to_a_ping_that_a_crash_repeated_is_an_answer(c):
    doctor = c.doctor("Dr Owl", "dermatology", "cardiology")
    await c.ask(private=True)
    await c.ask(HEART, c.sandbox.person("Vole"), private=True)
    ping = newest(doctor, SKIN)
    await c.say(doctor, ADVICE, reply_to=post_as_bot(c, doctor, ping, ping.text))
    assert ADVICE in newest(c.patient, "Answer to #1").text and not having(doctor, "Where does")


async def test_a_reply_to_a_ping_that_a_restore_forgot_goes_to_nobody_and_says_so(c):
    doctors = c.doctors(2)
    await c.ask(private=True)
    ping = newest(doctors[0], SKIN)
    await c.say(doctors[0], ADVICE, reply_to=post_as_bot(c, doctors[0], ping, ping.text.replace("#1", "#7")))
    await c.wait(minutes=11)
    assert having(doctors[0], "I no longer have that question")
    assert not having(doctors[1], ADVICE) and not having(c.patient, ADVICE)


async def test_plain_text_that_would_appear_in_a_group_is_asked_about_first(c):
    doctor = c.doctor()
    await c.ask()
    await c.say(doctor, ADVICE)
    assert not having(c.group, ADVICE)
    await c.wait(minutes=11)
    assert having(doctor, "This has not been sent")
    await c.press(doctor, newest(doctor, "Where does"), "(in the group)")
    assert having(c.group, ADVICE)
