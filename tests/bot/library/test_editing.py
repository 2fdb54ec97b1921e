import pytest

from tests.bot.community import CRISIS, EMERGENCY, SKIN, having, newest
from tests.bot.library.entries import ANSWER, OFFER, QUESTION, begin_entry, draft_entry, find, stock
from tests.bot.questions.test_attachments import send

PREVIEW = "how patients will see it"
WHERE = "Where does this belong?"


async def start_from_answer(c, doctor, question=SKIN):
    await c.ask(question, private=True)
    await c.answer(doctor, ANSWER, about=question)
    await c.press(doctor, newest(doctor, "was delivered"), "Add to the library")


async def test_a_clinicians_answer_becomes_an_entry_that_the_next_asker_sees(c):
    doctor = c.doctor()
    await start_from_answer(c, doctor)
    await c.say(doctor, QUESTION)
    preview = newest(doctor, PREVIEW)
    assert QUESTION in preview.text and ANSWER in preview.text and "nothing on that" in (await find(c, c.patient)).text
    await c.press(doctor, preview, "Approve for everyone")
    await c.ask(QUESTION, c.sandbox.person("Vole"))
    (entry,) = c.store.library.offered()
    assert ANSWER in newest(c.group, OFFER).text
    assert (entry.approved_by, entry.approved_at, entry.language) == ("Dr Owl", c.now(), "en")


async def test_tapping_add_again_goes_on_with_the_draft_and_makes_no_second_entry(c):
    doctor = c.doctor()
    await start_from_answer(c, doctor)
    await c.say(doctor, QUESTION)
    await c.press(doctor, newest(doctor, "was delivered"), "Add to the library")
    assert QUESTION in doctor.received[-1].text
    await c.press(doctor, doctor.received[-1], "Approve")
    second = await draft_entry(c, doctor, QUESTION.lower(), "Ask a pharmacist.")
    assert "already has this question" in await c.press(doctor, second, "Approve")


@pytest.mark.parametrize("words", [SKIN, "3天前开始手肘上的湿疹特别痒晚上都睡不着觉应该用什么药膏"])
async def test_an_entry_may_not_repeat_the_patients_words(c, words):
    doctor = c.doctor("Dr Owl", "dermatology", "general")
    await start_from_answer(c, doctor, words)
    await c.say(doctor, words)
    assert "patient's own words" in await c.press(doctor, newest(doctor, PREVIEW), "Approve")
    assert not c.store.library.offered()


async def test_only_clinicians_write_entries(c):
    doctor, peer = c.doctor(), c.peer()
    preview = await draft_entry(c, doctor)
    approval = preview.button("Approve")["callback_data"]
    for person in (peer, c.moderator, c.patient):
        for data in (approval, "entry-new"):
            assert "Only a clinician" in await c.forge(person, person.received[-1], data)
    other = c.doctor("Dr Wren")
    await c.settle()
    assert "out of date" in await c.forge(other, other.received[-1], approval) and not c.store.library.offered()


async def test_an_edit_is_a_draft_until_it_is_approved_and_then_reaches_those_who_were_shown_it(c):
    doctor = c.doctor()
    await stock(c)
    await c.ask(QUESTION)
    await c.press(doctor, await find(c, doctor), "Edit")
    first = newest(doctor, PREVIEW)
    stale = first.button("Approve")["callback_data"]
    await c.press(doctor, first, "Change the answer")
    await c.say(doctor, "Use an ointment.")
    assert "out of date" in await c.forge(doctor, first, stale) and having(c.group, ANSWER)
    preview = newest(doctor, PREVIEW)
    await c.press(doctor, preview, "Approve")
    assert having(c.group, "Use an ointment.") and not having(c.group, ANSWER) and len(c.store.library.offered()) == 1
    await c.press(doctor, preview, "Retire")
    assert "Retired" in preview.text


async def test_a_late_tap_on_discard_does_not_retire_what_was_approved(c):
    doctor = c.doctor()
    preview = await draft_entry(c, doctor)
    stale = preview.button("Discard")["callback_data"]
    await c.press(doctor, preview, "Approve")
    await c.forge(doctor, preview, stale)
    assert c.store.library.offered()


