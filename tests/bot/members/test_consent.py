import pytest

from tests.bot.community import CRISIS, EMERGENCY, HEART, SKIN, having, newest, pinged
from tests.bot.emergencies.test_doubts import ODD, doubting  # noqa: F401

QUESTION = "May I learn"


async def test_learning_is_off_until_consent_and_can_be_taken_back(c):
    await c.ask()
    assert not c.store.history.learnable() and not having(c.group, QUESTION)
    await c.press(c.patient, newest(c.patient, QUESTION), "Yes")
    assert [question.text for question in c.store.history.learnable()] == [SKIN]
    await c.say(c.patient, "/learning")
    await c.press(c.patient, newest(c.patient, QUESTION), "No")
    assert not c.store.history.learnable()


async def test_a_thread_that_never_leaves_the_group_can_be_learned_from(c):
    asker, member = c.sandbox.person("Vole"), c.sandbox.person("Wren")
    asked = await c.say(asker, f"/ask {SKIN}", c.group)
    await c.press(asker, newest(c.group, QUESTION), "Yes")
    answer = await c.say(member, "Oat baths helped me.", c.group, reply_to=asked)
    await c.press(asker, newest(c.group, "Answer to"), "Accept")
    assert c.store.history.count_learnable(None, 10) == (1, 1, 1, 0)

    assert newest(c.group, QUESTION).reply_to is answer
    await c.press(member, newest(c.group, QUESTION), "Yes")
    (question,) = c.store.history.learnable()
    assert [one.accepted for one in question.answers] == [True]
    assert c.store.history.count_learnable(None, 10) == (1, 1, 1, 1)


async def test_it_is_asked_once_and_help_does_not_wait_for_it(c):
    doctor, asker = c.doctor("Dr Owl", "dermatology", "cardiology"), c.sandbox.person("Vole")
    card = await c.ask(SKIN, asker)
    assert c.group.received[-2:] == [card, newest(c.group, QUESTION)]
    await c.ask(HEART, asker)
    await c.say(asker, "/start")
    assert len(having(c.group, QUESTION)) == 1 and not having(asker, QUESTION)
    assert pinged([doctor], SKIN) and pinged([doctor], HEART)


@pytest.mark.parametrize("choice", ["Yes", "No"])
async def test_only_their_own_tap_counts_and_the_group_does_not_see_the_choice(c, choice):
    asker = c.sandbox.person("Vole")
    card = await c.ask(SKIN, asker)
    question = newest(c.group, QUESTION)
    assert "somebody else" in await c.press(c.patient, question, "Yes")
    assert "somebody else" in await c.forge(asker, card, "consent:1")
    assert not c.store.people[asker.id].consent and not c.store.people[c.patient.id].consent

    assert "learn from your messages" in await c.press(asker, question, choice)
    assert c.store.people[asker.id].consent == (choice == "Yes")
    assert not having(c.group, "learn")


async def test_somebody_who_can_be_reached_in_private_is_asked_there(c):
    asker = c.sandbox.person("Vole")
    await c.say(asker, "/help")
    await c.ask(SKIN, asker)
    assert having(asker, QUESTION) and not having(c.group, QUESTION)


@pytest.mark.parametrize("words", [EMERGENCY, CRISIS, ODD])
async def test_nobody_is_asked_beside_an_emergency_or_a_doubt(c, words):
    asker, member = c.sandbox.person("Vole"), c.sandbox.person("Wren")
    asked = await c.say(asker, f"/ask {words}", c.group)
    await c.say(member, "Please ring your own doctor today.", c.group, reply_to=asked)
    await c.say(asker, "/start")
    assert c.store.replies.answers_in(1)
    assert not having(c.group, QUESTION) and not having(asker, QUESTION)
    await c.ask(SKIN, member)
    assert having(c.group, QUESTION)


async def test_an_emergency_stops_a_question_that_has_yet_to_go_out(c):
    asker = c.sandbox.person("Vole")
    c.sandbox.delay(3, chat_id=c.group.id)
    asker.say(f"/ask {SKIN}", c.group)
    await c.say(asker, EMERGENCY, c.group)
    assert not having(c.group, QUESTION) and not c.store.people[asker.id].consent_asked


@pytest.mark.parametrize("with_reply", [True, False])
@pytest.mark.parametrize("words", ["yes", "no", "No thanks", "No, please don't use my messages", "I agree", "不同意"])
async def test_a_typed_choice_reaches_no_doctor_and_is_asked_for_as_a_tap(c, words, with_reply):
    doctor, asker = c.doctor(), c.sandbox.person("Vole")
    await c.say(asker, SKIN)
    seen = [message.text for message in doctor.received]
    await c.say(asker, words, reply_to=newest(asker, QUESTION) if with_reply else None)
    assert [message.text for message in doctor.received] == seen and not c.store.people[asker.id].consent
    assert not having(asker, "feels serious")
    await c.press(asker, newest(asker, "choose with a button"), "Yes")
    assert c.store.people[asker.id].consent


@pytest.mark.parametrize("words", ["No fever though", "It is not on my face", "Yes it bleeds at night"])
async def test_more_of_the_question_is_not_taken_for_a_choice(c, words):
    doctor, asker = c.doctor(), c.sandbox.person("Vole")
    await c.say(asker, SKIN)
    await c.say(asker, words)
    assert having(doctor, words)


async def test_a_no_to_the_doctors_newer_question_is_the_doctors(c):
    doctor, asker = c.doctor(), c.sandbox.person("Vole")
    await c.say(asker, SKIN)
    await c.answer(doctor, "Are you pregnant?")
    await c.say(asker, "Nope")
    assert having(doctor, "Nope")


async def test_a_doctors_typed_yes_is_no_answer_until_they_say_so(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.say(doctor, "/learning")
    await c.say(doctor, "Yes that's fine")
    assert not having(c.patient, "that's fine")
    await c.press(doctor, newest(doctor, "choose with a button"), "Answer #1")
    assert having(c.patient, "that's fine")


async def test_in_a_group_a_reply_to_it_is_about_the_question_unless_it_is_a_choice(c):
    doctor, asker = c.doctor(), c.sandbox.person("Vole")
    await c.ask(SKIN, asker)
    question = newest(c.group, QUESTION)
    await c.say(asker, "It is also on my knees and it bleeds", c.group, reply_to=question)
    await c.say(c.patient, "Oat baths helped me.", c.group, reply_to=question)
    assert having(doctor, "my knees") and c.store.replies.answers_in(1)
    await c.say(asker, "yes", c.group, reply_to=question)
    await c.press(asker, newest(c.group, "choose with a button"), "Yes")
    assert c.store.people[asker.id].consent and question not in c.group.received


async def test_learning_says_what_was_chosen(c):
    await c.say(c.patient, "/learning")
    await c.press(c.patient, newest(c.patient, "At present I do not"), "Yes")
    await c.say(c.patient, "/learning")
    assert "At present I learn" in c.patient.received[-1].text
