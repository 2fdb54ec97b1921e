"""Moderators' hours, and whom an alert goes to. The clock starts at noon on a Monday, in UTC."""

import pytest

from bot.emergencies.rota import describe_shifts, parse_shifts
from tests.bot.community import CRISIS, having, newest


def read(text):
    return describe_shifts(parse_shifts(text, ["en", "zh"], "UTC+00:00"), "en")


WRITTEN = {
    "Mon-Fri 09:00-17:00 Europe/London; Sat 10:00-14:00": "Mon-Fri 09:00-17:00 Europe/London; Sat 10:00-14:00 UTC",
    "monday to friday 9am-5pm": "Mon-Fri 09:00-17:00 UTC",
    "Mon-Fri: 9:00 – 17:00.": "Mon-Fri 09:00-17:00 UTC",
    "Mon-Fri from 9 to 17": "Mon-Fri 09:00-17:00 UTC",
    "Mon-Fri 9-17, Sat 10-14": "Mon-Fri 09:00-17:00 UTC; Sat 10:00-14:00 UTC",
    "Mon 9-12, 14-17 UTC+8": "Mon 09:00-12:00 UTC+08:00; Mon 14:00-17:00 UTC+08:00",
    "09:00-17:00 Mon-Fri": "Mon-Fri 09:00-17:00 UTC",
    "Tues and Thurs 18-22 New York": "Tue, Thu 18:00-22:00 America/New_York",
    "weekdays 9-17; weekends": "Mon-Fri 09:00-17:00 UTC; Sat-Sun 00:00-24:00 UTC",
    "Sat,Sun Europe/London": "Sat-Sun 00:00-24:00 Europe/London",
    "Sat 00:00-24:00": "Sat 00:00-24:00 UTC",
    "Fri-Mon 22-6": "Mon, Fri-Sun 22:00-06:00 UTC",
    "every day 18:00-24:00 UTC-5": "Mon-Sun 18:00-24:00 UTC-05:00",
    "Mon-Fri 9-5pm, Sat": "Mon-Fri 09:00-17:00 UTC; Sat 00:00-24:00 UTC",
    "Always": "Mon-Sun 00:00-24:00 UTC",
    "24/7": "Mon-Sun 00:00-24:00 UTC",
    "周一至周五 ９：００－１７：００；周六": "Mon-Fri 09:00-17:00 UTC; Sat 00:00-24:00 UTC",
    "星期一到星期五9:00-17:00 Asia/Shanghai": "Mon-Fri 09:00-17:00 Asia/Shanghai",
}


@pytest.mark.quick
@pytest.mark.parametrize(("text", "meant"), WRITTEN.items())
def test_hours_are_read_as_people_write_them_and_as_the_bot_shows_them(text, meant):
    shown = read(text)
    assert shown.replace("UTC+00:00", "UTC") == meant
    assert read(shown) == shown


@pytest.mark.parametrize(
    "text",
    [
        ";",
        ",",
        "soon",
        "Mon 9",
        "Mon 25-26",
        "Mon 9-9",
        "9-5",
        "6-10pm",
        "Mon 9-17 Mars",
        "Mon-",
        "London",
        "not Mon",
        "Mon;" * 15,
    ],
)
def test_what_is_not_clearly_hours_is_refused(text):
    with pytest.raises(ValueError, match=r"\w"):
        read(text)


@pytest.fixture
async def crane(c):
    person = c.sandbox.person("Moderator Crane")
    await c.say(person, "/start")
    await c.say(c.moderator, f"/moderator {person.id}")
    return person


def alerted(*moderators):
    return [one for one in moderators if having(one, "Possible suicide risk")]


async def test_an_alert_goes_to_whoever_is_on_duty_and_to_all_after_five_minutes(c, crane):
    await c.say(c.moderator, "/duty Mon-Fri 09:00-17:00")
    await c.say(crane, "/duty Mon 22:00-06:00")
    await c.wait(hours=14)
    await c.say(c.patient, CRISIS)
    await c.wait(minutes=4)
    assert alerted(c.moderator, crane) == [crane] and not having(c.moderator, CRISIS)
    assert having(crane, "no doctor is free")
    await c.wait(minutes=1)
    assert CRISIS in newest(c.moderator, "Possible suicide risk").text and having(crane, "Nobody has taken this")


async def test_one_that_is_taken_in_time_wakes_nobody_else(c, crane):
    await c.say(c.moderator, "/duty off")
    await c.say(crane, "/duty always")
    await c.say(c.patient, CRISIS)
    await c.press(crane, newest(crane, "Possible suicide risk"), "Take this")
    await c.wait(minutes=6)
    assert alerted(c.moderator, crane) == [crane]


async def test_with_nobody_on_duty_it_goes_to_all(c, crane):
    for moderator in (c.moderator, crane):
        await c.say(moderator, "/duty Sat")
    await c.say(c.patient, CRISIS)
    assert alerted(c.moderator, crane) == [c.moderator, crane]


@pytest.mark.parametrize("is_announced", [True, False])
async def test_it_does_not_wait_for_one_on_duty_who_cannot_be_reached(c, crane, is_announced):
    await c.say(c.moderator, "/duty off")
    await c.say(crane, "/duty always")
    crane.block() if is_announced else c.sandbox.fail("sendMessage", chat_id=crane.id, status=403, times=None)
    await c.say(c.patient, CRISIS)
    assert alerted(c.moderator)


async def test_review_says_which_hours_have_nobody_in_the_communitys_zone(c, crane):
    await c.set("Time zone", "UTC+8")
    await c.say(c.moderator, "/duty Mon-Fri 09:00-17:00")
    await c.say(crane, "/duty Sat 00:00-06:00 UTC")
    await c.say(c.moderator, "/review")
    gaps = ["Mon-Fri 00:00-09:00, 17:00-24:00", "Sat 00:00-08:00, 14:00-24:00", "Sun 00:00-24:00"]
    assert c.moderator.received[-1].text.splitlines()[-3:] == gaps
    await c.say(crane, "/duty always")
    await c.say(c.moderator, "/review")
    assert "on duty at every hour" in c.moderator.received[-1].text


async def test_a_gap_of_a_few_minutes_is_shown_as_it_is(c):
    await c.say(c.moderator, "/duty 09:10-09:05")
    assert c.moderator.received[-1].text.splitlines()[-1] == "Mon-Sun 09:05-09:10"


async def test_hours_that_cannot_be_read_change_nothing_and_patients_set_none(c):
    await c.say(c.moderator, "/duty Sat")
    await c.say(c.moderator, "/duty after lunch")
    assert "I could not use that" in c.moderator.received[-1].text
    await c.say(c.moderator, "/duty")
    assert "on duty: Sat 00:00-24:00" in c.moderator.received[-1].text
    await c.say(c.patient, "/duty always")
    assert not having(c.patient, "Your hours")
