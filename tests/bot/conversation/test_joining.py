"""Which messages make one question, and which do not."""

from datetime import timedelta

from tests.bot.community import HEART, SKIN, having, newest

COFFEE = "Badger, still on for coffee? I am at 12 Mill Lane now"
KNEE = ["My knee hurts", "since I fell on Tuesday", "it is swollen, should I get an x-ray?"]


async def test_talk_to_somebody_else_does_not_join_a_groups_question(c):
    doctor = c.doctor()
    card = await c.ask()
    await c.say(c.patient, COFFEE, c.group)
    assert not having(doctor, "Mill Lane") and "Added" not in card.text


async def test_the_asker_sees_what_was_added_and_can_take_it_out(c):
    doctor = c.doctor()
    card = await c.ask()
    await c.say(c.patient, "Mostly when I wear wool", c.group)
    assert "Added (1): Mostly when I wear wool" in card.text and having(doctor, "wool")
    await c.press(c.patient, card, "Take out 1")
    assert "wool" not in card.text and not having(doctor, "wool")


async def test_words_from_just_before_a_question_are_shown_and_can_be_taken_out(c):
    doctor = c.doctor()
    await c.say(c.patient, "Happy birthday Badger!")
    await c.say(c.patient, SKIN)
    card = newest(c.patient, "Question #1")
    assert "Added (1): Happy birthday" in card.text and having(doctor, "birthday")
    await c.press(c.patient, card, "Take out 1")
    assert having(doctor, SKIN) and not having(doctor, "birthday")


async def test_messages_written_hours_apart_during_downtime_are_not_joined(c):
    doctor = c.doctor("Dr Owl", "dermatology", "cardiology")
    await c.settle()
    await c.stop()
    c.patient.say(SKIN)
    c.time_passed += timedelta(hours=3)
    c.patient.say(HEART)
    await c.start()
    await c.settle()
    assert "Question #1" in newest(doctor, SKIN).text and "Question #2" in newest(doctor, HEART).text


async def test_messages_written_together_during_downtime_are_joined(c):
    doctor = c.doctor("Dr Owl", "orthopaedics")
    await c.settle()
    await c.stop()
    for text in KNEE:
        c.patient.say(text)
    c.time_passed += timedelta(hours=3)
    await c.start()
    await c.settle()
    assert "\n".join(KNEE) in newest(doctor, "Question #1").text


async def test_three_quick_messages_on_a_new_subject_are_one_question(c):
    doctor = c.doctor("Dr Owl", "dermatology", "orthopaedics")
    await c.ask(private=True)
    await c.wait(minutes=10)
    for text in KNEE:
        await c.say(c.patient, text)
    assert "\n".join(KNEE) in newest(doctor, "Question #2").text and not having(c.patient, "#3")


async def test_after_a_bare_ask_only_its_sender_asks(c):
    doctor, vole = c.doctor("Dr Owl", "dermatology", "cardiology"), c.sandbox.person("Vole")
    await c.say(c.patient, "/ask", c.group)
    await c.say(vole, HEART, c.group)
    await c.say(vole, HEART, c.group, reply_to=newest(c.group, "What is your question?"))
    assert not having(c.group, "Question #")
    await c.say(c.patient, SKIN, c.group)
    assert having(doctor, SKIN) and not having(doctor, HEART)
