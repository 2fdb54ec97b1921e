import pytest

from engines.screening.screener import Screening
from tests.bot.community import CRISIS, EMERGENCY, HEART, having, newest, pinged
from tests.bot.library.entries import ANSWER, OFFER, QUESTION, find, stock
from tests.bot.questions.test_attachments import send

DOUBTFUL = "stroke signs"


@pytest.fixture
async def doctor(c):
    """The one doctor of a community whose library has one entry."""
    doctor = c.doctor()
    await stock(c, approver="Dr Owl")
    return doctor


def pings(doctor):
    return [message for message in having(doctor, "Question #") if "Answer" in message.buttons]


def screen_as(c, monkeypatch, **verdict):
    monkeypatch.setattr(c.resources.screener, "screen", lambda *given, **named: Screening(**verdict))


@pytest.mark.parametrize("private", [True, False])
async def test_the_entry_is_shown_under_the_card_and_one_tap_ends_the_question(c, doctor, private):
    card = await c.ask(QUESTION, private=private)
    offer = newest(c.patient if private else c.group, OFFER)
    assert offer.id > card.id and ANSWER in offer.text and "a verified clinician · GP" in offer.text
    assert "2027-01-04" in offer.text and "in a few minutes" in card.text
    stale = offer.button("That answers it")["callback_data"]
    assert await c.forge(c.patient, offer, stale) == await c.forge(c.patient, offer, stale) == "Thank you. Take care."
    await c.wait(hours=2)
    assert "Solved" in card.text and not having(doctor, "Question #")


async def test_only_the_asker_can_say_that_it_is_enough(c, doctor):
    await c.ask(QUESTION)
    assert "Only the person who asked" in await c.press(c.moderator, newest(c.group, OFFER), "That answers it")
    assert c.store.threads[1].state == "open"


async def test_silence_lets_the_pings_go_after_five_minutes_even_across_a_restart(c, doctor):
    peer = c.peer()
    card = await c.ask(QUESTION)
    await c.wait(minutes=4)
    await c.restart()
    await c.wait(seconds=30)
    assert not pinged([doctor, peer], QUESTION)
    await c.wait(seconds=31)
    assert len(pinged([doctor, peer], QUESTION)) == 2 and "Doctors asked: 1" in card.text
    await c.press(c.patient, newest(c.group, OFFER), "That answers it")
    assert not pings(doctor) and not c.store.pings.open_for(doctor.id) and not c.store.pings.open_for(peer.id)


async def test_asking_a_doctor_anyway_pings_at_once_and_twice_pings_no_more(c):
    doctors = c.doctors(4)
    await stock(c)
    await c.ask(QUESTION, private=True)
    for _ in range(2):
        await c.press(c.patient, newest(c.patient, OFFER), "Ask a doctor anyway")
    await c.wait(minutes=6)
    assert len(pinged(doctors, QUESTION)) == 2


@pytest.mark.parametrize("minutes", [0, 6])
async def test_an_asker_who_changes_their_mind_still_gets_a_doctor(c, doctor, minutes):
    card = await c.ask(QUESTION, private=True)
    await c.wait(minutes=minutes)
    await c.press(c.patient, newest(c.patient, OFFER), "That answers it")
    await c.press(c.patient, newest(c.patient, OFFER), "Ask a doctor anyway")
    assert c.store.pings.open_for(doctor.id) and "Doctors asked: 1" in card.text


@pytest.mark.parametrize("was_enough", [False, True])
async def test_saying_more_lets_the_pings_go(c, doctor, was_enough):
    await c.ask(QUESTION, private=True)
    offer = newest(c.patient, OFFER)
    if was_enough:
        await c.press(c.patient, offer, "That answers it")
    await c.say(c.patient, "I have tried that for a month and it is no better.", reply_to=offer)
    assert "no better" in pings(doctor)[0].text


async def test_thanks_in_place_of_the_tap_brings_the_button(c, doctor):
    await c.ask(QUESTION, private=True)
    await c.say(c.patient, "Thanks!")
    await c.press(c.patient, c.patient.received[-1], "That answers it")
    await c.wait(minutes=6)
    assert not having(doctor, "Question #")


