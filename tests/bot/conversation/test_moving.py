"""One tap moves a message, and a second tap does nothing more."""

from tests.bot.community import HEART, SKIN, having, newest

PHOTO = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]


async def tap_twice(c, person, message, label):
    person.press(message, label)
    await c.press(person, message, label)


def photos(chat):
    return [message for message in chat.received if "photo" in message.extra_fields]


async def test_a_question_keeps_all_its_messages_when_it_is_moved_there_and_back(c):
    doctor = c.doctor("Dr Owl", "dermatology", "cardiology")
    await c.ask(private=True)
    await c.pause_typing()
    await c.say(c.patient, HEART)
    await c.say(c.patient, "I take amlodipine")
    await tap_twice(c, c.patient, newest(c.patient, "Question #2"), "Add it to #1")
    [added] = having(doctor, "More from")
    assert HEART in added.text and "amlodipine" in added.text
    await tap_twice(c, c.patient, newest(c.patient, "Added to #1"), "Make it a new question")
    [ping] = having(doctor, HEART)
    assert "Question #3" in ping.text and "amlodipine" in ping.text and not having(c.patient, "#4")


async def test_what_is_taken_out_can_be_asked_by_itself(c):
    doctor = c.doctor("Dr Owl", "dermatology", "cardiology")
    card = await c.ask(private=True)
    await c.say(c.patient, HEART)
    await tap_twice(c, c.patient, card, "Take out 1")
    await tap_twice(c, c.patient, newest(c.patient, "Taken out of #1"), "Make it a new question")
    assert HEART not in newest(doctor, SKIN).text and "Question #2" in newest(doctor, HEART).text
    assert not having(c.patient, "#3")


async def test_only_the_asker_can_take_something_out(c):
    doctor = c.doctor()
    card = await c.ask()
    await c.say(c.patient, "Mostly when I wear wool", c.group)
    await c.press(c.moderator, card, "Take out 1")
    assert having(doctor, "wool")


async def test_an_album_that_was_asked_about_arrives_whole_and_once(c):
    doctor = c.doctor()
    await c.ask()
    await c.say(doctor, None, photo=PHOTO, caption="Apply it like this", media_group_id="a")
    await c.say(doctor, None, photo=PHOTO, media_group_id="a")
    await tap_twice(c, doctor, newest(doctor, "Where does this belong?"), "Answer #1")
    assert len(having(c.group, "Answer to #1")) == 1 and len(photos(c.group)) == 2


async def test_discarded_words_reach_nobody(c):
    doctor = c.doctor()
    await c.ask()
    await c.say(doctor, "Use a plain moisturiser twice a day.")
    await tap_twice(c, doctor, newest(doctor, "Where does this belong?"), "Discard")
    await c.wait(minutes=11)
    assert having(doctor, "Discarded") and not having(c.group, "moisturiser") and not having(doctor, "not been sent")


async def test_a_moderator_can_take_back_what_went_to_an_asker(c):
    await c.say(c.patient, "When is the next Zoom meetup and how do I donate?")
    await c.say(c.moderator, "On Friday at 6")
    await c.press(c.moderator, newest(c.moderator, "Where does this belong?"), "To the asker")
    await tap_twice(c, c.moderator, newest(c.moderator, "Passed on"), "Take it back")
    assert not having(c.patient, "Friday") and having(c.patient, "taken back")
    assert "A moderator has replied" not in newest(c.patient, "Question #1").text
