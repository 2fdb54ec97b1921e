import pytest

from tests.bot.community import HEART, SKIN, having, newest, pinged

pytestmark = pytest.mark.quick


async def test_a_group_question_is_carded_pinged_answered_scored_and_accepted(c):
    doctors, peers = c.doctors(3), [c.peer(f"Badger {number}") for number in range(3)]
    cardiologist = c.doctor("Dr Hart", "cardiology")
    card = await c.ask()
    assert "Dermatology" in card.text and "Doctors asked: 2. Fellow patients asked: 2." in card.text
    assert (len(pinged(doctors)), len(pinged(peers)), pinged([cardiologist])) == (2, 2, [])

    first, second = pinged(doctors)
    assert "Why you: you cover Dermatology" in newest(first, SKIN).text
    assert "will be public in Woodland Health" in newest(first, SKIN).text
    await c.answer(first, "Try a plain emollient.")
    answer = newest(c.group, "Try a plain emollient.")
    assert "verified clinician · GP" in answer.text and "not a consultation" in answer.text
    assert "A colleague has answered" in newest(second, SKIN).text
    await c.say(c.moderator, "/review 1")
    assert "%" in newest(c.moderator, "Chance that each answer").text
    assert not having(c.group, "%") and not having(c.patient, "%")

    await c.press(c.patient, answer, "Accept")
    assert "Solved" in card.text and having(first, "was accepted")
    assert [one.accepted for one in c.store.history[c.store.threads[1].question].answers] == [True]
    assert len(having(c.group, "Question #1 ·")) == 1


async def test_a_private_question_goes_to_doctors_alone_and_without_a_name(c):
    doctor, peer = c.doctor(), c.peer()
    await c.say(c.patient, SKIN)
    assert pinged([doctor, peer]) == [doctor]

    await c.press(c.patient, newest(c.patient, "Question #1"), "Also ask fellow patients")
    await c.answer(doctor, "Use an emollient.")
    assert pinged([peer]) and having(c.patient, "Use an emollient.")
    assert not any(having(chat, "Otter") for chat in (doctor, peer, c.moderator, c.group))
    assert not having(c.group, "rash") and not having(c.group, "emollient")


async def test_ask_as_a_reply_takes_ones_own_message_and_nobody_elses(c):
    doctor = c.doctor()
    incoming = await c.say(c.patient, SKIN, c.group)
    await c.say(c.moderator, "/ask", c.group, reply_to=incoming)
    assert not pinged([doctor])
    await c.say(c.patient, "/ask", c.group, reply_to=incoming)
    await c.say(c.patient, "/ask", c.group, reply_to=incoming)
    assert len(having(doctor, SKIN)) == 1 and having(c.group, "already a question")


async def test_a_bare_ask_prompts_for_the_question(c):
    doctor = c.doctor()
    await c.say(c.patient, "/ask", c.group)
    await c.say(c.patient, SKIN, c.group, reply_to=newest(c.group, "What is your question?"))
    assert pinged([doctor])


async def test_a_group_takes_questions_only_after_a_moderators_setup(c):
    doctor, group = c.doctor(), c.sandbox.group("Elsewhere")
    await c.say(c.patient, "/setup", group)
    await c.say(c.patient, f"/ask {SKIN}", group)
    assert having(group, "Only a moderator") and having(group, "once a moderator has sent /setup")
    assert not pinged([doctor])


async def test_a_correction_moves_the_question_and_becomes_the_only_label(c):
    skin, heart = c.doctor(), c.doctor("Dr Hart", "cardiology")
    card = await c.ask()
    question = c.store.threads[1].question
    assert c.store.history[question].department is None

    await c.press(c.patient, card, "Change department")
    await c.press(c.patient, newest(c.group, "Which department"), "Cardiology")
    assert "Cardiology" in card.text and pinged([skin, heart]) == [heart]
    assert c.store.history[question].department == "cardiology"


async def test_a_doctor_reroutes_and_a_bystander_cannot(c):
    skin, heart = c.doctor(), c.doctor("Dr Hart", "cardiology")
    card = await c.ask()
    assert "Only the person who asked" in await c.press(c.sandbox.person("Stoat"), card, "Change department")
    await c.press(skin, newest(skin, SKIN), "Re-route")
    await c.press(skin, newest(skin, "Which department"), "Cardiology")
    assert pinged([skin, heart]) == [heart]


async def test_an_unsure_card_offers_three_departments(c):
    card = await c.ask("Is this normal?")
    assert "not sure of the department" in card.text
    assert len(c.store.threads[1].suggestions) == 3
    await c.press(c.patient, card, c.service.engines.directory.label(c.store.threads[1].suggestions[1]))
    assert "not sure" not in card.text


async def test_withdrawal_takes_the_text_back_from_helpers(c):
    doctor, peer = c.doctor(), c.peer()
    card = await c.ask()
    ping = newest(doctor, SKIN)
    await c.press(c.patient, card, "Withdraw")
    assert not pinged([doctor, peer]) and "Withdrawn" in ping.text
    await c.say(doctor, "Too late?", reply_to=ping)
    assert having(doctor, "Not sent") and not having(c.group, "Too late?")


async def test_a_detail_without_reply_joins_the_open_question_and_says_so(c):
    doctor = c.doctor()
    await c.say(c.patient, SKIN)
    await c.pause_typing()
    await c.say(c.patient, "It started in the spring.")
    assert having(doctor, "spring") and c.store.threads.get(2) is None
    assert newest(c.patient, "Added to #1. Passed on.").buttons == ["Take it out", "Make it a new question"]


async def test_another_subject_is_a_new_question(c):
    doctor = c.doctor("Dr Hart", "cardiology")
    await c.say(c.patient, SKIN)
    await c.pause_typing()
    await c.say(c.patient, HEART)
    assert pinged([doctor], HEART)


async def test_an_edit_changes_the_question_and_makes_no_second_one(c):
    doctor = c.doctor()
    asked = await c.say(c.patient, f"/ask {SKIN}", c.group)
    c.patient.edit(asked, f"/ask {SKIN} It is on my knees too.")
    await c.settle()
    assert len(having(doctor, "on my knees")) == len(having(doctor, SKIN)) == 1
    assert c.store.threads.get(2) is None


@pytest.mark.parametrize("text", ["glucose <4 & >11 <b>rash</b>", "a_i*[ {number} %s rash", "湿疹很痒，用什么药膏？"])
async def test_text_is_relayed_as_it_was_written(c, text):
    doctor = c.doctor("Dr <3 & O'Neil", *c.service.engines.directory.ids)
    await c.say(doctor, "/name")
    await c.ask(text, c.sandbox.person("<3 a_i*["))
    await c.answer(doctor, text)
    assert pinged([doctor], text) and "Dr <3 & O'Neil" in newest(c.group, text).text


async def test_a_question_of_full_length_is_split_and_not_cut(c):
    doctor = c.doctor()
    text = " ".join(f"rash{number}🙂" for number in range(380)) + " eczema"
    await c.say(c.patient, text + " skin" * 50)
    assert all(word in " ".join(part.text for part in doctor.received) for word in text.split())
    assert len(having(doctor, "skin")) >= 1 and doctor.received[-1].buttons


async def test_a_question_in_a_topic_is_carded_there(c):
    forum = c.sandbox.group("Forum", forum=True)
    topic = forum.topic("Skin")
    await c.say(c.moderator, "/setup", forum)
    await c.say(c.patient, f"/ask {SKIN}", forum, topic=topic)
    assert newest(forum, "Question #1").topic == topic