async def test_asking_for_fellow_patients_ends_the_wait(c, doctor):
    peer = c.peer()
    await c.press(c.patient, await c.ask(QUESTION, private=True), "Also ask fellow patients")
    assert len(pinged([doctor, peer], QUESTION)) == 2


async def test_a_waiting_question_is_in_nobodys_queue(c, doctor):
    await c.ask(QUESTION)
    await c.say(doctor, "/queue")
    assert "No question is waiting" in doctor.received[-1].text


async def test_a_doctor_who_asks_back_in_the_group_ends_the_wait(c, doctor):
    card = await c.ask(QUESTION)
    await c.say(doctor, "How long have you had it?", c.group, reply_to=card)
    assert "A clinician has asked you something" in card.text


async def test_a_question_with_a_photo_sees_the_entry_and_does_not_wait(c, doctor):
    send(c.patient, "photo", QUESTION)
    await c.settle()
    assert having(c.patient, OFFER) and pings(doctor)


async def test_an_edit_is_matched_again(c, doctor):
    asked = await c.say(c.patient, QUESTION)
    c.patient.edit(asked, HEART)
    await c.settle()
    assert not having(c.patient, ANSWER) and having(c.patient, "no longer applies") and not having(doctor, ANSWER)
    assert c.store.threads[1].wave == 1


@pytest.mark.parametrize("verdict", [{"emergency": True}, {"crisis": True}, {"doubt": "emergency"}], ids=str)
async def test_no_entry_and_no_wait_for_a_possible_emergency_or_a_doubt(c, monkeypatch, verdict):
    doctor = c.doctor("Dr Owl", "dermatology", "psychiatry")
    await stock(c)
    screen_as(c, monkeypatch, **verdict)
    await c.say(c.patient, QUESTION)
    assert pings(doctor) and not having(c.patient, ANSWER) and not having(doctor, ANSWER)


@pytest.mark.parametrize("earlier", [CRISIS, DOUBTFUL])
async def test_no_entry_for_the_next_question_of_somebody_who_may_be_in_danger(c, doctor, earlier):
    await c.say(c.patient, earlier)
    await c.wait(minutes=20)
    await c.ask(QUESTION, private=True)
    assert pinged([doctor], QUESTION) and not having(c.patient, ANSWER)


@pytest.mark.parametrize("way", ["more", "reply", "edit"])
async def test_an_emergency_during_the_wait_takes_the_entry_back_and_pings(c, doctor, way):
    asked = await c.say(c.patient, QUESTION)
    offer = newest(c.patient, OFFER)
    stale = offer.button("That answers it")["callback_data"]
    if way == "edit":
        c.patient.edit(asked, f"{QUESTION} {EMERGENCY}")
    else:
        c.patient.say(EMERGENCY, reply_to=offer if way == "reply" else None)
    await c.settle()
    assert pinged([doctor], EMERGENCY) and ANSWER not in offer.text and not offer.buttons
    assert "out of date" in await c.forge(c.patient, offer, stale)


async def test_an_entry_is_offered_in_the_askers_script_alone(c, doctor):
    await c.ask("湿疹用什么药膏好？", private=True)
    assert not having(c.patient, ANSWER)
    await stock(c, "湿疹用什么药膏好？", "每天多次涂抹保湿霜。")
    vole = c.sandbox.person("Vole", language="zh-hans")
    await c.say(vole, "湿疹用什么药膏好？")
    assert having(vole, "每天多次涂抹保湿霜") and c.store.threads.open_for(vole.id)[0].awaits_verdict_on_entry


async def test_a_retired_entry_is_taken_back_and_leaves_a_way_to_a_doctor(c, doctor):
    vole = c.sandbox.person("Vole")
    await c.ask(QUESTION, private=True)
    offer = newest(c.patient, OFFER)
    await c.press(c.patient, offer, "That answers it")
    await c.ask(QUESTION, vole)
    await c.press(doctor, await find(c, doctor), "Retire")
    assert not having(c.group, ANSWER) and ANSWER not in offer.text and len(pings(doctor)) == 1
    assert c.patient.received[-1] is not offer and "#1 no longer applies" in c.patient.received[-1].text
    await c.press(c.patient, offer, "Ask a doctor anyway")
    assert len(pings(doctor)) == 2


