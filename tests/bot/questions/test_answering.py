import pytest

from tests.bot.community import SKIN, having, newest, pinged


async def test_follow_ups_travel_both_ways(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor, "How long has it itched?")
    await c.say(c.patient, "About two weeks.", reply_to=newest(c.patient, "How long"))
    await c.answer(doctor, "Then see your GP.", about="About two weeks.")
    assert having(c.patient, "Then see your GP.")
    await c.say(c.patient, "Should I go this week?", reply_to=newest(c.patient, "Then see your GP."))
    (answer,) = c.store.history[c.store.threads[1].question].answers
    assert answer.followed_up and having(doctor, "Should I go this week?")


async def test_a_follow_up_to_a_paused_doctor_goes_to_another(c):
    doctors = c.doctors(3)
    await c.ask(private=True)
    first = pinged(doctors)[0]
    await c.answer(first, "How long has it itched?")
    await c.say(first, "/pause")
    await c.say(c.patient, "About two weeks.", reply_to=newest(c.patient, "How long"))
    assert all(having(doctor, "About two weeks.") for doctor in doctors if doctor is not first)
    assert "Paused" in first.received[-1].text


async def test_the_answer_button_prompts_for_a_reply(c):
    doctor = c.doctor()
    await c.ask()
    await c.press(doctor, newest(doctor, SKIN), "Answer")
    await c.answer(doctor, "Avoid soap.", about="Write your answer")
    assert having(c.group, "Avoid soap.")


async def test_a_helpers_unthreaded_text_goes_nowhere_until_they_choose(c):
    doctor = c.doctor()
    await c.ask()
    await c.say(doctor, "Avoid soap.")
    await c.wait(minutes=11)
    assert not having(c.group, "Avoid soap.") and c.store.threads.get(2) is None
    await c.press(doctor, newest(doctor, "Where does this belong?"), "Answer #1")
    assert having(c.group, "Avoid soap.")


async def test_anybody_can_answer_in_the_group_and_is_labelled_for_what_they_are(c):
    doctor, peer, member = c.doctor(), c.peer(), c.sandbox.person("Dr Impostor")
    asked = await c.say(c.patient, f"/ask {SKIN}", c.group)
    for person in (member, peer, doctor):
        await c.say(person, "Oat baths helped.", c.group, reply_to=asked)
    labels = [message.text.splitlines()[0].partition(" from ")[2] for message in having(c.group, "Answer to #1")]
    assert labels == ["a member (not verified)", "a peer helper (not a clinician)", "a verified clinician · GP"]


async def test_a_rivals_arrival_changes_the_scores(c):
    doctor, peer = c.doctor(), c.peer()
    await c.ask()
    await c.answer(peer, "Oat baths helped me.")
    alone = c.store.replies[1].score
    await c.answer(doctor, "Use a fragrance-free emollient several times a day. " * 5)
    assert c.store.replies[1].score < alone < c.store.replies[2].score


async def test_an_edited_dose_reaches_the_patient_as_a_correction(c):
    doctor = c.doctor()
    await c.ask(private=True)
    incoming = await c.answer(doctor, "Take 50 mg.")
    score = c.store.replies[1].score
    doctor.edit(incoming, "Take 5 mg.")
    await c.settle()
    assert c.store.replies[1].score != score
    assert "Take 5 mg." in newest(c.patient, "Correction").text and not having(c.patient, "50 mg")


async def test_a_retraction_removes_the_answer_and_finds_another_doctor(c):
    doctors = c.doctors(3)
    await c.ask()
    first = pinged(doctors)[0]
    await c.answer(first, "Take 50 mg.")
    await c.press(first, newest(first, "was delivered"), "Retract")
    assert not having(c.group, "50 mg") and having(c.group, "do not rely on it")
    assert len(pinged(doctors)) == 3


async def test_a_helper_hears_when_the_patient_has_blocked_the_bot_and_the_answer_keeps(c):
    doctor = c.doctor()
    await c.ask(private=True)
    c.patient.block()
    await c.answer(doctor, "Avoid soap.")
    assert having(doctor, "could not deliver")
    c.patient.unblock()
    await c.settle()
    assert having(c.patient, "Avoid soap.")


@pytest.mark.parametrize(
    "data",
    [
        *["accept:1", "retract:1", "close:1", "withdraw:1", "peers:1", "again:1", "pass:1", "answer:1", "urgent:1"],
        *["claim:1", "reroute:1", "person:1", "people:0", "revoke:1", "decide:1:1", "take:1", "place:1:1", "offer"],
        *["hide:1", "keep:1", "end:1", "write:1", "reassign:1:0", "assign:1:1", "report:1", "refer:1", "set:0"],
        *["approve:1", "pause:1", "resume:1", "forget:7000000002", "language:xx"],
        *["accept", "accept:x", "accept:99999999999999999999", "nonsense", "apply:moderator"],
    ],
)
async def test_a_forged_button_changes_nothing(c, data):
    doctor, stranger = c.doctor(), c.sandbox.person("Stoat")
    await c.ask(private=True)
    await c.answer(doctor)
    await c.say(stranger, "/help")
    before = list(c.store.database.conn.iterdump())
    assert await c.forge(stranger, stranger.received[-1], data)
    changed = set(c.store.database.conn.iterdump()) ^ set(before)
    assert [line for line in changed if "inbox" not in line] == []
