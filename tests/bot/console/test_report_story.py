"""The report against a count that is made from the script of a story, and never from the database."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from tests.bot.community import EMERGENCY, newest
from tests.bot.console.reporting import report
from tests.bot.console.visiting import sign_in
from tests.bot.library.entries import OFFER, stock
from tests.bot.questions.test_adverts import ADVERT

IN_THE_LIBRARY = "Which cream helps with acne?"
TEXTS = {
    "I have itchy red eczema on my elbows. What can I put on it?": ("Dermatology", "English", "eczema"),
    "手肘上的湿疹很痒，皮肤发红，应该怎么办？": ("Dermatology", "Chinese", "eczema"),
    "I take pills for hypertension. Should I see a cardiologist?": ("Cardiology", "English", "high blood pressure"),
    IN_THE_LIBRARY: ("Dermatology", "English", "acne"),
}
SKIN, CHINESE, HEART, _ = TEXTS
DOCTORS = {"Dermatology": "Dr Owl", "Cardiology": "Dr Hart"}


@dataclass(frozen=True)
class Scene:
    asker: str
    text: str
    peer_after: int | None = None
    """Minutes from the question."""
    doctor_after: int | None = None
    ending: str | None = "Close"
    """The button that the asker presses, "idle" for a week of silence, or None to leave it open."""


FIRST_SCENES = [
    *(Scene(f"Vole {n}", SKIN, peer_after=2 + n, doctor_after=20 + 10 * n) for n in range(5)),
    *(Scene(f"Panda {n}", CHINESE, doctor_after=61 + n) for n in range(5)),
    # The same people again, each of whom is helped only once.
    *(Scene(f"Vole {n}", HEART, doctor_after=5 + n) for n in range(5)),
    *(Scene(f"Shrew {n}", SKIN, peer_after=30 + n) for n in range(5)),
    *(Scene(f"Mole {n}", IN_THE_LIBRARY, ending="That answers it") for n in range(6)),
    *(Scene(f"Toad {n}", HEART, ending="idle") for n in range(5)),
]
LAST_SCENES = [Scene(f"Newt {n}", HEART, ending=None) for n in range(5)]
SCENES = FIRST_SCENES + LAST_SCENES
EMERGENCIES = [(1, False), (2, False), (3, True), (4, True), (5, False), (6, True), (9, False), (12, True), (20, True)]
EMERGENCIES += [(30, False)]
"""The minutes until each was taken, and whether it was a false alarm."""


async def play(c, scene, people):
    asker = people.get(scene.asker) or people.setdefault(scene.asker, c.sandbox.person(scene.asker))
    card = await c.ask(scene.text, asker)
    number = re.search(r"Question #\d+ ", card.text)[0]
    waited = 0
    for minutes, helper in [(scene.peer_after, "Badger"), (scene.doctor_after, DOCTORS[TEXTS[scene.text][0]])]:
        if minutes:
            await c.wait(minutes=minutes - waited)
            await c.answer(people[helper], about=number)
            waited = minutes
    if scene.ending not in ("idle", None):
        await c.press(asker, card if scene.ending == "Close" else newest(c.group, OFFER), scene.ending)


async def play_what_is_not_counted(c):
    for number, text in enumerate([ADVERT, "How do I donate to the charity?", "Hello!", "Thank you so much"]):
        await c.say(c.sandbox.person(f"Stoat {number}"), text)
    await c.press(c.patient, await c.ask(SKIN), "Withdraw")
    assert [c.store.threads[1].advert, c.store.threads[2].office, c.store.threads[3].state] == [True, True, "withdrawn"]


async def play_emergency(c, number, minutes, is_false):
    await c.say(c.sandbox.person(f"Hare {number}"), EMERGENCY, c.group)
    alert = newest(c.moderator, f"Hare {number}")
    await c.wait(minutes=minutes)
    await c.press(c.moderator, alert, "Take this")
    await c.press(c.moderator, alert, "False alarm" if is_false else "Close the emergency")


def outcome_of(scene):
    if scene.doctor_after:
        return "A clinician answered " + ("within 1 h" if scene.doctor_after <= 60 else "later")
    if scene.peer_after:
        return "Only fellow patients answered"
    return {"idle": "Ended with no answer", None: "Still waiting for an answer"}.get(
        scene.ending, "The library's answer was enough"
    )


def expected_figures():
    answered = [one for one in SCENES if one.peer_after or one.doctor_after]
    helped = {one.asker for one in SCENES if one in answered or one.text == IN_THE_LIBRARY}
    by_doctors = [one for one in SCENES if one.doctor_after]
    taking = [minutes for minutes, _ in EMERGENCIES]
    return {
        "Totals": {"People helped": len(helped), "Questions": len(SCENES), "Possible emergencies": len(EMERGENCIES)},
        "Time to an answer": {
            "Typical time to a first answer": median(one.peer_after or one.doctor_after for one in answered),
            "Typical time to a clinician's answer": median(one.doctor_after for one in by_doctors),
        },
        "How questions were answered": Counter(map(outcome_of, SCENES)),
        "Questions by department": Counter(TEXTS[one.text][0] for one in SCENES),
        "Questions by language": Counter(TEXTS[one.text][1] for one in SCENES),
        "The commonest subjects": Counter(TEXTS[one.text][2] for one in SCENES),
        "Each volunteer's share of the answers": Counter(DOCTORS[TEXTS[one.text][0]] for one in by_doctors)
        + Counter("An unnamed fellow patient" for one in SCENES if one.peer_after),
        "Emergencies and false alarms": Counter(
            "False alarms" if is_false else "Treated as real" for _, is_false in EMERGENCIES
        ),
        "How fast a moderator took each emergency": {
            "Within 5 minutes": sum(minutes <= 5 for minutes in taking),
            "In 5 to 30 minutes": sum(minutes > 5 for minutes in taking),
            "After more than 30 minutes": 0,
            "Not taken, or not timed": 0,
        },
        "Time to take an emergency": {"Typical time to take one": median(taking), "Longest time to take one": 30},
    }


async def test_every_figure_matches_an_independent_count_and_links_to_what_it_counts(c, page):
    people = {name: c.doctor(name, department.lower()) for department, name in DOCTORS.items()} | {"Badger": c.peer()}
    with c.store.transaction():
        c.store.preferences.set("answer_goal_hours", 1)
    await stock(c, IN_THE_LIBRARY, approver="Dr Owl")
    await play_what_is_not_counted(c)
    for scene in FIRST_SCENES:
        await play(c, scene, people)
    await c.wait(days=8)
    for scene in LAST_SCENES:
        await play(c, scene, people)
    for number, emergency in enumerate(EMERGENCIES):
        await play_emergency(c, number, *emergency)
    await sign_in(c, page)

    expected = expected_figures()
    for query, column in [("month=2027-01", "value"), ("month=2027-02", "before_value")]:
        found = await report(c, page, query, column)
        assert {title: {name: float(value) for name, value in found[title].items()} for title in found} == expected
    shares = await report(c, page, "month=2027-01", "percent")
    for title in ("How questions were answered", "Each volunteer's share of the answers"):
        total = sum(expected[title].values())
        assert shares[title] == {name: str(round(100 * n / total, 1)) for name, n in expected[title].items()}

    await page.goto(f"{c.service.url}/report")
    text = await page.content()
    assert not any(private in text for private in ("elbows", "手肘", "chest", "Vole", "Hare", "Badger"))
    links = await page.locator("td a:has(small)").evaluate_all("all => all.map(one => [one.href, one.innerText])")
    assert len(links) == 22
    for address, figure in links:
        assert f"Found: {figure.split()[0]}<" in await (await page.request.get(address)).text(), address