async def test_a_retired_entry_comes_back_by_its_own_button_alone(c):
    doctor = c.doctor()
    preview = await draft_entry(c, doctor)
    stale = preview.button("Approve")["callback_data"]
    await c.press(doctor, preview, "Approve")
    await c.press(doctor, preview, "Edit")
    await c.press(c.moderator, await find(c, c.moderator), "Retire")
    await c.forge(doctor, preview, stale)
    assert "has been retired" in await c.press(doctor, newest(doctor, PREVIEW), "Approve")
    assert not c.store.library.offered()
    await c.press(doctor, preview, "Put it back")
    assert ANSWER in (await find(c, c.patient)).text


async def test_mending_a_typo_mends_the_draft(c):
    doctor = c.doctor()
    await begin_entry(c, doctor)
    question, answer = await c.say(doctor, "Which craem helps?"), await c.say(doctor, "An emolient.")
    doctor.edit(question, QUESTION)
    doctor.edit(answer, ANSWER)
    await c.settle()
    assert QUESTION in doctor.received[-1].text and ANSWER in doctor.received[-1].text


async def test_a_courtesy_or_a_voice_note_is_not_the_entrys_question(c):
    doctor = c.doctor()
    await begin_entry(c, doctor)
    send(doctor, "voice")
    await c.settle()
    assert "in words" in doctor.received[-1].text
    await c.say(doctor, "ok", reply_to=doctor.received[-1])
    assert [draft.question for draft in c.store.library.by_member("Dr Owl")] == [""]


async def test_a_second_message_of_the_answer_reaches_no_patient(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await draft_entry(c, doctor)
    await c.say(doctor, "A steroid cream can help a flare.")
    assert not having(c.patient, "steroid")
    await c.press(doctor, newest(doctor, WHERE), "Add it to the entry's answer")
    assert f"{ANSWER}\nA steroid cream" in newest(doctor, PREVIEW).text


async def test_an_answer_that_took_long_to_write_reaches_no_patient(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await begin_entry(c, doctor)
    await c.say(doctor, QUESTION)
    await c.wait(minutes=15)
    await c.say(doctor, ANSWER)
    assert not having(c.patient, ANSWER)
    await c.press(doctor, newest(doctor, WHERE), "The entry's answer")
    assert ANSWER in newest(doctor, PREVIEW).text


async def test_an_answer_to_a_ping_that_came_meanwhile_is_not_lost_in_the_draft(c):
    doctor = c.doctor()
    await begin_entry(c, doctor)
    await c.say(c.patient, EMERGENCY)
    await c.say(doctor, "Call an ambulance now.")
    await c.press(doctor, newest(doctor, WHERE), "Answer #1")
    assert having(c.patient, "Call an ambulance now.")


async def test_the_prompt_of_a_discarded_draft_catches_nothing(c):
    doctor = c.doctor()
    await c.ask(private=True)
    preview = await draft_entry(c, doctor)
    await c.press(doctor, preview, "Change the answer")
    await c.press(doctor, preview, "Discard")
    await c.say(doctor, "Use a plain moisturiser twice a day.")
    assert having(c.patient, "moisturiser") and preview.text == "Discarded."


async def test_a_clinicians_own_crisis_at_a_prompt_gets_advice_and_a_moderators_eyes(c):
    doctor = c.doctor()
    await begin_entry(c, doctor)
    await c.say(doctor, CRISIS)
    await c.say(c.moderator, "/review")
    assert having(c.moderator, "Might be a suicide risk")
    await c.press(doctor, newest(doctor, "If this is happening now"), "get help here too")
    assert c.store.alerts.open_about(doctor.id)


async def test_cancel_leaves_a_draft_and_frees_the_clinicians_next_words(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.press(doctor, await draft_entry(c, doctor), "Change the answer")
    await c.say(doctor, "/cancel")
    await c.say(doctor, "Use a plain moisturiser twice a day.")
    assert having(c.patient, "moisturiser") and not c.store.library.offered()
