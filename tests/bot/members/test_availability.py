from datetime import timedelta

import pytest


@pytest.mark.parametrize(
    ("hours", "spellings"),
    [
        (8, ["8h", "8 Hours", "8 horas", "8 часов", "8ч", "8小时", "8 小時"]),
        (72, ["3d", "3 day", "3 días", "3д", "3 дня", "3 дн.", "3天"]),
        (336, ["2w", "2 weeks", "2 semanas", "2 недели", "2周"]),
    ],
)
async def test_a_pause_is_understood_in_four_languages(c, hours, spellings):
    doctor = c.doctor()
    for spelling in spellings:
        await c.say(doctor, "/resume")
        await c.say(doctor, f"/pause {spelling}")
        assert c.store.people[doctor.id].paused_until == c.now() + timedelta(hours=hours), spelling


async def test_a_pause_of_no_known_length_is_refused(c):
    doctor = c.doctor()
    for spelling in ("3", "30", "0d", "3 months", "soon"):
        await c.say(doctor, f"/pause {spelling}")
        assert "with a length such as" in doctor.received[-1].text
    assert not c.store.people[doctor.id].is_paused(c.now())
