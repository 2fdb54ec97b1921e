import math

import pytest

from bot.matching import live_engines
from bot.matching.live_engines import Refresh
from engines.records import Answer, Question
from tests.bot.community import SKIN, newest, pinged
from tests.bot.members.test_privacy import forget


async def habits(c, *members):
    c.service.engines._rebuilt = Refresh()
    await c.service.background.refresh_engines()
    return c.service.engines.models.community.activity.of(members)


async def test_answers_and_passes_count_without_consent_until_they_are_erased(c):
    willing, passing = c.doctors(2)
    await c.ask()
    await c.press(passing, newest(passing, SKIN), "Pass")
    await c.answer(willing)
    counted = await habits(c, willing.name, passing.name)
    assert not c.store.history.learnable()
    assert counted.answers.tolist() == [1, 0] and counted.misses.tolist() == [0, 0.25]

    await forget(c, c.patient)
    assert not (await habits(c, willing.name, passing.name)).responsiveness().any()


async def test_a_wait_runs_from_the_helpers_own_ping(c):
    await c.ask()
    await c.wait(hours=3)
    doctor = c.doctor()
    await c.wait(minutes=1)
    await c.wait(minutes=10)
    await c.answer(doctor)
    (response,) = c.store.history.responses()
    assert 599 < response.wait < 661


async def test_a_starter_that_stands_in_knows_who_answers(c):
    peers = [c.peer(name) for name in ("Badger", "Marten", "Stoat", "Weasel")]
    with c.store.transaction():
        c.store.history.save(Question(id="old", text="Old?", answers=[Answer(id="a", author="Weasel")]), "import")
    await habits(c)
    c.service.engines.follow_departments()
    await c.ask()
    assert peers[3] in pinged(peers)


def test_a_thread_counts_once_for_each_helper_and_never_for_its_asker(store):
    said = [("helper", "03:00"), ("helper", "02:00"), ("asker", "04:00"), (None, "05:00")]
    answers = [Answer(id=at, author=author, answered_at=f"1970-01-01T{at}Z") for author, at in said]
    question = Question(id="q", author="asker", asked_at="1970-01-01T01:30Z", text="Why?", answers=answers)
    with store.transaction():
        store.history.save(question, "import")
    (response,) = store.history.responses()
    assert response == ("q", "helper", True, pytest.approx(7_200, abs=0.01), pytest.approx(1_800, abs=0.01))


async def test_a_doctor_who_answers_is_asked_first_without_consent_or_training(c):
    doctors = c.doctors(3)
    for number in range(3):
        await c.ask(f"{SKIN} ({number})")
        for doctor in doctors[:2]:
            if pinged([doctor], f"({number})"):
                await c.press(doctor, newest(doctor, f"({number})"), "Pass")
        await c.answer(doctors[2])
    await habits(c)
    await c.ask(f"{SKIN} (last)")
    assert not c.store.history.learnable()
    assert c.store.pings.of_thread(4)[0].helper == doctors[2].id
    assert "helping lately" in newest(doctors[2], "(last)").text


async def test_between_rebuilds_a_new_answer_counts_in_the_same_ranker(c):
    doctor = c.doctor()
    await habits(c)
    engines = c.service.engines
    ranker = engines.models.doctors
    engines._rebuilt = Refresh(rested_at=math.inf)
    await c.ask()
    await c.answer(doctor)
    await c.service.background.refresh_engines()
    assert engines.models.doctors is ranker and ranker.roster.habits.answers.tolist() == [1]


async def test_questions_too_old_to_be_read_still_count_as_activity(c, monkeypatch):
    monkeypatch.setattr(live_engines, "QUESTIONS_READ", 2)
    doctor = c.doctor()
    with c.store.transaction():
        for day in (3, 1, 2):
            answers = [Answer(id="a", author=doctor.name)]
            question = Question(id=f"day {day}", text="Why?", asked_at=f"2020-01-0{day}T00:00Z", answers=answers)
            c.store.history.save(question, "import")
    (answered,) = (await habits(c, doctor.name)).answers
    community = c.service.engines._load_community(c.store)
    assert [(one.id, len(one.answers)) for one in community.history] == [("day 2", 1), ("day 3", 1)]
    assert round(answered) == 3
