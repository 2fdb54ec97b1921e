from dataclasses import replace

from tests.bot.community import SKIN, having, newest, pinged
from tests.bot.members.test_roles import apply_as_nurse

ALIKE = "There is an itchy eczema rash on my elbow. What cream should I use?"


async def test_a_ping_says_why_from_the_doctors_profile(c):
    doctor = c.doctor(profile="Eczema, itchy rashes and skin creams")
    await c.ask()
    assert "close to your profile" in newest(doctor, SKIN).text


async def test_a_ping_never_links_an_asker_to_their_private_question(c, monkeypatch):
    rank = c.service.engines.rank
    monkeypatch.setattr(
        c.service.engines, "rank", lambda *given: [replace(one, reasons=("helped-before",)) for one in rank(*given)]
    )
    doctor = c.doctor()
    for private in (False, True, False):
        await c.ask(private=private)
    assert ["helped this person" in ping.text for ping in having(doctor, SKIN)] == [True, False, False]


async def test_a_doctor_approved_today_is_pinged_today_among_established_ones(c):
    c.doctors(4)
    for number in range(2):
        await c.ask(f"{SKIN} ({number})")
    nurse = await apply_as_nurse(c)
    await c.press(c.moderator, newest(c.moderator, "Application as"), "Approve")
    await c.ask(ALIKE)
    assert pinged([nurse], ALIKE)


async def test_a_peer_is_told_why_and_can_hand_the_question_to_a_doctor(c):
    doctors, peer = c.doctors(3), c.peer()
    await c.say(c.patient, "/journey 2025")
    await c.ask()
    ping = newest(peer, SKIN)
    assert "lived with your condition for longer" in ping.text and "leave treatment to the doctors" in ping.text
    await c.press(peer, ping, "Needs a doctor")
    assert len(pinged(doctors)) == 3 and not pinged([peer])


async def test_a_journey_raises_the_bar_for_peers_and_going_back_and_forth_does_not(c):
    novice, veteran = c.peer("Novice", diagnosed_at="2026-06-01"), c.peer("Veteran", diagnosed_at="1980-01-01")
    await c.say(c.patient, "/journey 2020")
    journey = newest(c.patient, "Which stage")
    for stage in ("recovery", "treatment", "recovery", "treatment"):
        await c.press(c.patient, journey, stage)
    stages = c.store.members.of_person(c.patient.id).stages
    assert [one.stage for one in stages] == ["diagnosis", "recovery", "treatment"] and "✓ treatment" in journey.buttons
    await c.pause_typing()
    await c.ask()
    assert pinged([novice, veteran]) == [veteran]


async def test_stages_are_the_communitys_to_name(c):
    await c.set("Stages", "waiting list, transplant, home")
    await c.say(c.patient, "/journey")
    assert c.patient.received[-1].buttons == ["waiting list", "transplant", "home"]


async def test_a_member_whose_answer_is_accepted_is_invited_to_apply_once(c):
    member = c.sandbox.person("Vole")
    for number in range(2):
        asked = await c.say(c.patient, f"/ask {SKIN} ({number})", c.group)
        await c.say(member, "Oat baths helped me.", c.group, reply_to=asked)
        await c.press(c.patient, newest(c.group, "Answer to"), "Accept")
    (invitation,) = having(c.group, "become a peer helper")
    await c.press(member, invitation, "Offer to help")
    assert having(member, "How would you like to help?")


async def test_helpers_who_read_the_questions_language_come_first(c):
    doctors = c.doctors(4)
    await c.say(doctors[3], "/reads Chinese")
    await c.ask("手肘上的湿疹很痒，用什么药膏？")
    await c.ask()
    assert pinged([doctors[3]], "湿疹") and not pinged([doctors[3]])


async def test_a_helper_sets_their_own_cap(c):
    doctor = c.doctor()
    await c.say(doctor, "/cap 1")
    await c.ask(f"{SKIN} (1)")
    await c.ask(f"{SKIN} (2)")
    assert len(having(doctor, SKIN)) == 1


async def test_a_helper_on_the_digest_gets_one_list_a_day_and_no_pings(c):
    doctor = c.doctor()
    await c.say(doctor, "/digest")
    await c.ask()
    assert not pinged([doctor])
    await c.wait(hours=21)
    await c.wait(hours=1)
    (digest,) = having(doctor, "Waiting for an answer")
    await c.press(doctor, digest, "Take #1")
    assert "You took this" in doctor.received[-1].text
