import re
from datetime import UTC, date

import pytest
from playwright.async_api import expect

from bot.console.rendering import duration
from bot.console.report_period import Period
from engines.records import Member
from tests.bot.community import EMERGENCY, SKIN, newest
from tests.bot.console.reporting import add_questions, fits, report
from tests.bot.console.visiting import sign_in
from tests.bot.sandbox.browser import LAPTOP, PHONE

MARKUP = '="><img src=x>'


def tile(page, caption):
    return page.locator(".tiles .card").filter(has=page.get_by_text(caption, exact=True)).locator("dd").first


@pytest.mark.parametrize(
    ("days", "before"),
    [
        ("2027-01-01 2027-01-31", "2026-12-01 2026-12-31"),
        ("2028-03-01 2028-03-31", "2028-02-01 2028-02-29"),
        ("2027-04-01 2027-06-30", "2027-01-01 2027-03-31"),
        ("2027-03-01 2027-03-10", "2027-02-19 2027-02-28"),
        ("2027-03-05 2027-03-05", "2027-03-04 2027-03-04"),
    ],
)
def test_the_period_before_has_as_many_whole_months_or_else_days(days, before):
    period = Period(*map(date.fromisoformat, days.split()), UTC)
    assert list(period.before().fields.values()) == before.split()


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
async def test_a_moderator_picks_a_period_and_follows_a_figure_to_its_questions(c, console, size):
    c.doctor(MARKUP)
    add_questions(c, 7, department="dermatology", answered_by=MARKUP)
    add_questions(c, 5, department="Dermatology")
    add_questions(c, 6, department=MARKUP, text="Is it asthma?")
    add_questions(c, 9, at="2026-11-03T12:00Z", department="cardiology")
    await console.set_viewport_size(size)
    await console.get_by_role("link", name="Report").click()
    await expect(console.get_by_text("This period is not over yet.")).to_be_visible()
    await console.get_by_role("link", name="December 2026").click()
    await expect(tile(console, "People helped")).to_have_text("7")
    departments = console.get_by_role("region", name="Questions by department").locator("tbody tr")
    await expect(departments).to_have_text(
        [re.compile(rf"{row}\s*$") for row in (r"12 67%0 0%", rf"{MARKUP}\s+6 33%0 0%", r"0 0%9 100%")]
    )
    assert await fits(console) and await console.locator("img").count() == 0
    assert (await report(c, console))["Each volunteer's share of the answers"] == {f"'{MARKUP}": "7"}

    await console.get_by_label("From").fill("2026-11-01")
    await console.get_by_role("button", name="Show").click()
    await expect(tile(console, "Questions")).to_have_text("27")
    await expect(console.get_by_text("“Before” is Sep 1, 2026 – Oct 31, 2026")).to_be_visible()
    async with console.expect_download() as download:
        await console.get_by_role("link", name="Download as CSV").click()
    assert '"Questions","count","2026-11-01","2026-12-31","27"' in (await (await download.value).path()).read_text()
    await console.get_by_role("row", name="asthma").get_by_role("link").first.click()
    await expect(console.get_by_role("link", name="Is it asthma?")).to_have_count(6)
    await console.get_by_role("link", name="asthma ✕").click()
    await expect(console.locator("#count")).to_have_text("Found: 27")


async def test_small_counts_leave_no_trace_in_a_number_a_share_a_bar_or_a_name(c, console):
    add_questions(c, 20, department="dermatology")
    add_questions(c, 4, department="cardiology", text="Is it asthma?")
    add_questions(c, 6, department="psychiatry", text="My schizophrenia", author="one person")
    add_questions(c, 8, at="2026-11-03T12:00Z", department="cardiology")
    assert (await report(c, console))["Questions by department"] == {
        "Dermatology": "20",
        "Cardiology": "hidden",
        "All others": "10",
    }
    await console.goto(f"{c.service.url}/report?month=2026-12")
    assert not re.search("psychiatry|schizophrenia|asthma", await console.content(), re.IGNORECASE)
    departments = console.get_by_role("region", name="Questions by department")
    cardiology = departments.get_by_role("row", name="Cardiology")
    await expect(cardiology.get_by_role("link")).to_have_text(["< 5 people", "8 100%"])
    await expect(cardiology.locator("rect.now")).to_have_attribute("width", "0.0%")
    await departments.get_by_role("row", name="All others").get_by_role("link").first.click()
    await expect(console.locator("#count")).to_have_text("Found: 10")


