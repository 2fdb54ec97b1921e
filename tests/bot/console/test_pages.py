from playwright.async_api import expect

from bot.console.rendering import marked
from engines.records import Question
from storage.tables.alerts import Doubt
from storage.tables.models import Model
from tests.bot.community import EMERGENCY, SKIN, having, newest, pinged
from tests.bot.console.visiting import click
from tests.bot.members.test_roles import apply, apply_as_nurse
from tests.bot.sandbox.browser import PHONE

MARKUP = '"><img src=x><script>1</script>'


async def test_every_action_on_a_thread_works_and_is_logged(c, console):
    doctor, other = c.doctor(), c.doctor("Dr Hart", "cardiology")
    await c.ask(private=True)
    for text in ("Avoid soap.", "Drink bleach."):
        await c.answer(doctor, text)
        await c.press(c.patient, newest(c.patient, text), "Report")
    await console.reload()
    await console.get_by_role("link", name="#1").click()
    await click(c, console.get_by_role("article").filter(has_text="Avoid soap."), "Keep")
    await click(c, console.get_by_role("article").filter(has_text="Drink bleach."), "Hide")
    assert having(c.patient, "Avoid soap.") and not having(c.patient, "bleach")

    await console.get_by_label("Ping someone else").select_option(label="Dr Hart · Cardiology")
    await click(c, console, "Ping")
    await console.get_by_label("Department").select_option("allergy")
    await click(c, console, "Re-route")
    await console.get_by_label("Message asker").fill("How are you now?")
    await click(c, console, "Send")
    assert await click(c, console, "Close the question") == "Closed."
    assert pinged([other]) and having(c.patient, "How are you now?") and having(c.patient, "#1 · Allergy")
    logged = [(one.moderator, one.action) for one in c.store.moderator_actions.of_thread(1)]
    assert logged == [
        (c.moderator.id, name) for name in ("keep", "hide", "assign", "reroute", "message-asker", "close")
    ]
    assert "Otter" not in await console.content()


async def test_doubts_and_false_alarms_are_settled_from_the_review_page(c, console):
    for number, text in enumerate([MARKUP, "A second doubt"]):
        fields = {"topic": None, "person": number + 1, "name": "Vole", "language": "", "crisis": False}
        with c.store.transaction():
            c.store.doubts.add(Doubt(chat=c.group.id, message=None, text=text, noted_at=c.now(), **fields))
    await console.reload()
    await click(c, console.get_by_role("article").filter(has_text=MARKUP), "Looks fine")
    await click(c, console, "Raise the alarm")
    assert having(c.group, "could be an emergency") and having(c.moderator, "A second doubt")
    await c.say(c.patient, EMERGENCY, c.group)
    await console.reload()
    await click(c, console.get_by_role("article").filter(has_text=EMERGENCY), "False alarm")
    assert having(c.group, "taken back this notice") and not c.store.doubts.newest_first()
    await console.goto(f"{c.service.url}/overview")
    await expect(console.locator(".tiles .card").filter(has_text="False alarms").locator("dd")).to_have_text("1")


async def test_a_private_asker_is_named_only_to_whoever_took_the_emergency_and_that_is_logged(c, console):
    await c.ask(EMERGENCY, private=True)
    await console.goto(f"{c.service.url}/threads/1")
    await expect(console.get_by_role("button", name="Show who asked")).to_have_count(0)
    await click(c, console, "Take this")
    assert "Otter" not in await console.content()
    await click(c, console, "Show who asked")
    await expect(console.get_by_role("main")).to_contain_text("Patient Otter")
    await expect(console.get_by_role("main")).to_contain_text("Moderator Heron: Saw who asked")


async def test_a_low_scoring_thread_can_be_marked_as_seen(c, console):
    doctor = c.doctor()
    await c.ask()
    await c.answer(doctor, "Try a cream.")
    await console.reload()
    await click(c, console, "Mark as seen")
    await expect(console.get_by_text("Nothing needs you now.")).to_be_visible()


async def test_people_are_approved_declined_paused_and_revoked(c, console):
    declined, nurse = await apply_as_nurse(c), await apply_as_nurse(c)
    await console.get_by_role("link", name="People").click()
    await click(c, console, "Decline")
    await click(c, console, "Approve")
    await click(c, console, "Pause")
    await c.ask()
    assert having(declined, "did not approve") and not pinged([nurse])
    await click(c, console, "Resume")
    assert pinged([nurse])
    await click(c, console, "Revoke")
    assert not pinged([nurse])
    await click(c, console, "Approve")
    assert c.store.members.of_person(nurse.id).verified


async def test_models_are_retrained_and_rolled_back(c, console, resources, tmp_path):
    (tmp_path / "files").mkdir()
    basis = {"encoder": resources.reader.encoder.version, "departments": c.service.engines.directory.ids}
    figures = {f"calibration 3 {part}": 0.3 for part in ("predicted", "observed", "count")}
    described = {
        "rows": 0,
        "first_asked_at": None,
        "last_asked_at": None,
        "seed": 0,
        "device": "cpu",
        "figures": figures,
    }
    with c.store.transaction():
        model = Model(engine="acceptance", kind="starter", name="starter", trained_at=c.now(), **basis, **described)
        c.store.models.register(model, tmp_path / "files", [], set())
    await console.get_by_role("link", name="Models").click()
    await expect(console.get_by_role("img", name="Calibration")).to_be_visible()
    await click(c, console, "Roll back")
    await click(c, console.get_by_role("region", name="Doctors"), "Retrain")
    assert c.store.models.good_ids() == [] and [run.engine for run in c.store.runs.queued()] == ["doctors"]


async def test_search_finds_english_and_chinese_and_pages(c, console):
    with c.store.transaction():
        for number in range(60):
            c.store.history.save(Question(id=str(number), text=f"Eczema case {number}"), "import")
        c.store.history.save(Question(id="zh", text="孩子的湿疹 100% 很痒"), "import")
    await console.get_by_role("link", name="Questions").click()
    results = console.get_by_role("listitem").get_by_role("link")
    for words, count in [("湿疹", 1), ("%", 1), ("' OR 1 --", 0), ("case ECZEMA", 50)]:
        await console.get_by_role("searchbox").fill(words)
        async with console.expect_navigation():
            await console.keyboard.press("Enter")
        await expect(results).to_have_count(count)
    await console.get_by_role("link", name="Next").click()
    await expect(results).to_have_count(10)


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
    await console.set_viewport_size(PHONE)
    for path in ("/", "/threads/1", f"/questions?q={MARKUP}", "/questions/2", "/people", "/overview", "/log"):
        await console.goto(c.service.url + path)
        await expect(console.get_by_role("main")).to_contain_text(MARKUP)
        assert await console.locator("img, script").count() == 0
        assert (await console.locator("html").bounding_box())["width"] <= PHONE["width"]
        assert await console.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path


def test_weighty_words_are_marked_whole_in_either_script():
    pieces = marked("Rest, not interest. 多喝水", ["rest", "喝水"])
    assert [piece for piece, weighty in pieces if weighty] == ["Rest", "喝水"]
    assert "".join(piece for piece, _ in pieces) == "Rest, not interest. 多喝水"
