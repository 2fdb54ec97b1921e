import asyncio
from contextlib import closing

from storage.store import Store
from tests.bot.community import having, newest
from tests.bot.library.entries import stock

REWORDINGS = [
    "Can I drink alcohol while taking metformin?",
    "Is alcohol safe with metformin at my sister's wedding?",
    "Is it ok to drink alcohol on metformin?",
    "Can I have alcohol when I take metformin?",
]
SUBJECTS = "These subjects keep coming"


async def ask_repeatedly(c, consent):
    for number, text in enumerate(REWORDINGS):
        asker = c.sandbox.person(f"Vole {number}")
        await c.say(asker, "/start")
        if consent:
            await c.forge(asker, asker.received[-1], "consent:1")
        await c.ask(text, asker, private=True)


async def test_the_approver_is_reminded_once_a_year_and_can_renew(c):
    doctor = c.doctor()
    await stock(c, approver="Dr Owl")
    await c.wait(days=364)
    assert not having(doctor, "Please review")
    for _ in range(3):
        await c.wait(days=1)
    (reminder,) = having(doctor, "Please review")
    await c.press(doctor, reminder, "It is still right")
    assert "2028-01-06" in reminder.text and not having(doctor, "Please review")


async def test_renewing_keeps_an_entrys_language(c):
    doctor = c.doctor()
    await stock(c, "¿Qué crema ayuda con el eccema?", "Un emoliente.", "Dr Owl")
    c.store.library.update(c.store.library[1], language="es")
    await c.wait(days=366)
    await c.press(doctor, newest(doctor, "Please review"), "It is still right")
    assert c.store.library[1].language == "es"


async def test_clinicians_are_offered_a_recurring_subject_once_in_lexicon_terms(c):
    doctor, peer = c.doctor(), c.peer()
    await ask_repeatedly(c, consent=True)
    for _ in range(2):
        await c.wait(days=1)
    (offer,) = having(doctor, SUBJECTS)
    assert "metformin" in offer.text and "wedding" not in offer.text and not having(peer, SUBJECTS)
    await stock(c, REWORDINGS[0], "A little is usually fine.")
    await c.wait(days=1)
    await c.say(doctor, "/faq")
    assert "metformin" not in doctor.received[-1].text


async def test_questions_without_consent_make_no_subject(c):
    doctor = c.doctor()
    await ask_repeatedly(c, consent=False)
    await c.wait(days=1)
    assert not having(doctor, SUBJECTS)


async def test_a_refresh_does_not_undo_a_change_that_has_yet_to_commit(c):
    await stock(c)
    engines = c.service.engines
    with closing(Store(c.store.folder)) as other:
        with c.store.transaction():
            c.store.library.update(c.store.library[1], state="retired")
            engines.refresh_library(c.store, embed=False)
            refresh = asyncio.create_task(asyncio.to_thread(engines.refresh_library, other, embed=True))
            await asyncio.sleep(0.3)
        await refresh
    assert not engines.library.entries
