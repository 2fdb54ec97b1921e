"""The chat ranks doctors as the `match` filter does."""

import pytest

from bot.cli.filters import match_filter
from bot.core.pickers import short_key
from bot.matching.live_engines import LiveEngines
from engines.routing.starter import StarterRouter
from tests.bot.community import SKIN, newest, pinged

UNSURE = {"dermatology": 0.4, "allergy": 0.35, "infectious": 0.2, "cardiology": 0.05}


@pytest.fixture
def doctors(c, monkeypatch):
    monkeypatch.setattr(StarterRouter, "route", lambda *_: UNSURE)
    profiles = {"dermatology": "Moles", "allergy": "Eczema, itchy rashes and skin creams", "cardiology": "Hearts"}
    found = {id: c.doctor(id, id, profile=profile) for id, profile in profiles.items()}
    return found | {"second": c.doctor("second", "dermatology", profile="Hair transplants in men")}


async def test_an_unsure_question_goes_to_the_doctors_whom_the_filter_puts_first(c, doctors):
    await c.ask()
    match = match_filter(LiveEngines(c.store, c.resources, {}, serving=False), c.store)
    first = [one["id"] for one in match(c.store.history[c.store.threads[1].question])["doctors"][:2]]
    assert first == ["allergy", "dermatology"]
    assert [ping.helper for ping in c.store.pings.of_thread(1)] == [doctors[id].id for id in first]
    assert "not sure of the department" in newest(doctors["allergy"], SKIN).text
    assert "you cover Dermatology" in newest(doctors["dermatology"], SKIN).text


async def test_the_answer_of_a_likely_departments_doctor_settles_it(c, doctors):
    card = await c.ask()
    await c.answer(doctors["allergy"])
    assert "Allergy" in card.text and "not sure" not in card.text
    assert c.store.history[c.store.threads[1].question].department == "allergy"


async def test_a_persons_choice_replaces_the_probabilities(c, doctors):
    card = await c.ask()
    await c.forge(c.patient, card, f"route:1:{short_key('dermatology')}")
    await c.press(doctors["dermatology"], newest(doctors["dermatology"], SKIN), "Pass")
    assert pinged([doctors["second"]])
    query = c.service.engines.query(c.store.history[c.store.threads[1].question], None, c.now(), bool)
    assert query.departments == {"dermatology": 1}
