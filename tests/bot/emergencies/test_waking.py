"""An emergency ignores caps, and wakes the clinicians who have agreed. All texts are model-written."""

import pytest

from tests.bot.community import CRISIS, EMERGENCY, SKIN, having, newest, pinged


async def at_night(c, *doctors):
    """Puts the doctors to bed, and the clock at 02:00."""
    for doctor in doctors:
        await c.say(doctor, "/hours 22:00-07:00 UTC")
    await c.wait(hours=14)


def was_silent(c, chat, words):
    (call,) = [one for one in c.sandbox.calls if one.parameters.get("chat_id") == chat.id and words in str(one)]
    return call.parameters["disable_notification"]


async def test_an_emergency_reaches_doctors_who_are_at_their_caps(c):
    doctors = c.doctors(2)
    for number in range(6):
        await c.ask(f"{SKIN} ({number})")
    assert not pinged(doctors, "(5)")
    await c.ask(EMERGENCY)
    assert pinged(doctors, EMERGENCY) == doctors


async def test_at_night_only_those_who_agreed_are_woken_and_only_for_an_emergency(c):
    willing, asleep = c.doctors(2)
    await c.say(willing, "/wake on")
    await at_night(c, willing, asleep)
    await c.ask(SKIN)
    await c.say(c.sandbox.person("Vole"), CRISIS)
    assert not pinged([willing, asleep]) and pinged([willing, asleep], CRISIS) == [willing]
    assert "you agreed to be woken" in newest(willing, CRISIS).text and not was_silent(c, willing, CRISIS)
    await c.wait(hours=5, minutes=1)
    assert pinged([asleep], CRISIS)


async def test_after_a_false_alarm_the_ping_no_longer_says_that_it_is_urgent(c):
    (doctor,) = c.doctors(1)
    await c.say(doctor, "/wake on")
    await at_night(c, doctor)
    await c.say(c.patient, CRISIS)
    await c.press(c.moderator, newest(c.moderator, CRISIS), "False alarm")
    assert "may be urgent" not in newest(doctor, CRISIS).text.lower()


async def test_nobody_is_woken_while_enough_are_awake(c):
    willing, *awake = c.doctors(3)
    await c.say(willing, "/wake on")
    await at_night(c, willing)
    await c.say(c.patient, CRISIS)
    assert pinged([willing, *awake], CRISIS) == awake
    await c.wait(minutes=31)
    assert pinged([willing], CRISIS)


@pytest.mark.parametrize("refusal", ["/wake off", "/pause"])
async def test_a_change_of_mind_and_a_pause_are_respected(c, refusal):
    doctor = c.doctor()
    await c.say(doctor, "/wake on")
    await c.say(doctor, refusal)
    await at_night(c, doctor)
    await c.say(c.patient, CRISIS)
    assert not pinged([doctor], CRISIS) and having(c.moderator, "Possible suicide")


async def test_agreeing_during_an_emergency_brings_it_at_once(c):
    doctor = c.doctor()
    await at_night(c, doctor)
    await c.say(c.patient, CRISIS)
    await c.say(doctor, "/wake on")
    assert pinged([doctor], CRISIS)


@pytest.mark.parametrize("agreed", [True, False])
async def test_a_held_question_that_turns_urgent_rings_only_for_one_who_agreed(c, agreed):
    doctor = c.doctor()
    await c.say(doctor, "/wake on" if agreed else "/wake off")
    card = await c.ask(private=True)
    await at_night(c, doctor)
    await c.say(c.patient, "Now my throat is swelling and I can't breathe", reply_to=card)
    assert was_silent(c, doctor, "may be urgent. Reply here") != agreed


async def test_a_refusal_in_other_words_is_not_taken_for_agreement(c):
    doctor = c.doctor()
    await c.say(doctor, "/wake no")
    assert not having(doctor, "I will wake you")


async def test_a_peer_cannot_ask_to_be_woken(c):
    peer = c.peer()
    await c.say(peer, "/wake on")
    assert "Only clinicians" in peer.received[-1].text
