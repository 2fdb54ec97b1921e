from playwright.async_api import expect

from engines.records import Question
from tests.bot.community import EMERGENCY, SKIN
from tests.bot.console.visiting import visit
from tests.bot.console.waiting import add_doubt, add_entry
from tests.bot.members.test_roles import apply
from tests.bot.sandbox.browser import PHONE

MARKUP = '"><img src=x><script>1</script>'


async def test_markup_in_every_field_stays_text_and_every_page_fits_a_phone(c, console):
    await c.set("Departments", f"dermatology, general, {MARKUP}")
    await c.service.background.refresh_engines()
    asker, applicant = c.sandbox.person(MARKUP), c.sandbox.person(MARKUP)
    c.group = c.sandbox.group(MARKUP)
    await c.say(c.moderator, "/setup", c.group)
    doctor = c.doctor(MARKUP, "dermatology", "general", MARKUP, profile=MARKUP)
    form = MARKUP, ["General"], ["Done"], MARKUP, MARKUP, ["English"], ["No quiet hours"], ["Show my name"]
    await apply(c, applicant, "clinician", *form)
    card = await c.ask(f"{SKIN} {MARKUP} {'x' * 300}", asker)
    await c.answer(doctor, MARKUP)
    await c.say(asker, f"{EMERGENCY} {MARKUP}", c.group, reply_to=card)
    with c.store.transaction():
        c.store.replies.update(c.store.replies[1], words=["img", MARKUP[:5]])
        c.store.history.save(
            Question(id="x", title=MARKUP, department=MARKUP, answers=[{"id": 1, "text": MARKUP}]), "import"
        )
    add_entry(c, MARKUP, MARKUP, days_old=400)
    add_doubt(c, MARKUP)
    await c.say(doctor, "/wake on")
    await console.set_viewport_size(PHONE)
    await visit(c, console, "/overview")
    assert await console.locator("img, script").count() == 0
    paths = ["/", "/threads/1", f"/questions?q={MARKUP}", "/questions/2", "/people", f"/people/departments?id={MARKUP}"]
    for path in [*paths, "/departments", "/library", "/rota", "/log"]:
        await visit(c, console, path)
        await expect(console.get_by_role("main")).to_contain_text(MARKUP)
        assert await console.locator("img, main script").count() == 0