async def test_how_the_service_did_is_shown_though_a_few_were_left_out(c, console):
    c.doctor()
    add_questions(c, 20, answered_by="Dr Owl")
    add_questions(c, 2)
    found = await report(c, console)
    assert found["Each volunteer's share of the answers"] == {"Dr Owl": "20"}
    assert list(found["How questions were answered"].values()) == ["20", "0", "0", "0", "0", "hidden"]


async def test_a_large_count_is_shown_and_the_few_beside_it_cannot_be_placed(c, console):
    add_questions(c, 5, at="2026-11-03T12:00Z", department="cardiology")
    add_questions(c, 5, at="2026-11-03T12:00Z", department="dental")
    add_questions(c, 14, department="dermatology")
    add_questions(c, 3, department="cardiology")
    assert (await report(c, console))["Questions by department"] == {
        "Dermatology": "14",
        **dict.fromkeys(["Cardiology", "Dentistry", "All others"], "hidden"),
    }


async def test_a_count_that_is_too_far_down_its_list_is_not_called_small(c, console):
    for number in range(31):
        add_questions(c, 5 + bool(number), department=f"Ward {number}")
    add_questions(c, 5, at="2026-11-03T12:00Z", department="Ward 0")
    await console.goto(f"{c.service.url}/report?month=2026-12")
    await expect(console.get_by_role("row", name="Ward 0").get_by_role("link").first).to_have_text("in “All others”")


async def test_the_printed_page_explains_itself_to_an_outsider(c, console):
    add_questions(c, 14, answered_by="wren", minutes=95)
    add_questions(c, 3)
    await console.goto(f"{c.service.url}/report?month=2026-12")
    await console.emulate_media(media="print")
    await expect(tile(console, "Typical time to a first answer")).to_have_text("1 h 35 min")
    text = await console.get_by_role("main").inner_text()
    assert all(words in text for words in ("Woodland Health", "the library holds", "“< 5 people” stands for"))
    assert not re.search("hidden|median", text, re.IGNORECASE)


async def test_a_phone_has_room_for_the_whole_of_each_date(c, console):
    await console.set_viewport_size(PHONE)
    await console.goto(f"{c.service.url}/report")
    for field in await console.locator("input[type=date]").all():
        width = (await field.bounding_box())["width"]
        assert width >= await field.evaluate("one => { one.style.width = 'max-content'; return one.offsetWidth }")


@pytest.mark.parametrize(
    ("minutes", "words"),
    [(0.2, "0 min"), (59.7, "1 h"), (95, "1 h 35 min"), (2879.6, "2 days"), (3600, "2 days 12 h")],
)
def test_a_time_is_not_rounded_out_of_recognition(minutes, words):
    assert duration(minutes, str) == words


async def test_a_few_people_hide_every_count_but_each_emergency_is_a_click_away(c, console):
    doctor = c.doctor()
    await c.ask()
    await c.answer(doctor)
    await c.ask(EMERGENCY, c.sandbox.person("Hare"), private=True)
    await c.wait(minutes=7)
    await c.press(c.moderator, next(one for one in c.moderator.received if "Take this" in one.buttons), "Take this")
    found = await report(c, console, "")
    assert found["Time to take an emergency"].pop("Longest time to take one") == "7.0"
    assert {value for section in found.values() for value in section.values()} == {"hidden"}
    await console.set_viewport_size(PHONE)
    await console.goto(f"{c.service.url}/report")
    await tile(console, "Possible emergencies").get_by_role("link").click()
    await expect(console.get_by_role("listitem")).to_contain_text("Taken after 7 min · Moderator Heron")
    assert await fits(console) and "Hare" not in await console.content()


