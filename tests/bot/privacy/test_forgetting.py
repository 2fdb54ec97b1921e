"""/forget at awkward moments. All texts are model-written."""

import pytest

from tests.bot.community import CRISIS, EMERGENCY, SKIN, having, newest, pinged
from tests.bot.privacy.actions import add_moderator, forget
from tests.bot.privacy.traces import is_anywhere, tables_with


async def test_the_id_of_a_forgotten_person_is_in_no_table(c):
    doctor, peer = c.doctor(), c.peer()
    await c.say(peer, "/ask", c.group)
    await c.say(peer, SKIN, c.group)
    await c.answer(doctor)
    await c.say(peer, "/mydata")
    await c.say(c.moderator, f"/moderator {peer.id}")
    c.group.see_off(peer.user)
    await c.settle()
    assert {"outbox", "mentions", "moderator_actions", "threads"} <= set(tables_with(c.store, peer.id))
    await forget(c, peer)
    assert tables_with(c.store, peer.id) == [] and having(peer, "Your data is erased")


async def test_a_ban_is_all_that_stays(c):
    await c.say(c.moderator, f"/ban {c.patient.id}")
    await forget(c, c.patient)
    assert tables_with(c.store, c.patient.id) == ["bans"]


async def test_two_taps_get_one_farewell_and_leave_no_button(c):
    await c.say(c.patient, "/forget")
    offer = newest(c.patient, "This erases")
    presses = [c.patient.press(offer, "Erase everything") for _ in range(2)]
    await c.sandbox.until(lambda: all(press.answered for press in presses))
    await c.wait(seconds=5)
    assert len(having(c.patient, "Your data is erased")) == 1 and offer.buttons == []
    assert tables_with(c.store, c.patient.id) == []


async def test_in_an_emergency_they_are_warned_and_keep_the_number_and_moderators_are_told(c):
    await c.set("Emergency number", "999")
    crane = await add_moderator(c)
    await c.say(c.patient, f"{EMERGENCY} zyx")
    await c.say(c.patient, "/forget")
    assert "no moderator can reach you" in newest(c.patient, "This erases").text
    await forget(c, c.patient)
    assert "call 999" in newest(c.patient, "Your data is erased").text and not is_anywhere(c, "zyx")
    await c.wait(hours=1)
    assert all("has erased their data" in moderator.received[-1].text for moderator in (c.moderator, crane))


@pytest.mark.parametrize("replied_to", ["has erased their data", "Erased ·"])
async def test_the_moderator_who_was_talking_with_them_is_told_and_their_reply_goes_nowhere(c, replied_to):
    doctor, crane = c.doctor("Dr Owl", "psychiatry", "general"), await add_moderator(c)
    await c.say(c.patient, f"{CRISIS} zyx")
    await c.press(crane, newest(crane, "zyx"), "Take this")
    await c.say(crane, "I am here with you, zyx.")
    await c.say(c.patient, "I am alone at 12 Zyx Lane")
    await forget(c, c.patient)
    assert having(crane, "has erased their data") and not having(c.moderator, "has erased their data")
    await c.say(crane, "Have you taken any of the tablets?", reply_to=newest(crane, replied_to))
    assert "no longer have" in crane.received[-1].text and not having(doctor, "tablets")
    assert not (is_anywhere(c, "zyx") or is_anywhere(c, "Zyx") or tables_with(c.store, c.patient.id))


async def test_a_moderator_who_leaves_in_the_middle_of_an_emergency_hands_it_on(c):
    crane = await add_moderator(c, "Crane Zyx")
    await c.say(c.patient, CRISIS)
    await c.press(crane, newest(crane, "Possible suicide"), "Take this")
    await c.say(crane, "This is Zyx. I am here with you.")
    assert having(c.moderator, "Taken by Crane") and having(c.patient, "This is Zyx")
    await forget(c, crane)
    assert not (is_anywhere(c, "Zyx") or having(crane, CRISIS) or tables_with(c.store, crane.id))
    assert having(c.patient, "I am calling another")
    assert newest(c.moderator, "Possible").button("Take this")


async def test_a_conversation_about_a_question_goes_with_its_asker(c):
    await c.ask(private=True)
    await c.press(c.moderator, newest(c.moderator, "Question #1"), "Message asker")
    await c.say(c.moderator, "How are you now, Zyx?")
    await c.say(c.patient, "Zyx here, much the same.", reply_to=newest(c.patient, "From a moderator"))
    assert having(c.moderator, "Zyx here")
    await forget(c, c.patient)
    assert not is_anywhere(c, "Zyx")


async def test_somebody_who_comes_back_starts_afresh(c):
    doctor = c.doctor()
    await c.ask(f"{SKIN} zyx", private=True)
    await forget(c, c.patient)
    await c.ask(private=True)
    assert pinged([doctor]) and not is_anywhere(c, "zyx")
