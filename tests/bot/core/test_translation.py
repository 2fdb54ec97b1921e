from string import Formatter

import pytest
from babel.messages.pofile import read_po

from bot.core.translation import LOCALES
from bot.locales.update import TEMPLATE, extract
from tests.bot.community import having, newest
from tests.bot.console.visiting import sign_in


def read(path):
    with path.open("rb") as file:
        return {message.id: message for message in read_po(file) if message.id}


def blanks(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_the_template_is_up_to_date():
    assert set(read(TEMPLATE)) == {message.id for message in extract() if message.id}, "run `make messages`"


@pytest.mark.parametrize("path", sorted(LOCALES.glob("*.po")), ids=lambda path: path.stem)
def test_every_message_is_translated_with_the_same_blanks(path):
    catalogue = read(path)
    assert [id for id in read(TEMPLATE) if id not in catalogue or not catalogue[id].string or catalogue[id].fuzzy] == []
    assert [id for id, message in catalogue.items() if blanks(id) != blanks(message.string)] == []


async def test_each_person_hears_their_own_language_and_can_change_it(c):
    doctor, patient = c.doctor(), c.sandbox.person("水獭", language="zh-hans")
    await c.say(patient, "手肘上的湿疹很痒，用什么药膏？")
    assert having(patient, "问题 #1 · 皮肤科") and having(doctor, "Question #1 · Dermatology")
    assert "提问" in str([one.description for one in c.sandbox.world.menus.shown_to(patient.id, patient.id, "zh")])
    await c.say(patient, "/language")
    await c.press(patient, patient.received[-1], "English")
    await c.answer(doctor, "Avoid soap.")
    assert "verified clinician" in newest(patient, "Avoid soap.").text


async def test_the_console_follows_the_moderators_language(c, page):
    await c.say(c.moderator, "/language")
    await c.press(c.moderator, c.moderator.received[-1], "中文")
    await sign_in(c, page)
    assert await page.get_by_role("heading", level=1).inner_text() == "审核"
