"""What the chat leaves for the models to learn from."""

from bot.core.pickers import short_key
from jobs.training.model_selection import ModelSelection
from storage.community import load_community
from tests.bot.community import EMERGENCY, SKIN, newest, pinged


async def agree(c, *people):
    await c.settle()
    for person in (c.patient, *people):
        await c.press(person, newest(person, "May I learn"), "Yes")


def outcomes(c):
    return [contact.outcome for contact in sorted(c.store.history.contacts())]


def label(c):
    return c.store.history.learnable()[-1].department


async def test_a_doctor_who_was_beaten_to_it_did_not_ignore_it(c):
    doctors = c.doctors(2)
    await agree(c, *doctors)
    await c.ask()
    await c.answer(doctors[0])
    await c.wait(days=2)
    assert outcomes(c) == ["answered", "covered"]


async def test_nor_did_doctors_who_had_no_time_before_it_closed(c):
    await agree(c, *c.doctors(2))
    card = await c.ask()
    await c.say(c.sandbox.person("Vole"), "Oat baths helped me.", c.group, reply_to=card)
    await c.press(c.patient, card, "Close")
    await c.wait(days=2)
    assert outcomes(c) == ["closed", "closed"]


async def test_only_silence_for_a_whole_day_is_ignoring(c):
    doctors = c.doctors(3)
    await agree(c, *doctors)
    await c.ask()
    await c.press(doctors[0], newest(doctors[0], SKIN), "Pass")
    await c.answer(doctors[1], "How long have you had it?")
    await c.wait(hours=25)
    assert outcomes(c) == ["passed", "ignored"]


async def test_a_trial_on_the_usual_threads_tells_a_good_order_from_a_bad_one(c):
    expert = c.doctor("Dr Expert", profile="Eczema, itchy rashes and skin creams")
    other = c.doctor("Dr Other", profile="Moles")
    await agree(c, expert, other)
    for doctor in (expert, other):
        await c.ask()
        await c.answer(doctor)
        await c.pause_typing()
    community = load_community(c.store, c.resources)
    scores = []
    for question in community.history:
        selection = ModelSelection.over(c.resources, community, "doctors", {question.id})
        selection.judge("starter", selection.engine.starter())
        scores.append(round(selection.score("starter"), 2))
    assert scores == [1, 0.63]


async def test_a_clinicians_answer_confirms_their_department_while_it_stands(c):
    doctor, peer = c.doctor(), c.peer()
    await agree(c)
    await c.ask()
    await c.answer(peer, "Oat baths helped me.")
    assert label(c) is None
    await c.answer(doctor)
    assert label(c) == "dermatology"
    await c.press(doctor, newest(doctor, "was delivered"), "Retract")
    assert label(c) is None


async def test_an_answer_does_not_outweigh_a_persons_choice(c):
    doctor = c.doctor("Dr Owl", "dermatology", "allergy")
    await agree(c)
    card = await c.ask()
    await c.answer(doctor)
    await c.forge(c.patient, card, f"route:1:{short_key('allergy')}")
    await c.press(doctor, newest(doctor, "was delivered"), "Retract")
    assert label(c) == "allergy"


async def test_a_stand_in_or_an_emergency_confirms_nothing(c):
    doctor = c.doctor("Dr Owl", "general", "cardiology")
    await agree(c)
    for words in (SKIN, EMERGENCY):
        await c.ask(words)
        assert pinged([doctor], words)
        await c.answer(doctor, about=words)
        assert c.store.replies.has_doctors_answer(c.store.threads.latest_of(c.patient.id)[0].id)
        assert label(c) is None
        await c.pause_typing()
