"""What is said in private about a group's question stays between the asker and doctors."""

import pytest

from tests.bot.community import SKIN, having, newest

SECRET = "I did not want to say in the group, but I am HIV positive"
ADVICE = "With HIV, please have that rash seen this week."


@pytest.mark.parametrize("minutes", [0.5, 10])
async def test_it_goes_to_doctors_marked_as_private_and_to_no_peer(c, minutes):
    doctor, peer = c.doctor(), c.peer()
    await c.ask()
    await c.wait(minutes=minutes)
    await c.say(c.patient, SECRET)
    assert "Said in private" in newest(doctor, SECRET).text
    assert "Only doctors see it" in newest(c.patient, "Added to #1").text
    later = c.peer("Stoat")
    await c.wait(minutes=31)
    assert having(later, SKIN) and not any(having(chat, "HIV") for chat in (peer, later, c.group))


@pytest.mark.parametrize("replies_to", ["More from", "Question #1", None])
async def test_the_doctors_reply_comes_in_private(c, replies_to):
    doctor, peer = c.doctor(), c.peer()
    await c.ask()
    await c.say(c.patient, SECRET)
    await c.say(doctor, ADVICE, reply_to=replies_to and newest(doctor, replies_to))
    assert having(c.patient, ADVICE) and not having(c.group, "HIV") and not having(peer, "HIV")


async def test_it_does_not_go_to_a_peer_who_asked_something_in_the_group(c):
    doctor, peer = c.doctor(), c.peer()
    await c.ask()
    await c.answer(peer, "Do you have any other conditions?")
    await c.say(c.patient, SECRET)
    assert having(doctor, SECRET) and not having(peer, "HIV")


async def test_taking_it_out_takes_it_from_the_doctor_and_replies_stay_private(c):
    doctor = c.doctor()
    await c.ask()
    await c.say(c.patient, SECRET)
    await c.press(c.patient, newest(c.patient, "Added to #1"), "Take it out")
    assert not having(doctor, "HIV")
    await c.answer(doctor, ADVICE)
    assert having(c.patient, ADVICE) and not having(c.group, "HIV")


async def test_a_private_question_reaches_peers_only_when_its_asker_says_so(c):
    peer = c.peer()
    c.doctor()
    card = await c.ask(private=True)
    await c.wait(minutes=31)
    assert not having(peer, SKIN)
    await c.press(c.patient, card, "Also ask fellow patients")
    await c.say(c.patient, SECRET)
    assert having(peer, SKIN) and not having(peer, "HIV")
