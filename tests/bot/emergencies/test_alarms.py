import pytest

from tests.bot.community import CRISIS, EMERGENCY, SKIN, having, newest, pinged

pytestmark = pytest.mark.quick


async def test_an_emergency_gets_advice_first_and_goes_to_doctors_never_peers(c):
    doctor, peer = c.doctor("Dr Tooth", "dental"), c.peer()
    await c.settle()
    before = len(c.group.received)
    await c.ask(EMERGENCY)
    advice = c.group.received[before].text
    assert "local emergency number" in advice and "Do not wait" in advice
    assert pinged([doctor, peer], EMERGENCY) == [doctor]
    assert having(c.moderator, "Possible emergency")


async def test_moderators_are_reminded_until_one_takes_it_and_can_then_talk(c):
    await c.say(c.patient, CRISIS)
    assert having(c.patient, "crisis line") and not having(c.moderator, "Otter")
    await c.wait(minutes=6)
    await c.wait(minutes=6)
    assert len(having(c.moderator, "Nobody has taken this")) == 2

    await c.press(c.moderator, newest(c.moderator, "Nobody has taken this"), "Take this")
    await c.wait(minutes=6)
    assert len(having(c.moderator, "Nobody has taken this")) == 2
    await c.say(c.moderator, "I am here. Are you safe?", reply_to=newest(c.moderator, "You have taken"))
    await c.say(c.patient, "My sister is coming.", reply_to=newest(c.patient, "Are you safe?"))
    assert having(c.moderator, "My sister is coming.")


async def test_an_emergency_goes_before_older_waiting_questions(c):
    doctor = c.doctor()
    for number in range(6):
        await c.ask(f"{SKIN} ({number})")
    await c.ask(EMERGENCY)
    await c.answer(doctor, about="(0)")
    assert having(doctor, EMERGENCY) and not having(doctor, "(5)")


async def test_a_follow_up_that_turns_urgent_is_taken_from_peers(c):
    doctor, peer = c.doctor(), c.peer()
    card = await c.ask()
    await c.say(c.patient, "Now my throat is swelling and I can't breathe", c.group, reply_to=card)
    assert having(c.group, "could be an emergency") and having(doctor, "can't breathe")
    assert not having(peer, "rash") and not having(peer, "can't breathe")


async def test_edits_captions_commands_and_talk_are_all_screened(c):
    people = [c.sandbox.person(f"Vole {number}") for number in range(5)]
    people[0].edit(people[0].say("Good morning", c.group), EMERGENCY)
    people[1].say(None, caption=EMERGENCY, photo=[{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}])
    people[2].say(f"/help {EMERGENCY}")
    people[3].say(EMERGENCY, c.group)
    people[4].say(EMERGENCY, c.group, sender_chat=c.group.as_json())
    await c.settle()
    assert len(having(c.moderator, "Possible emergency")) == 5


async def test_a_helper_can_mark_a_question_urgent(c):
    peer = c.peer()
    await c.ask()
    await c.press(peer, newest(peer, SKIN), "Mark urgent")
    assert having(c.group, "could be an emergency") and having(c.moderator, "marked urgent by a helper")


async def test_group_talk_is_not_kept_anywhere(c):
    await c.say(c.sandbox.person("Vole Unseen"), "The xylophone concert was lovely", c.group)
    await c.wait(seconds=5)
    stored = b"".join(path.read_bytes() for path in c.store.folder.iterdir() if path.is_file())
    assert b"Woodland Health" in stored
    assert b"xylophone" not in stored and b"Vole Unseen" not in stored


async def test_noticing_is_off_until_asked_for_and_has_a_cooldown_and_an_opt_out(c):
    doctor, other = c.doctor(), c.sandbox.person("Vole")
    await c.say(c.patient, SKIN, c.group)
    await c.say(c.moderator, "/noticing on", c.group)
    await c.say(c.patient, "Anyone for football tonight?", c.group)
    assert not having(c.group, "Shall I pass")

    await c.say(c.patient, SKIN, c.group)
    await c.say(other, SKIN, c.group)
    (offer,) = having(c.group, "Shall I pass")
    assert "Only the person who wrote it" in await c.press(other, offer, "Yes")
    await c.press(c.patient, offer, "Yes")
    assert pinged([doctor])

    await c.say(other, "/offers", c.group)
    await c.wait(minutes=31)
    await c.say(other, SKIN, c.group)
    assert not having(c.group, "Shall I pass")


async def test_anonymous_senders_do_not_share_an_alert(c):
    for person, bed in ((c.patient, "Bed 1"), (c.moderator, "Bed 2")):
        await c.say(person, f"{EMERGENCY}. {bed}", c.group, sender_chat=c.group.as_json())
    first, second = (newest(c.moderator, bed) for bed in ("Bed 1", "Bed 2"))
    assert "Bed 2" not in first.text and "Bed 1" not in second.text

    await c.press(c.moderator, first, "False alarm")
    assert len(having(c.group, "could be an emergency")) == 1