async def test_the_entries_of_a_revoked_clinician_wait_for_another(c, doctor):
    other = c.doctor("Dr Wren")
    await c.ask(QUESTION)
    await c.say(c.moderator, f"/revoke {doctor.id}")
    await c.ask(QUESTION, private=True)
    assert not having(c.group, ANSWER) and not having(c.patient, ANSWER) and len(pings(other)) == 2
    await c.say(other, "/faq")
    await c.press(other, newest(other, "Please review"), "It is still right")
    assert ANSWER in (await find(c, c.patient)).text


async def test_a_doctor_sends_the_entry_in_one_tap_and_only_once(c, doctor):
    await c.ask(QUESTION, private=True)
    await c.wait(minutes=6)
    (ping,) = pings(doctor)
    stale = ping.button("Send that")["callback_data"]
    for _ in range(2):
        await c.forge(doctor, ping, stale)
    (answer,) = having(c.patient, "Answer to #1 from a verified clinician")
    assert ANSWER in answer.text and having(doctor, "was delivered") and not c.store.threads[1].needs_doctor


async def test_a_doctor_adapts_the_entry(c, doctor):
    await c.ask(QUESTION, private=True)
    await c.wait(minutes=6)
    await c.press(doctor, pings(doctor)[0], "Adapt it")
    assert ANSWER in newest(doctor, "to copy it").text
    await c.say(doctor, f"{ANSWER} For elbows, an ointment is best.")
    assert "an ointment is best" in newest(c.patient, "Answer to #1").text


async def test_the_entry_cannot_be_sent_to_an_emergency_and_no_peer_is_offered_it(c, doctor):
    peer = c.peer()
    await c.ask(QUESTION)
    await c.wait(minutes=6)
    assert "Send that" not in pings(peer)[0].buttons
    (ping,) = pings(doctor)
    stale = ping.button("Send that")["callback_data"]
    await c.press(doctor, ping, "Mark urgent")
    assert "out of date" in await c.forge(doctor, ping, stale) and not having(c.group, ANSWER)


async def test_faq_finds_an_entry_by_its_words_or_its_meaning(c, doctor):
    await stock(c, "吃二甲双胍可以喝酒吗？", "少量饮酒通常可以，不要空腹喝。")
    for words in ("EMOLLIENT soap", "ointment for dermatitis"):
        found = await find(c, c.patient, words)
        assert ANSWER in found.text and not found.buttons
    assert "不要空腹喝" in (await find(c, c.patient, "二甲双胍")).text
    assert "nothing on that" in (await find(c, c.patient, "parking")).text
    await c.say(c.patient, "/faq eczema", c.group)
    assert having(c.group, ANSWER) and c.store.history.count() == 0


async def test_faq_gives_no_entry_to_a_patient_who_may_be_in_danger(c, doctor):
    await c.say(c.patient, CRISIS)
    assert "Please /ask a doctor" in (await find(c, c.patient)).text


@pytest.mark.parametrize("words", ["insulin pens", "Insulin", "инсулин"])
async def test_a_search_for_a_medicine_wakes_nobody(c, doctor, words):
    await stock(c, "Where should I keep spare insulin pens? Где хранить инсулин?", "In the fridge.")
    await c.say(c.patient, f"/faq {words}")
    await c.say(c.patient, "thanks")
    assert having(c.patient, "In the fridge.") and not c.store.alerts.all_open() and c.store.history.count() == 0
    assert not c.store.doubts.newest_first()
    await c.say(c.patient, QUESTION)
    assert having(c.patient, OFFER)


@pytest.mark.parametrize("words", ["insulin overdose", "swallowed warfarin", "took all my insulin", "chest pain"])
async def test_a_search_that_tells_of_danger_raises_the_alarm(c, doctor, words):
    await c.say(c.patient, f"/faq {words}")
    assert c.store.alerts.all_open()


async def test_a_clinician_can_look_up_an_emergency_without_raising_one(c, doctor):
    await stock(c, "What is anaphylaxis?", "A severe allergic reaction.")
    await c.say(doctor, "/faq anaphylaxis")
    assert having(doctor, "A severe allergic reaction.") and having(doctor, "If this is happening now")
    assert not c.store.alerts.all_open() and c.store.history.count() == 0
