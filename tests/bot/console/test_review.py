from playwright.async_api import expect

from tests.bot.community import EMERGENCY
from tests.bot.console.waiting import HARMFUL, MEETUP, one_of_each


async def test_every_kind_of_work_is_listed_and_counted_in_the_title(c, console):
    await one_of_each(c)
    await console.reload()
    for words in (EMERGENCY, MEETUP, HARMFUL, "Avoid soap.", "a bit odd", "Nurse Wren", "Can I swim"):
        await expect(console.get_by_role("article").filter(has_text=words)).to_have_count(1)
    await expect(console).to_have_title("(7) Review · CareRelay")
