import pytest

from tests.bot.community import EMERGENCY, HEART, SKIN, having, newest, pinged

FILE = {"file_id": "f", "file_unique_id": "f"}
MEDIA = {"photo": [FILE | {"width": 1, "height": 1}], "voice": FILE | {"duration": 12}, "document": FILE}


def send(person, kind, caption=None, **options):
    return person.say(None, **{kind: MEDIA[kind]}, **({"caption": caption} if caption else {}), **options)


def copies(chat, kind):
    return [message for message in chat.received if kind in message.extra_fields]


@pytest.mark.parametrize("kind", MEDIA)
async def test_media_travels_both_ways_with_no_sender(c, kind):
    doctor = c.doctor()
    send(c.patient, kind, SKIN)
    await c.settle()
    (copy,) = copies(doctor, kind)
    assert pinged([doctor]) and "Otter" not in str(copy.as_json()) and having(c.patient, "If it is urgent, call")

    send(doctor, kind, reply_to=copy)
    await c.settle()
    (answer,) = copies(c.patient, kind)
    assert "Owl" not in str(answer.as_json()) and having(c.patient, "verified clinician")
    assert c.store.history[c.store.threads[1].question].answers[0].voice_seconds == (12 if kind == "voice" else 0)
    assert "forwardMessage" not in {call.method for call in c.sandbox.calls}


async def test_an_album_is_one_question(c):
    doctor = c.doctor()
    for caption in (f"/ask {SKIN}", None, None):
        send(c.patient, "photo", caption, chat=c.group, media_group_id="album")
    await c.settle()
    assert len(copies(doctor, "photo")) == 3 and c.store.history.count() == 1


async def test_a_question_with_no_text_goes_to_general_until_words_come(c):
    generalist, skin = c.doctor("Dr Wide", "general"), c.doctor()
    send(c.patient, "voice")
    await c.settle()
    assert "General" in newest(c.patient, "Question #1").text and copies(generalist, "voice")
    await c.wait(minutes=10)
    await c.say(c.patient, SKIN, reply_to=newest(c.patient, "a few words"))
    assert "Dermatology" in newest(c.patient, "Question #1").text and pinged([skin]) and copies(skin, "voice")


async def test_an_edited_caption_keeps_its_photo(c):
    doctor = c.doctor()
    c.patient.edit(send(c.patient, "photo", SKIN), SKIN + " Both arms.")
    await c.settle()
    assert having(doctor, "Both arms.") and len(copies(doctor, "photo")) == 1


async def test_copies_are_deleted_when_a_question_is_withdrawn_or_an_answer_retracted(c):
    doctor = c.doctor()
    send(c.patient, "photo", SKIN)
    await c.settle()
    send(doctor, "voice", reply_to=newest(doctor, SKIN))
    await c.settle()
    await c.press(doctor, newest(doctor, "was delivered"), "Retract")
    await c.press(c.patient, newest(c.patient, "Question #1"), "Withdraw")
    assert not copies(doctor, "photo") and not copies(c.patient, "voice")


async def test_a_photo_in_a_follow_up_reaches_only_the_doctor_who_asked_for_it(c):
    first, second = c.doctors(2)
    await c.ask(private=True)
    await c.answer(first, "Can I see it?")
    send(c.patient, "photo", reply_to=newest(c.patient, "Can I see it?"))
    await c.settle()
    assert copies(first, "photo") and not copies(second, "photo")


async def test_a_contact_is_not_passed_on(c):
    doctor = c.doctor("Dr Wide", "general")
    await c.say(c.patient, None, contact={"phone_number": "+000", "first_name": "Otter"})
    assert having(c.patient, "cannot read that or pass it on") and not having(doctor, "Question")


@pytest.mark.parametrize("in_group", [False, True])
async def test_several_short_messages_are_one_question(c, in_group):
    doctor, chat = c.doctor(), c.group if in_group else None
    parts = ["my elbow is bothering me", "there is an itchy eczema rash on the skin", "which cream helps?"]
    sent = [await c.say(c.patient, "/ask " * (in_group and not at) + text, chat) for at, text in enumerate(parts)]
    assert c.store.history.count() == 1 and len(having(doctor, "\n".join(parts))) == 1
    c.patient.edit(sent[1], "there is an itchy psoriasis rash on the skin")
    await c.settle()
    assert having(doctor, "bothering me\nthere is an itchy psoriasis rash on the skin\nwhich cream")


async def test_a_later_fragment_is_screened(c):
    await c.say(c.patient, HEART)
    await c.say(c.patient, EMERGENCY)
    assert len(having(c.patient, "could be an emergency")) == 1 and c.store.threads[1].urgent


@pytest.mark.parametrize("text", ["Hi", "hello doctor!", "Thank you so much 🙏", "你好", "谢谢医生", "👍", "/ask hi"])
async def test_greetings_and_thanks_ping_nobody(c, text):
    before = len(c.patient.received)
    await c.say(c.patient, text)
    assert c.store.history.count() == 0 and len(c.patient.received) == before + 1


async def test_thanks_to_an_answer_pings_nobody_but_a_bare_no_is_passed_on(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor, "Any fever?")
    for text in ("thanks", "No"):
        await c.say(c.patient, text, reply_to=newest(c.patient, "Any fever?"))
    assert [message.text.splitlines()[1] for message in having(doctor, "More from")] == ["No"]
