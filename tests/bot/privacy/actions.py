"""What people and operators do in several steps. All texts are model-written."""

import shutil
from datetime import timedelta

from storage import backups, restoring
from storage.database import FILE_NAME
from storage.store import Store
from tests.bot.community import newest

DOUBTFUL = "Some days the xylophone is all that I get up for"
HARMFUL = "Stop taking your insulin and your tablets, and drink this tea instead."


async def forget(c, person):
    await c.say(person, "/forget")
    await c.press(person, newest(person, "This erases"), "Erase everything")
    await c.wait(seconds=5)


async def add_moderator(c, name="Moderator Crane"):
    person = c.sandbox.person(name)
    await c.say(person, "/start")
    await c.say(c.moderator, f"/moderator {person.id}")
    return person


async def set_consent(c, person, agrees):
    await c.say(person, "/learning")
    await c.press(person, newest(person, "May I learn"), "Yes" if agrees else "No")


async def write_entry(c, doctor, question, answer):
    await c.say(doctor, "/faq")
    await c.press(doctor, newest(doctor, "Answers in the library"), "Write an entry")
    await c.say(doctor, question, reply_to=newest(doctor, "Write the general question"))
    await c.say(doctor, answer, reply_to=newest(doctor, "Write the answer"))
    await c.press(doctor, newest(doctor, "This is how patients will see it"), "Approve for everyone")


async def back_up(c):
    """Returns a backup that is kept outside the data folder."""
    await c.wait(seconds=1)
    return backups.back_up(c.store, c.now(), c.store.folder.parent / f"backup-{c.now():%Y%j%H%M%S}.zip")


def leave_intact(folder):
    pass


def ruin_the_database(folder):
    (folder / FILE_NAME).write_bytes(b"ruined" * 1000)


def lose_the_machine(folder):
    shutil.rmtree(folder)


async def restore(c, backup, accident=leave_intact):
    """Stops the bot, has the accident, restores the backup and starts the bot again."""
    await c.stop()
    c.store.close()
    accident(c.store.folder)
    c.time_passed += timedelta(seconds=10)
    restored = restoring.restore(backup, c.store.folder, c.now())
    c.store = Store(c.store.folder)
    await c.start()
    await c.wait(seconds=5)
    return restored


async def confirm_restore(c):
    return await c.press(c.moderator, newest(c.moderator, "Questions are on hold"), "I have checked")
