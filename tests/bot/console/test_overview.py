from playwright.async_api import expect

from tests.bot.community import SKIN, newest
from tests.bot.console.visiting import visit


async def test_it_says_how_much_may_be_learned_from(c, console):
    doctor = c.doctor()
    await c.ask(SKIN, c.sandbox.person("Vole"))
    await c.ask()
    await c.answer(doctor)
    await c.press(c.patient, newest(c.patient, "May I learn"), "Yes")
    await visit(c, console, "/overview")
    await expect(console.get_by_role("main")).to_contain_text("1 of the latest 2. Their answers: 0 of 1.")
