"""Words that arrive by a side door, and copies that could be left behind."""

from engines.records import Member
from tests.bot.community import CRISIS, EMERGENCY, HEART, SKIN, having, newest, pinged
from tests.bot.members.test_privacy import forget
from tests.bot.questions.test_attachments import copies, send


async def test_ask_in_reply_to_ones_own_question_is_screened_and_passed_on(c):
    doctor = c.doctor()
    asked = await c.say(c.patient, f"/ask {SKIN}", c.group)
    await c.say(c.patient, f"/ask {CRISIS}", c.group, reply_to=asked)
    assert having(c.moderator, "suicide risk") and having(doctor, CRISIS)


async def test_an_emergency_calls_back_a_doctor_whose_ping_had_expired(c):
    doctor = c.doctor()
    card = await c.ask(private=True)
    await c.wait(hours=25)
    before = len(doctor.received)
    await c.say(c.patient, EMERGENCY, reply_to=card)
    assert any(EMERGENCY in message.text for message in doctor.received[before:])


async def test_an_emergency_told_to_a_moderator_reaches_the_doctors(c):
    await c.ask(private=True)
    await c.press(c.moderator, newest(c.moderator, "no doctor is free"), "Message asker")
    await c.say(c.moderator, "How are you?", reply_to=c.moderator.received[-1])
    doctor = c.doctor()
    await c.say(c.patient, EMERGENCY, reply_to=newest(c.patient, "How are you?"))
    assert having(doctor, EMERGENCY)


async def test_a_follow_up_edited_into_an_emergency_reaches_the_next_doctor(c):
    first = c.doctor()
    await c.ask(private=True)
    await c.answer(first, "Since when?")
    incoming = await c.say(c.patient, "Since Monday.", reply_to=newest(c.patient, "Since when?"))
    second = c.doctor("Dr Wren")
    c.patient.edit(incoming, EMERGENCY)
    await c.settle()
    assert having(second, EMERGENCY)


async def test_a_late_unthreaded_answer_does_not_become_a_question(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.wait(hours=25)
    await c.say(doctor, "Avoid soap.")
    await c.press(doctor, newest(doctor, "Where does this belong?"), "Answer #1")
    assert having(c.patient, "Avoid soap.") and c.store.history.count() == 1


async def test_a_doctors_thumbs_up_does_not_stop_the_waves(c):
    doctor = c.doctor()
    card = await c.ask()
    await c.say(doctor, "👍", c.group, reply_to=card)
    await c.answer(doctor, "Thanks")
    assert c.store.threads[1].needs_doctor and having(doctor, "does not count as an answer")


async def test_an_edit_that_goes_nowhere_says_so_once(c):
    typo = await c.say(c.patient, f"/aks {SKIN}", c.group)
    for text in (SKIN, HEART):
        c.patient.edit(typo, f"/ask {text}")
    await c.settle()
    assert len(having(c.group, "send it as a new message")) == 1


async def test_a_peers_own_crisis_in_a_reply_is_screened(c):
    peer = c.peer()
    await c.ask()
    await c.answer(peer, CRISIS)
    assert having(peer, "real distress") and having(c.moderator, "suicide risk")


async def test_a_refused_group_message_is_tried_again_when_the_group_speaks(c):
    doctor = c.doctor()
    await c.ask()
    c.sandbox.fail(chat_id=c.group.id, status=400, description="Bad Request: TOPIC_CLOSED")
    await c.answer(doctor, "Avoid soap.")
    await c.wait(minutes=11)
    assert not having(c.group, "Avoid soap.")
    await c.say(c.moderator, "Lovely weather", c.group)
    assert having(c.group, "Avoid soap.")


async def test_after_an_upgrade_each_urgent_question_raises_its_alert(c):
    doctor, c.group = c.doctor(), c.sandbox.group("Small", supergroup=False)
    await c.say(c.moderator, "/setup", c.group)
    for name in ("Vole", "Hare"):
        await c.ask(person=c.sandbox.person(name))
    c.group.upgrade()
    await c.settle()
    for ping in having(doctor, SKIN):
        await c.press(doctor, ping, "Mark urgent")
    assert len(having(c.moderator, "A reply to this message will be public")) == 2


async def test_after_the_asker_leaves_their_photo_still_travels_and_hiding_still_reaches_the_group(c):
    peer = c.peer()
    send(c.patient, "photo", f"/ask {SKIN}", chat=c.group)
    await c.settle()
    await c.answer(peer, "Oat baths helped me.")
    assert having(c.group, "Oat baths")
    c.group.see_off(c.patient.user)
    doctor = c.doctor()
    await c.settle()
    await c.press(c.moderator, newest(c.moderator, "Chance that"), "Hide 1")
    assert copies(doctor, "photo") and not having(c.group, "Oat baths") and not having(c.patient, "Oat baths")


async def test_forgetting_and_withdrawing_reach_queue_lists(c):
    vole = c.sandbox.person("Vole")
    card = await c.ask(SKIN, vole)
    await c.ask(HEART, private=True)
    await c.say(c.moderator, "/queue")
    assert HEART in newest(c.moderator, "Waiting for an answer").text
    await forget(c, c.patient)
    assert not having(c.moderator, "blood pressure")
    await c.say(c.moderator, "/queue")
    assert SKIN in newest(c.moderator, "Waiting for an answer").text
    await c.press(vole, card, "Withdraw")
    assert not having(c.moderator, SKIN)


async def test_erasing_a_record_that_changed_accounts_leaves_no_orphan(c):
    doctor, new_account = c.doctor(), c.sandbox.person("Owl again")
    card = await c.ask()
    await c.answer(doctor, "Avoid soap.")
    c.store.members.save(Member(id="Dr Owl", telegram_id=new_account.id))
    await forget(c, new_account)
    await c.say(c.patient, EMERGENCY, c.group, reply_to=card)
    assert having(c.moderator, "Possible emergency") and not having(c.group, "Avoid soap.")


async def test_one_thread_that_cannot_be_drawn_stops_no_other(c, caplog):
    doctors = c.doctors(4)
    await c.ask(f"{SKIN} (broken)")
    await c.answer(pinged(doctors)[0])
    await c.press(c.patient, newest(c.group, "Question #1"), "Ask another doctor")
    await c.ask(f"{SKIN} (sound)")
    c.store.database.execute("UPDATE replies SET role = 'damaged'")
    await c.wait(minutes=31)
    assert len(pinged(doctors, "(sound)")) == 4 and having(c.moderator, "about #1 could not be sent")
    assert "Question #1 could not be shown" in caplog.text


async def test_the_asker_cannot_reopen_what_a_moderator_closed(c):
    await c.ask(private=True)
    await c.press(c.moderator, newest(c.moderator, "no doctor is free"), "Close")
    await c.say(c.patient, "Why did you close it?", reply_to=newest(c.patient, "has closed"))
    assert c.store.threads[1].state == "moderated"
