import pytest
from playwright.async_api import expect

from tests.bot.community import newest
from tests.bot.console.visiting import click, visit


async def test_a_moderator_sets_their_hours_and_sees_the_gaps_and_who_may_be_woken(c, screen):
    willing, _unwilling = c.doctors(2)
    await c.say(willing, "/wake on")
    await visit(c, screen, "/rota")
    await expect(screen.get_by_text("Nobody is on duty now.")).to_be_visible()
    await expect(screen.get_by_role("region", name="woken").get_by_role("listitem")).to_contain_text(["Dr Owl 0"])
    await expect(screen.get_by_text("Dr Owl 1")).to_have_count(0)

    hours = screen.get_by_label("Your hours")
    await hours.fill('Mon-Fri "9-5"')
    assert "could not read" in await click(c, screen, "Save")
    await expect(hours).to_have_value('Mon-Fri "9-5"')
    await hours.fill("Mon-Fri 09:00-17:00")
    await click(c, screen, "Save")
    await expect(screen.get_by_role("region", name="Moderators")).to_contain_text("Moderator Heron on duty now")
    gaps = screen.get_by_role("region", name="Gaps").get_by_role("listitem")
    await expect(gaps).to_have_text(["Mon-Fri 00:00-09:00, 17:00-24:00", "Sat-Sun 00:00-24:00"])
    await c.say(c.moderator, "/duty")
    assert "Mon-Fri 09:00-17:00" in newest(c.moderator, "Your hours").text

    await hours.fill("")
    await click(c, screen, "Save")
    assert c.store.people[c.moderator.id].duty == []


@pytest.mark.parametrize("zone", ["UTC-5", "America/Port-au-Prince"])
async def test_saving_the_hours_as_they_are_shown_changes_nothing(c, console, zone):
    await c.set("Time zone", zone)
    await c.say(c.moderator, "/duty Mon-Wed, Fri 22:00-06:00; Sat 6pm-12am; Sun; Thu 09:30-13:00 Asia/Tokyo")
    shifts = c.store.people[c.moderator.id].duty
    await visit(c, console, "/rota")
    assert await click(c, console, "Save") == "Your hours are saved."
    assert len(shifts) == 4 and c.store.people[c.moderator.id].duty == shifts
