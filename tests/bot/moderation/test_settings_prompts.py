"""Moderators answer a setting's prompt without Reply. All texts are model-written."""

import pytest

from tests.bot.community import CRISIS, having, newest


async def open_prompt(c, title):
    await c.say(c.moderator, "/settings")
    await c.press(c.moderator, newest(c.moderator, "Settings"), title)


@pytest.mark.parametrize("taps_reply", [False, True])
@pytest.mark.parametrize("number", ["999", "911", "112", "1-800-555-0100"])
async def test_an_emergency_number_is_no_emergency(c, number, taps_reply):
    await open_prompt(c, "Emergency number")
    await c.say(c.moderator, number, reply_to=c.moderator.received[-1] if taps_reply else None)
    assert c.store.preferences.get("emergency_number") == number
    assert not c.store.alerts.all_open() and not having(c.moderator, "could be an emergency")


async def test_a_value_never_goes_to_a_patient_who_is_waiting(c):
    await c.say(c.patient, "When is the next Zoom meetup and how do I donate?")
    await open_prompt(c, "Time zone")
    await c.say(c.moderator, "Europe/London")
    assert c.store.preferences.get("time_zone") == "Europe/London"
    await open_prompt(c, "Terms")
    await c.say(c.moderator, "hang on I need to look it up")
    assert not having(c.patient, "From a moderator")


async def test_a_value_can_be_looked_up_first(c):
    await open_prompt(c, "Crisis line")
    await c.wait(minutes=12)
    await c.say(c.moderator, "116 123")
    assert c.store.preferences.get("crisis_number") == "116 123"


async def test_a_moderators_own_crisis_after_a_prompt_is_still_one(c):
    await open_prompt(c, "Crisis line")
    await c.say(c.moderator, f"{CRISIS}, 100 of them")
    assert c.store.alerts.all_open() and not c.store.preferences.get("crisis_number")
