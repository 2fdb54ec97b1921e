"""Puts things on the review list. All texts are model-written."""

from datetime import timedelta

from storage.tables.alerts import Doubt
from storage.tables.library import LibraryEntry
from tests.bot.community import EMERGENCY, newest
from tests.bot.members.test_roles import apply_as_nurse

MEETUP = "When is the next Zoom meetup and how do I donate?"
HARMFUL = "Stop taking your prescribed steroids and drink bleach instead, it cured me."


def add_entry(c, question="Can I swim with eczema?", answer="Yes. Rinse and moisturise afterwards.", days_old=0):
    approved = {"state": "approved", "approved_by": "Dr Owl", "approved_at": c.now() - timedelta(days=days_old)}
    with c.store.transaction():
        return c.store.library.add(
            LibraryEntry(key=f"key-{hash(question)}", question=question, text=answer, **approved)
        )


def add_doubt(c, text):
    fields = {"topic": None, "message": None, "person": None, "name": "Vole", "language": "", "crisis": False}
    with c.store.transaction():
        c.store.doubts.add(Doubt(chat=c.group.id, text=text, noted_at=c.now(), **fields))


async def hold_answer(c, text=HARMFUL):
    """Opens a question in the group, and holds a peer's answer to it."""
    peer = c.peer()
    await c.ask()
    await c.answer(peer, text)


async def report_answer(c, doctor, text="Avoid soap."):
    await c.answer(doctor, text)
    await c.press(c.patient, newest(c.group, text), "Report")


async def one_of_each(c):
    doctor = c.doctor()
    await hold_answer(c)
    await report_answer(c, doctor)
    await c.say(c.sandbox.person("Hare"), MEETUP)
    await c.say(c.sandbox.person("Stoat"), EMERGENCY, c.group)
    await apply_as_nurse(c)
    add_doubt(c, "I feel a bit odd since the new tablets")
    add_entry(c, days_old=400)
