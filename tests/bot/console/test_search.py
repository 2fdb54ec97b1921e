import pytest
from playwright.async_api import expect

from bot.console.indexing import index_batch
from engines.lexicon import Lexicon
from engines.records import Answer, Member, Question
from storage.search import find_helpers, matching_questions
from tests.bot.community import EMERGENCY, HEART, SKIN, newest
from tests.bot.console.reporting import add_questions, download, fits
from tests.bot.sandbox.browser import LAPTOP, PHONE

DEPARTMENTS = {"Ear, nose and throat": ["ent"], "耳鼻喉科": ["ent"], "General": ["general"]}
NUMBER = "+44 7911 123456"


def index(store, lexicon):
    while index_batch(store, lexicon):
        pass


def indexed(store):
    return [words.strip() for (words,) in store.database.execute("SELECT words FROM question_index")]


async def search(page, words):
    """Returns the results, once their page has loaded."""
    await page.get_by_role("searchbox").fill(words)
    async with page.expect_navigation():
        await page.keyboard.press("Enter")
    return page.get_by_role("listitem").filter(has=page.get_by_role("link"))


@pytest.mark.parametrize(
    ("text", "query", "is_found"),
    [
        ("Диабет второго типа", "диабет", True),
        ("диабет", "ДИАБЕТ", True),
        ("ΠΌΝΟΣ", "πονος", True),
        ("Fußpilz", "FUSSPILZ", True),
        ("İlaç ağrı", "ilac AĞRI", True),
        ("mon diabète", "diabete", True),
        ("मधुमेह की दवा", "मधुमेह", True),
        ("मधुमेह की दवा", "मधमह", False),
        ("I can’t sleep", "can't", True),
        ("I can't sleep", "can’t", True),
        ("饮食要注意什么？我的血糖很高", "血糖，饮食", True),
        ("饮食要注意什么", "血糖、饮食。", False),
        ("ＨｂＡ１ｃ 7.5", "“hba1c” 7.5.", True),
        ("100% [sic] a*b", "% [sic] a*b", True),
        ("axb", "a*b", False),
        ("ab", "[ab]", False),
        ("before\0after", "after\0", True),
        ("It hurts", "ear, nose and throat hurts", True),
        ("It hurts", "耳鼻喉科", True),
        ("It hurts", "ear", False),
        ("It hurts", "#99999999999999999999", False),
    ],
)
def test_a_question_is_found_however_it_is_typed(store, resources, text, query, is_found):
    with store.transaction():
        store.history.save(Question(id="q", text=text, department="ent"), "import")
    index(store, resources.lexicon)
    assert len(matching_questions(store.database, query, DEPARTMENTS)) == is_found


@pytest.mark.parametrize(
    ("query", "found"),
    [("ПЁТР", "a"), ("o'neil", "b"), ("throat", "a"), ("耳鼻", "a"), ("general", "b"), ("диабет", "c"), ("", "bac")],
)
def test_people_are_found_by_what_their_page_shows(store, query, found):
    store.members.save(Member(id="a", role="doctor", name="Пётр", departments=["ENT"]))
    store.members.save(Member(id="b", role="doctor", name="Dr O’Neil"))
    store.members.save(Member(id="c", role="peer", name="Юля", conditions=["Диабет"]))
    assert [id for id, _ in find_helpers(store.database, query, DEPARTMENTS, None, 10, 0)] == list(found)


def test_the_index_drops_words_with_the_change_that_removes_them(store, resources):
    with store.transaction():
        store.history.save(Question(id="q", text="Old", answers=[Answer(id="a", author="m")]), "import")
    changes = [
        (lambda: store.history.amend("q", text="New"), ["new"]),
        (lambda: store.history.remove_answer("q", "a"), ["new"]),
        (lambda: store.erasure.erase_question("q"), []),
    ]
    index(store, resources.lexicon)
    for change, words in changes:
        with store.transaction():
            change()
        assert indexed(store) == []
        index(store, resources.lexicon)
        assert indexed(store) == words and len(store.question_index.facts()) == len(words)
    assert store.question_index.count_queued() == 0


