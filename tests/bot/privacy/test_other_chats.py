"""Erasure, withdrawal and revocation take words out of other people's chats. All texts are model-written."""

import pytest

from engines.records import Member
from tests.bot.community import CRISIS, EMERGENCY, HEART, SKIN, having, newest, pinged
from tests.bot.privacy.actions import DOUBTFUL, HARMFUL, add_moderator, forget, write_entry
from tests.bot.privacy.traces import in_chat, in_chats, is_anywhere, tables_with
from tests.bot.questions.test_attachments import copies, send

SECRET = "我不想活了"


async def take_back(c, how, card):
    await (forget(c, c.patient) if how == "forget" else c.press(c.patient, card, "Withdraw"))


@pytest.mark.parametrize("how", ["forget", "withdraw"])
async def test_no_helpers_ping_list_or_button_keeps_the_words(c, how):
    doctor = c.doctor("Dr Owl", "dermatology", "psychiatry")
    await c.ask(SKIN, c.sandbox.person("Vole"), private=True)
    card = await c.ask(SECRET, private=True)
    await c.say(c.moderator, "/queue")
    await c.say(doctor, "Please rest, and drink plenty of water.")
    assert newest(doctor, "Where does this belong?").button("Answer #2") and having(doctor, SECRET)
    queue = newest(c.moderator, "Waiting for an answer")
    assert SECRET in queue.text
    await take_back(c, how, card)
    assert SECRET not in in_chat(doctor) + queue.text and pinged([doctor])


@pytest.mark.parametrize("how", ["forget", "withdraw"])
async def test_details_photos_and_held_answers_go_with_their_question(c, how):
    doctor, peer = c.doctor(), c.peer()
    await c.say(c.patient, "/journey 2024")
    send(c.patient, "photo", f"{SKIN} zyx-caption")
    await c.pause_typing()
    card = newest(c.patient, "Question #")
    await c.press(c.patient, card, "Also ask fellow patients")
    await c.say(c.patient, "It is on my knees too, zyx-detail", reply_to=card)
    await c.answer(peer, HARMFUL)
    assert copies(peer, "photo") and having(doctor, "zyx-detail") and "zyx" in newest(c.moderator, HARMFUL).text
    await take_back(c, how, card)
    assert "zyx" not in in_chats(c) and not copies(doctor, "photo") and not copies(peer, "photo")


@pytest.mark.parametrize("private", [True, False])
async def test_a_forgotten_patients_cards_and_answers_no_longer_look_live(c, private):
    doctor = c.doctor()
    card = await c.ask(private=private)
    await c.answer(doctor)
    answer = newest(c.patient if private else c.group, "Answer to #1")
    await forget(c, c.patient)
    assert [("Erased" in one.text, one.buttons) for one in (card, answer)] == [(True, [])] * 2


async def test_a_revoked_doctor_keeps_nobody_elses_question_but_keeps_their_own(c):
    doctor, colleague = c.doctor("Dr Owl", "dermatology", "cardiology"), c.doctor("Dr Hare", "cardiology")
    await c.ask(private=True)
    await c.answer(doctor)
    await c.press(c.patient, newest(c.patient, "Answer to #1"), "Accept")
    await c.ask(f"{SKIN} zyx", c.sandbox.person("Vole"), private=True)
    await c.press(doctor, newest(doctor, "zyx"), "Pass")
    await c.say(doctor, "/queue")
    await c.ask(HEART, doctor, private=True)
    await c.answer(colleague, "See your GP this week.", about=HEART)
    assert "Solved" in having(doctor, SKIN)[0].text and "zyx" in newest(doctor, "Waiting for an answer").text
    await c.say(c.moderator, f"/revoke {doctor.id}")
    assert SKIN not in in_chat(doctor) and newest(doctor, "See your GP").button("Accept")


@pytest.mark.parametrize("command", ["/revoke", "/ban"])
async def test_a_revoked_moderator_keeps_no_alert_name_or_conversation(c, doubting, command):
    c.doctor("Dr Zyx")
    crane, talker = await add_moderator(c), c.sandbox.person("Quokka Zyx")
    await c.say(talker, f"{CRISIS} zyx", c.group)
    await c.say(c.sandbox.person("Vole Zyx"), f"{DOUBTFUL} zyx", c.group)
    await c.say(c.patient, f"{EMERGENCY} zyx")
    await c.press(crane, newest(crane, EMERGENCY), "Take this")
    await c.say(c.patient, "Please phone my sister zyx")
    for listing in ("/review", "/people", "/queue"):
        await c.say(crane, listing)
    assert all(words in in_chat(crane) for words in ("Quokka", "Vole", "Otter", "sister", "Dr Zyx"))
    await c.say(c.moderator, f"{command} {crane.id}")
    assert "zyx" not in in_chat(crane).lower() and "Otter" not in in_chat(crane) and having(c.moderator, "Quokka")


async def test_a_former_owner_keeps_no_alert(c):
    await c.say(c.sandbox.person("Quokka"), CRISIS, c.group)
    await c.wait(seconds=5)
    assert having(c.moderator, "Quokka")
    await c.restart({"owner": c.patient.id})
    await c.wait(seconds=5)
    assert "Quokka" not in in_chat(c.moderator)


async def test_words_go_from_a_chat_that_blocked_the_bot_once_it_opens_however_late(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor)
    doctor.block()
    await forget(c, c.patient)
    await c.wait(days=45)
    assert pinged([doctor])
    doctor.unblock()
    await c.settle()
    assert not pinged([doctor])


async def test_a_revocation_does_not_drop_an_edit_that_was_waiting_to_take_words_back(c):
    doctor = c.doctor()
    card = await c.ask(private=True)
    await c.answer(doctor)
    await c.say(c.patient, "It is on my knees too, zyx", reply_to=card)
    doctor.block()
    await c.press(c.patient, newest(c.patient, "Added to #1"), "Take it out")
    await c.say(c.moderator, f"/revoke {doctor.id}")
    assert having(doctor, "zyx")
    doctor.unblock()
    await c.settle()
    assert not having(doctor, "zyx")


async def test_a_clinicians_entries_go_with_them_though_a_roster_has_given_them_another_id(c):
    doctor = c.sandbox.person("Dr Owl")
    await c.say(doctor, "/start")
    with c.store.transaction():
        enrolled = c.store.members.enrol(doctor.id, c.now())
        c.store.members.approve(Member(id=enrolled.id, role="doctor"))
    await write_entry(c, doctor, SKIN, "Use a plain moisturiser, zyx.")
    await c.say(c.patient, f"/faq {SKIN}")
    with c.store.transaction():
        c.store.members.save(Member(id="d7", telegram_id=doctor.id))
    assert having(c.patient, "zyx")
    await forget(c, doctor)
    assert not is_anywhere(c, "zyx")


async def test_an_asker_can_be_erased_though_a_roster_has_given_their_record_to_another_account(c):
    doctor, peer = c.doctor(), c.peer()
    await c.ask(f"{SKIN} zyx", peer, private=True)
    with c.store.transaction():
        c.store.members.save(Member(id="Badger", telegram_id=99))
    assert having(doctor, "zyx")
    await forget(c, peer)
    assert not is_anywhere(c, "zyx") and not tables_with(c.store, peer.id)
