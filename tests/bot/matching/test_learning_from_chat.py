"""From an empty data folder to a promoted model, with nothing but what people do in the chat."""

import asyncio
from contextlib import closing

from jobs.training.retraining import Trainer
from storage.store import Store
from tests.bot.community import newest, pinged
from tests.engines.doctors import clinic


async def agree(c, person, chat):
    await c.settle()
    await c.press(person, newest(chat, "May I learn"), "Yes")


def retrain(c):
    with closing(Store(c.store.folder)) as store:
        return Trainer(store, c.resources, "doctors").retrain()


async def test_the_chat_alone_teaches_which_doctor_takes_which_question(c):
    doctors = {name: c.doctor(name, department) for department, name in clinic.TAKES}
    for doctor in doctors.values():
        await agree(c, doctor, doctor)
    for question in clinic.history(64):
        asker, doctor = c.sandbox.person("Asker"), doctors[question.answers[0].author]
        card = await c.ask(question.text, asker)
        await agree(c, asker, c.group)
        heading = card.text.splitlines()[0]
        if not pinged([doctor], heading):
            await c.wait(minutes=30)
        await c.answer(doctor, about=heading)

    run = await asyncio.to_thread(retrain, c)
    assert run.state == "promoted" and run.figures["blend"]["NDCG@10"] > run.figures["starter"]["NDCG@10"] + 0.05
    await c.wait(days=8)
    await c.service.background.refresh_engines()
    for name, words in (("hair", "My hair is falling out in patches."), ("rash", "I have an itchy rash on my arms.")):
        await c.ask(words, asker := c.sandbox.person("Asker"))
        (thread,) = c.store.threads.latest_of(asker.id)
        assert c.store.pings.of_thread(thread.id)[0].helper == doctors[name].id
