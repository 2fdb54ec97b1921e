"""What the bot says of a question is so. All texts are model-written."""

import pytest

from tests.bot.community import EMERGENCY, SKIN, having, newest, pinged

EXPERIENCE = "Oat baths helped my eczema a lot, and so did cotton sleeves."


@pytest.mark.parametrize("reopening", ["Ask another doctor", "Needs a doctor", "a new alarm"])
async def test_nobody_is_told_that_no_doctor_has_answered_when_one_has(c, reopening):
    doctor, peer = c.doctor(), c.peer()
    card = await c.ask()
    await c.answer(doctor)
    if reopening == "Ask another doctor":
        flashed = await c.press(c.patient, card, reopening)
        assert "am asking" not in flashed
    elif reopening == "Needs a doctor":
        flashed = await c.press(peer, newest(peer, SKIN), reopening)
        assert "am asking" not in flashed
    else:
        await c.say(c.patient, "Now my throat is swelling and I can't breathe", c.group, reply_to=card)
    assert "A doctor has answered. I have found no other yet" in card.text
    for span in ({"minutes": 31}, {"minutes": 31}, {"minutes": 31}, {"days": 8}):
        await c.wait(**span)
        for chat in (c.group, c.moderator):
            assert not [one for one in chat.received if "no doctor has answered" in one.text.lower()]
            assert not having(chat, "no doctor here answered")


async def test_a_peer_who_answered_and_then_called_a_doctor_has_not_passed(c):
    _, peer = c.doctor(), c.peer()
    await c.ask()
    ping = newest(peer, SKIN)
    await c.answer(peer, EXPERIENCE)
    await c.press(peer, ping, "Needs a doctor")
    assert "✓ You answered" in ping.text and not having(peer, "You passed")


async def test_a_retracted_answer_is_no_longer_said_to_be_one(c):
    doctor, colleague = c.doctors(2)
    card = await c.ask()
    await c.answer(doctor)
    assert having(doctor, "✓ You answered") and having(colleague, "A colleague has answered")
    await c.press(doctor, newest(doctor, "was delivered"), "Retract")
    assert not having(doctor, "✓ You answered") and not having(colleague, "A colleague has answered")
    assert "A doctor has answered" not in card.text


async def test_why_you_follows_the_department(c):
    doctor = c.doctor("Dr Owl", "dermatology", "cardiology")
    await c.ask()
    await c.press(doctor, newest(doctor, SKIN), "Re-route")
    await choose(c, doctor, "Cardiology")
    assert "you cover Cardiology" in newest(doctor, SKIN).text and not having(doctor, "you cover Dermatology")


async def choose(c, person, department):
    picker = newest(person, "Which department")
    while not picker.button(department):
        await c.press(person, picker, picker.buttons[-1])
    await c.press(person, picker, department)


async def test_a_peer_is_not_told_they_have_been_ill_for_longer_than_an_asker_who_gave_no_date(c):
    peer = c.peer()
    await c.ask()
    assert pinged([peer]) and not having(peer, "lived with your condition for longer")


async def test_the_count_of_fellow_patients_asked_never_falls(c):
    c.doctor()
    peers = [c.peer("Badger"), c.peer("Marten")]
    card = await c.ask()
    assert "Fellow patients asked: 2" in card.text
    await c.press(peers[0], newest(peers[0], SKIN), "Pass")
    await c.say(peers[1], "/pause")
    assert "Fellow patients asked: 2" in card.text


async def test_unbanning_somebody_who_is_not_banned_says_so(c):
    await c.ask(private=True)
    await c.say(c.moderator, "/ban #1")
    await c.say(c.moderator, "/unban 1")
    assert "not banned" in c.moderator.received[-1].text
    await c.say(c.moderator, "/unban #1")
    assert "They can ask again" in c.moderator.received[-1].text
    assert "#2" in (await c.ask(private=True)).text


async def test_one_open_question_is_not_plural(c):
    doctor = c.doctor()
    await c.ask()
    await c.say(doctor, "/cap 1")
    await c.say(c.moderator, "/people")
    await c.press(c.moderator, newest(c.moderator, "Helpers and moderators"), "Dr Owl")
    assert having(c.moderator, "Open questions: 1")
    assert not having(doctor, "1 open questions") and not having(c.moderator, "1 open questions")


async def test_a_helper_is_not_told_that_an_alarm_is_being_raised_when_none_is(c):
    doctor = c.doctor()
    await c.ask(private=True)
    ping = newest(doctor, SKIN)
    marking = ping.button("Mark urgent")["callback_data"]
    await c.say(c.patient, EMERGENCY, reply_to=newest(c.patient, "Question #1"))
    alerts = len(c.moderator.received)
    assert "already" in await c.forge(doctor, ping, marking)
    assert len(c.moderator.received) == alerts
