import json

from engines.records import Answer, Question
from jobs.training.retraining import Trainer
from tests.bot.community import SKIN, having, newest, pinged
from tests.bot.members.test_roles import apply
from tests.bot.questions.test_attachments import copies, send


def stored_bytes(store):
    files = [path for path in store.folder.rglob("*") if path.is_file() and "backups" not in path.parts]
    return b"".join(path.read_bytes() for path in files)


async def forget(c, person):
    await c.say(person, "/forget")
    await c.press(person, person.received[-1], "Erase everything")
    await c.wait(seconds=5)


async def test_forget_leaves_none_of_a_patients_words_on_disk_or_with_helpers(c):
    doctor, patient = c.doctor(), c.sandbox.person("Quokka Zyx")
    asked = send(patient, "photo", f"{SKIN} zyx-question")
    await c.say(patient, "zyx-fragment")
    patient.edit(asked, f"{SKIN} zyx-edit")
    await c.answer(doctor, "Since when?")
    await c.say(patient, "zyx-follow-up", reply_to=newest(patient, "Since when?"))
    await c.say(patient, "zyx-draft")
    await c.say(patient, "My dad has crushing chest pain zyx-talk", c.group)
    form = ["My own"], "zyx-condition", "2018", ["treatment"], ["English"], ["No quiet hours"], ["unnamed"]
    await apply(c, patient, "patient or carer", *form)
    other = await c.say(c.patient, f"/ask {SKIN} Somebody else's.", c.group)
    await c.say(patient, "zyx-answer", c.group, reply_to=other)
    with c.store.transaction():
        author = c.store.members.of_person(patient.id).id
        c.store.history.save(
            Question(id="old", text="Old?", answers=[Answer(id="a", author=author, text="zyx-old")]), "import"
        )
    assert stored_bytes(c.store).lower().count(b"zyx") > 8

    await forget(c, patient)
    assert b"zyx" not in stored_bytes(c.store).lower() and b"Somebody else's" in stored_bytes(c.store)
    assert not any(having(chat, "zyx") or having(chat, "Zyx") for chat in (doctor, c.moderator, c.group))
    assert not copies(doctor, "photo") and c.store.people.get(patient.id) is None
    assert c.store.database.execute("PRAGMA foreign_key_check").fetchall() == []


async def test_a_doctor_who_is_forgotten_leaves_no_question_stranded(c):
    doctors = c.doctors(4)
    await c.ask(private=True)
    first = pinged(doctors)[0]
    await c.say(first, "/name")
    await c.answer(first, "zyx-answer")
    await forget(c, first)
    assert b"zyx" not in stored_bytes(c.store) and first.name.encode() not in stored_bytes(c.store)
    assert not having(c.patient, "zyx") and not having(c.moderator, first.name)
    assert len(c.store.pings.open_in(1)) == 2


async def test_a_reply_to_an_erased_question_does_not_become_one(c):
    doctor = c.doctor()
    await c.ask(private=True)
    ping = newest(doctor, SKIN)
    await forget(c, c.patient)
    await c.say(doctor, "Avoid soap.", reply_to=ping)
    assert having(doctor, "no longer have that question") and c.store.history.count() == 0


async def test_mydata_hands_over_ones_own_data_and_nobody_elses(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor, "Avoid soap.")
    await c.say(c.patient, "/mydata")
    await c.say(doctor, "/mydata")
    patients, doctors = (
        call.parameters["document"]["content"] for call in c.sandbox.calls if call.method == "sendDocument"
    )
    data = json.loads(patients)
    assert (data["questions"][0]["text"], data["answers_received"][0]["text"]) == (SKIN, "Avoid soap.")
    assert b"Owl" not in patients and b"Avoid soap." in doctors and b"rash" not in doctors and b"Otter" not in doctors


async def test_threads_are_erased_after_the_retention_period_and_privacy_says_when(c):
    await c.set("Days that a question is kept", "30")
    await c.say(c.patient, "/privacy")
    assert having(c.patient, "erased 30 days after")
    with c.store.transaction():
        c.store.history.save(Question(id="old", text="Imported long ago", asked_at="2001-01-01"), "import")
    await c.ask(f"{SKIN} zyx")
    await c.wait(days=8)
    await c.wait(days=20)
    assert b"zyx" in stored_bytes(c.store)
    await c.wait(days=5)
    assert b"zyx" not in stored_bytes(c.store) and c.store.history.count() == 1


async def test_what_someone_says_of_themselves_is_learned_from_only_with_their_consent(c):
    def learned():
        trainer = Trainer(c.store, c.resources, "helpers")
        return [one.diagnosed_at is not None for one in trainer.community.members], len(trainer.sources([]))

    await c.say(c.patient, "/journey 2019")
    assert learned() == ([False], 0)
    await c.press(c.patient, newest(c.patient, "May I learn"), "Yes")
    assert learned() == ([True], 1)
