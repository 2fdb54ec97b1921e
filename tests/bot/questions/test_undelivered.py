"""What could not be delivered does not count, and its sender is told. All texts are model-written."""

import pytest

from tests.bot.community import CRISIS, SKIN, having, newest, pinged

VOICE = {"file_id": "v", "file_unique_id": "v", "duration": 9}
PHOTO = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]
WORDS = "Use a plain moisturiser twice a day."


def media_in(chat, kind):
    return [message for message in chat.received if kind in message.extra_fields]


async def take_a_crisis(c):
    await c.say(c.patient, CRISIS)
    await c.press(c.moderator, newest(c.moderator, "Possible suicide"), "Take this")


@pytest.mark.parametrize("refusal", ["voice is forbidden", "no right to send photos", "original is deleted"])
async def test_an_answer_whose_media_is_refused_does_not_count(c, refusal):
    doctors = c.doctors(4)
    in_group = refusal == "no right to send photos"
    card = await c.ask(private=not in_group)
    chat = c.group if in_group else c.patient
    doctor = pinged(doctors)[0]
    if in_group:
        c.group.refused_media.add("photo")
    elif refusal == "voice is forbidden":
        c.patient.refuse_voice()
    media = {"photo": PHOTO} if in_group else {"voice": VOICE}
    sent = doctor.say(None, reply_to=newest(doctor, SKIN), **media)
    if refusal == "original is deleted":
        doctor.delete(sent)
    await c.settle()

    assert having(doctor, "I could not deliver") and not having(doctor, "was delivered")
    assert not having(doctor, "You answered") and "A doctor has answered" not in card.text
    assert not any(message.button("Accept") for message in chat.received)
    await c.wait(minutes=31)
    assert len(pinged(doctors)) == 4
    await c.say(doctor, WORDS, reply_to=newest(doctor, "I could not deliver"))
    assert having(chat, WORDS) and "A doctor has answered" in card.text


async def test_an_answer_to_a_patient_who_has_blocked_the_bot_counts_once_they_are_back(c):
    doctor = c.doctor()
    card = await c.ask(private=True)
    c.patient.block()
    await c.answer(doctor)
    assert having(doctor, "I could not deliver") and not having(doctor, "You answered")
    c.patient.unblock()
    await c.settle()
    assert len(having(c.patient, WORDS)) == 1 and "A doctor has answered" in card.text
    assert having(doctor, "was delivered") and having(doctor, "You answered")


async def test_an_answer_retracted_before_it_could_be_delivered_never_arrives(c):
    doctor = c.doctor()
    await c.ask(private=True)
    c.patient.block()
    await c.answer(doctor)
    await c.press(doctor, newest(doctor, "has not been delivered"), "Retract")
    c.patient.unblock()
    await c.settle()
    assert not having(c.patient, WORDS) and not having(c.patient, "retracted")


async def test_a_doctor_is_told_when_their_correction_does_not_arrive(c):
    doctor = c.doctor()
    await c.ask(private=True)
    sent = await c.answer(doctor)
    c.patient.block()
    doctor.edit(sent, "Use a plain moisturiser once a day.")
    await c.settle()
    assert having(doctor, "may still see the old words")


@pytest.mark.parametrize("obstacle", ["block", "refuse_voice"])
async def test_a_moderators_undelivered_message_does_not_say_passed_on(c, obstacle):
    await take_a_crisis(c)
    getattr(c.patient, obstacle)()
    await c.say(c.moderator, None, voice=VOICE)
    assert having(c.moderator, "has not been delivered") and not having(c.moderator, "Passed on")


async def test_a_person_is_told_when_their_voice_does_not_reach_the_moderator(c):
    await take_a_crisis(c)
    c.moderator.refuse_voice()
    await c.say(c.patient, None, voice=VOICE)
    assert having(c.patient, "has not been delivered") and not having(c.patient, "Passed on to a moderator")