def test_another_lexicon_finds_the_subjects_again(store, resources):
    with store.transaction():
        store.history.save(Question(id="q", text="My eczema"), "import")
    for lexicon, subject in [(Lexicon([]), ""), (resources.lexicon, "eczema")]:
        index(store, lexicon)
        assert store.question_index.facts().subject.commonest(5) == {subject: 1}


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
async def test_results_are_newest_first_with_a_count_and_pages_that_keep_the_filters(c, console, size):
    for day in [*range(15, 29), *range(1, 15)]:
        add_questions(c, 2, at=f"2026-12-{day:02}T12:00Z", text=f"Eczema on day {day}.", department="dermatology")
    add_questions(c, 3, department="allergy")
    await console.set_viewport_size(size)
    await console.get_by_role("link", name="Questions").click()
    await console.get_by_role("combobox", name="Department").select_option("dermatology")
    await console.get_by_label("From").fill("2026-12-02")
    results = await search(console, "ECZEMA")
    await expect(console.locator("#count")).to_have_text("Found: 54")
    await expect(results.first).to_contain_text("day 28.")
    assert await fits(console)
    await console.get_by_role("link", name="Next").click()
    await expect(results).to_contain_text(["day 3.", "day 3.", "day 2.", "day 2."])
    await expect(console.get_by_text("51–54 of 54")).to_be_visible()
    await expect(console.get_by_role("link", name="Next")).to_have_count(0)
    assert len(await download(c, console, await console.get_by_text("Download as CSV").get_attribute("href"))) == 54
    await console.get_by_role("link", name="Previous").click()
    await expect(results).to_have_count(50)


async def test_a_chat_question_is_found_by_number_and_department_and_shows_its_state(c, console):
    vole = c.sandbox.person("Vole")
    doctor = c.doctor()
    card = await c.ask(SKIN)
    await c.answer(doctor)
    await c.press(c.patient, card, "Close")
    card = await c.ask(f"{HEART} It is my #1 worry.", vole)
    await console.get_by_role("link", name="Questions").click()
    await expect(await search(console, "#1")).to_contain_text(["Closed by the asker. #1"])
    await expect(await search(console, "＃2")).to_have_count(1)
    await expect(await search(console, "cardiology")).to_contain_text(["Open #2"])
    await c.press(vole, card, "Withdraw")
    await expect(await search(console, "worry")).to_have_count(0)
    with c.store.transaction():
        c.store.people.update(c.store.people[c.moderator.id], chosen_language="zh")
    await expect(await search(console, "皮肤科")).to_have_count(1)


async def test_contact_details_that_a_thread_masks_are_neither_shown_nor_found(c, console):
    await c.ask(f"{SKIN} Call me on {NUMBER}", private=True)
    add_questions(c, text=f"Eczema. Call me on {NUMBER}", private=True)
    await console.get_by_role("link", name="Questions").click()
    await expect(await search(console, "call me")).to_have_count(2)
    await expect(await search(console, "7911")).to_have_count(0)
    for path in ("/questions", "/questions.csv", "/questions/2", "/threads/1"):
        text = await (await console.request.get(c.service.url + path)).text()
        assert "Call me on ▒" in text and "123456" not in text, path
    await c.ask(f"{EMERGENCY}. Call me on {NUMBER}", c.sandbox.person("Hare"), private=True)
    await expect(await search(console, "7911")).to_have_count(1)

    await c.say(c.patient, "/forget")
    await c.press(c.patient, newest(c.patient, "This erases"), "Erase everything")
    assert not any("elbows" in words for words in indexed(c.store))


async def test_a_page_says_when_an_import_has_not_all_been_read(c, console, monkeypatch):
    monkeypatch.setattr("bot.console.indexing.HOLD_SECONDS", -1)
    monkeypatch.setattr("bot.console.indexing.SECONDS_BETWEEN_BATCHES", 60)
    monkeypatch.setattr("bot.console.indexing.MOST_WAITED_FOR", 5)
    add_questions(c, 20)
    for path in ("/questions", "/overview", "/report"):
        await console.goto(c.service.url + path)
        await expect(console.get_by_text("questions are still being read")).to_be_visible()
    for path in ("/questions.csv", "/report.csv"):
        assert (await console.request.get(c.service.url + path)).status == 503
