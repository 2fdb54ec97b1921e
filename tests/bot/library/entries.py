"""Library entries for tests. All texts are model-written."""

from storage.tables.library import LibraryEntry
from tests.bot.community import newest

QUESTION = "Which cream helps with eczema?"
ANSWER = "Use a plain emollient several times a day, and avoid soap."
OFFER = "A clinician has answered a question like"


async def stock(c, question=QUESTION, answer=ANSWER, approver=None):
    """Adds an approved entry, as an import does."""
    with c.store.transaction():
        entry = LibraryEntry(
            key=question, question=question, text=answer, state="approved", approved_by=approver, approved_at=c.now()
        )
        c.store.library.add(entry)
    await c.settle()
    await c.service.background.refresh_engines()


async def find(c, person, words="eczema"):
    """Returns what /faq finds."""
    await c.say(person, f"/faq {words}")
    return person.received[-1]


async def begin_entry(c, doctor):
    await c.say(doctor, "/faq")
    await c.press(doctor, newest(doctor, "Answers in the library"), "Write an entry")


async def draft_entry(c, doctor, question=QUESTION, answer=ANSWER):
    """Returns the preview."""
    await begin_entry(c, doctor)
    await c.say(doctor, question)
    await c.say(doctor, answer)
    return newest(doctor, "how patients will see it")