async def test_a_spoken_question_goes_on_to_a_doctor_who_takes_voice(c):
    doctors = c.doctors(3, "general")
    for doctor in doctors[:2]:
        doctor.refuse_voice()
    await c.say(c.patient, None, voice=VOICE)
    assert media_in(doctors[2], "voice")
    assert "Doctors asked: 1." in newest(c.patient, "Question #1").text


async def test_a_follow_up_that_its_doctor_cannot_get_goes_to_another(c):
    doctors = c.doctors(3)
    await c.ask(private=True)
    author = pinged(doctors)[0]
    await c.answer(author)
    c.sandbox.fail("sendMessage", chat_id=author.id, status=403, times=None)
    await c.say(c.patient, "Can I use it on my face too?", reply_to=newest(c.patient, WORDS))
    assert len(pinged([doctor for doctor in doctors if doctor is not author], "on my face")) == 2


@pytest.mark.parametrize("loss", ["bot removed", "original deleted", "group upgraded"])
async def test_a_lost_photo_is_not_blamed_on_the_doctors_who_are_pinged_next(c, loss):
    doctors = c.doctors(6)
    group = c.sandbox.group("Old Circle", members=[c.moderator, c.patient], supergroup=False)
    await c.say(c.moderator, "/setup", group)
    asked = await c.say(c.patient, None, group, caption=f"/ask {SKIN}", photo=PHOTO)
    first = pinged(doctors)
    {
        "bot removed": group.remove_bot,
        "original deleted": lambda: c.patient.delete(asked),
        "group upgraded": group.upgrade,
    }[loss]()
    await c.wait(minutes=31)
    later = [doctor for doctor in pinged(doctors) if doctor not in first]
    assert len(later) == 2 and all(c.store.people[doctor.id].reachable for doctor in doctors)
    assert len(having(c.patient, "Please send it again") + having(group, "Please send it again")) == 1
    assert loss == "group upgraded" or all(having(doctor, "could not bring you") for doctor in later)


async def test_an_answer_follows_a_group_that_has_been_upgraded(c):
    doctor = c.doctor()
    group = c.sandbox.group("Old Circle", members=[c.moderator, c.patient], supergroup=False)
    await c.say(c.moderator, "/setup", group)
    await c.say(c.patient, f"/ask {SKIN}", group)
    group.upgrade()
    await c.say(doctor, None, reply_to=newest(doctor, SKIN), caption=WORDS, photo=PHOTO)
    assert having(group, WORDS) and len(media_in(group, "photo")) == 1 and having(doctor, "was delivered")


async def test_a_retraction_a_correction_and_an_answer_overtake_waiting_cards(c):
    doctor = c.doctor()
    for number in range(3):
        await c.ask(f"{SKIN} ({number})")
    await c.answer(doctor, "Take 40 tablets every morning.", about="(0)")
    receipt = newest(doctor, "was delivered")
    to_correct = await c.answer(doctor, "Take 50 mg every evening.", about="(1)")
    wrong = newest(c.group, "Take 40 tablets")

    # The group is closed to the bot for a while, so that everything below is waiting at once.
    await c.stop()
    for number in range(8):
        c.sandbox.person(f"Vole {number}").say(f"/ask {SKIN} (crowd {number})", c.group)
    doctor.say(WORDS, reply_to=newest(doctor, "(2)"))
    doctor.press(receipt, "Retract")
    doctor.edit(to_correct, "Take 5 mg every evening.")
    c.group.remove_bot()
    await c.start()
    await c.settle()
    first_call = len(c.sandbox.calls)
    c.group.add_bot()
    await c.settle()

    calls = [call.parameters for call in c.sandbox.calls[first_call:]]
    sent = [call.get("text", "") for call in calls if call.get("chat_id") == c.group.id]

    def turn(words):
        return next(at for at, text in enumerate(sent) if words in text)

    amends = [turn(words) for words in ("Please do not rely", "retracted by its author", "Correction")]
    assert max(amends) < turn(WORDS) < turn("Question #")
    assert "Take 40" not in wrong.text and len(having(c.group, "Question #")) == 11
