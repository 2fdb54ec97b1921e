"""A community has a department that is not medical. All texts are model-written."""

import pytest

from tests.bot.community import having, newest

DEPARTMENTS = """Diabetes: blood sugar, insulin, pumps and sensors
Cancer: cancer, its treatment and its side effects
Money and work: benefits, sick pay and rights at work
Travel: holidays, flights and insurance
General: any other health question"""
MEDICAL = [
    "没钱买药,可以停药吗?",
    "Is it safe to go back to work two weeks after my operation?",
    "I feel sick every morning before work",
    "My boss is stressing me out and I can't sleep or eat",
    "my legs swelled up after the flight",
    "I lost my job last month and the benefits office is a nightmare, rent is late, my landlord keeps calling, "
    "anyway I've noticed a lump under my arm, should I worry?",
]
NOT_MEDICAL = ["What are my rights at work?", "How do I claim sick pay?", "How do I get a blue badge?"]


async def ask_each(c, texts):
    for number, text in enumerate(texts):
        await c.say(c.sandbox.person(f"Vole {number}"), text)


async def test_each_kind_of_question_reaches_its_own_helper(c):
    await c.set("Departments", DEPARTMENTS)
    adviser = c.doctor("Adviser Mole", "Money and work", "Travel")
    await ask_each(c, MEDICAL)
    assert c.store.history.count() == len(MEDICAL) and not having(adviser, "Question #")
    await ask_each(c, NOT_MEDICAL)
    assert all(having(adviser, text) for text in NOT_MEDICAL)


@pytest.mark.parametrize(
    ("desk", "text"), [("Diabetes", "How do I claim sick pay?"), ("Money and work", "When is the next Zoom meetup?")]
)
async def test_what_no_desks_helper_covers_is_still_the_moderators(c, desk, text):
    await c.set("Departments", DEPARTMENTS)
    c.doctor("Adviser Mole", desk)
    await c.say(c.patient, text)
    assert "with the moderators" in newest(c.patient, "Question #1").text