async def test_months_follow_the_communitys_time_zone(c, console):
    with c.store.transaction():
        c.store.preferences.set("time_zone", "Asia/Shanghai")
    add_questions(c, 5, at="2026-11-30T15:59:59Z")
    add_questions(c, 6, at="2026-11-30T16:00:00Z")
    add_questions(c, 7, at="2026-12-31T16:00:00Z")
    add_questions(c, 1, asked_at=None)
    for month, count in [("2026-11", "5"), ("2026-12", "6"), ("2027-01", "7")]:
        assert (await report(c, console, f"month={month}"))["Totals"]["Questions"] == count


async def test_the_figures_follow_a_later_roster_and_an_erasure(c, console):
    add_questions(c, 6, answered_by="wren")
    add_questions(c, 5, author="wren", answered_by="wren", at="2026-11-03T12:00Z")
    volunteers = "Each volunteer's share of the answers"
    assert (await report(c, console))[volunteers] == {"Members who are not volunteers": "6"}
    assert (await report(c, console, "month=2026-11"))["Totals"]["People helped"] == "0"
    with c.store.transaction():
        c.store.members.save(Member(id="wren", name="Nurse Wren", role="doctor", telegram_id=c.patient.id))
    assert (await report(c, console))[volunteers] == {"Nurse Wren": "6"}
    await c.say(c.patient, "/forget")
    await c.press(c.patient, newest(c.patient, "This erases"), "Erase everything")
    found = await report(c, console)
    assert volunteers not in found and found["How questions were answered"]["Ended with no answer"] == "6"


async def test_it_prints_on_two_pages_without_the_controls(c, console):
    for number, department in enumerate(c.service.engines.directory.ids):
        add_questions(c, 5 + number % 3, department=department)
    await console.goto(f"{c.service.url}/report?month=2026-12")
    await console.emulate_media(media="print", color_scheme="dark")
    await expect(console.locator("nav:visible, button:visible, input:visible")).to_have_count(0)
    await expect(console.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert len(re.findall(rb"/Type /Page\b", await console.pdf(format="A4"))) == 2


async def test_a_bad_period_is_refused_and_a_reversed_one_is_turned_round(c, console):
    for path in ("/report", "/report.csv", "/report/emergencies", "/questions", "/questions.csv"):
        for query in ("from=soon", "to=0001-01-01", "from=9999-12-31", "from=2027-02-30"):
            assert (await console.request.get(f"{c.service.url}{path}?{query}")).status == 400
        for query in ("from=1900-01-01&to=2999-12-31", "to=1900-01-01", "volunteer=x&outcome=x&verdict=x&others=x"):
            assert (await console.request.get(f"{c.service.url}{path}?{query}")).ok
    assert (await report(c, console, "from=2026-12-09&to=2026-12-02", "from"))["Totals"]["Questions"] == "2026-12-02"
    await console.context.clear_cookies()
    assert (await console.request.get(f"{c.service.url}/report.csv")).status == 401


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
async def test_overview_keeps_open_questions_apart_and_shows_no_internal_name(c, page, size):
    doctor = c.doctor()
    await c.ask()
    await c.wait(days=8)
    await c.ask(SKIN, c.sandbox.person("Mole"))
    await c.answer(doctor)
    await c.ask(SKIN, c.sandbox.person("Shrew"))
    add_questions(c, at="2027-01-01T12:00Z", answered_by="member-4711")
    await sign_in(c, page)
    await page.set_viewport_size(size)
    await page.get_by_role("link", name="Overview").click()
    await expect(tile(page, "Still open")).to_have_text("2")
    endings = page.locator("section").filter(has_text="How questions ended").locator("td:last-child")
    await expect(endings).to_have_text(["0", "0", "1", "1"])
    await expect(page.get_by_role("main")).to_contain_text("No department")
    assert await fits(page) and "4711" not in await page.get_by_role("main").inner_text()
