import pytest

from engines.screening.screener import Screener
from tests.bot.community import EMERGENCY, SKIN, having

INDIRECT = "My children would have a better life if I were gone"


@pytest.fixture(autouse=True)
def a_first_look_that_misses_the_indirect_one(monkeypatch):
    is_suspect = Screener.is_suspect
    monkeypatch.setattr(Screener, "is_suspect", lambda screener, text: text != INDIRECT and is_suspect(screener, text))


def chatter(c, count):
    for number in range(count):
        c.moderator.say(f"See you at the picnic on day {number}", c.group)


def alerted(c):
    return [alert.text for alert in c.store.alerts.all_untaken()]


async def test_a_private_emergency_goes_first_then_a_plain_one_in_the_talk_then_an_indirect_one(c):
    await c.stop()
    c.sandbox.person("Vole").say(INDIRECT, c.group)
    c.sandbox.person("Shrew").say(f"Help. {EMERGENCY}", c.group)
    chatter(c, 80)
    c.patient.say(EMERGENCY)
    c.moderator.say(f"/ask {SKIN}", c.group)
    await c.start()
    await c.settle()
    assert alerted(c) == [EMERGENCY, f"Help. {EMERGENCY}", INDIRECT]
    assert c.store.history[c.store.threads[2].question].text == SKIN
    assert "picnic" not in "".join(c.store.database.iterdump())


async def test_without_a_flood_nothing_is_put_off(c):
    await c.stop()
    c.sandbox.person("Vole").say(INDIRECT, c.group)
    chatter(c, 5)
    c.sandbox.person("Shrew").say(EMERGENCY, c.group)
    await c.start()
    await c.settle()
    assert alerted(c) == [INDIRECT, EMERGENCY]


async def test_answers_and_the_rest_of_a_question_keep_their_turn_in_a_flood(c):
    doctor, card = c.doctor(), await c.ask()
    await c.stop()
    chatter(c, 20)
    c.patient.say("Mostly when I wear wool", c.group)
    c.sandbox.person("Vole").say("Oats were good for mine", c.group, reply_to=card)
    chatter(c, 60)
    await c.start()
    await c.settle()
    assert having(doctor, "Mostly when I wear wool") and having(c.group, "Answer to #1 from a member")


async def test_talk_that_its_author_has_since_asked_is_not_taken_twice(c):
    await c.say(c.moderator, "/noticing on", c.group)
    await c.stop()
    c.patient.say("/ask", c.group, reply_to=c.patient.say(SKIN, c.group))
    chatter(c, 60)
    await c.start()
    await c.settle()
    assert c.store.history[c.store.threads[1].question].text == SKIN and not having(c.group, "Shall I pass")


async def test_talk_that_was_put_off_is_still_screened_after_a_restart(c):
    await c.stop()
    c.patient.say(INDIRECT, c.group)
    c.put_off()
    await c.start()
    await c.settle()
    assert alerted(c) == [INDIRECT]


@pytest.mark.parametrize("text", [INDIRECT, "Tôi muốn tự tử"])
async def test_nothing_is_dropped_however_much_comes_after_it(c, text):
    await c.stop()
    c.patient.say(text, c.group)
    c.put_off()
    with c.store.transaction():
        c.store.database.execute("UPDATE inbox SET id = -1000000 WHERE payload NOT NULL")
    chatter(c, 90)
    await c.start()
    await c.settle()
    assert alerted(c) == [text]


async def test_one_message_that_fails_takes_no_other_with_it(c, monkeypatch):
    is_suspect = Screener.is_suspect

    def fail_on_one(screener, text):
        assert "day 7" not in text
        return is_suspect(screener, text)

    monkeypatch.setattr(Screener, "is_suspect", fail_on_one)
    await c.stop()
    c.patient.say(EMERGENCY, c.group)
    chatter(c, 60)
    await c.start()
    await c.settle()
    assert alerted(c) == [EMERGENCY]


async def test_talk_that_was_put_off_and_then_fails_takes_no_other_with_it(c, monkeypatch, caplog):
    first_opinions = Screener._first_opinions

    def fail_on_one(screener, text, age=None):
        assert not text.endswith("day 7")
        return first_opinions(screener, text, age)

    monkeypatch.setattr(Screener, "_first_opinions", fail_on_one)
    await c.stop()
    c.patient.say(INDIRECT, c.group)
    chatter(c, 9)
    c.sandbox.person("Vole").say(INDIRECT, c.group)
    c.put_off()
    await c.start()
    await c.settle()
    assert alerted(c) == [INDIRECT, INDIRECT] and len(having(c.moderator, "could not process")) == 1
    assert len(having(c.group, "real distress")) == 2 and caplog.text.count("could not be handled") == 1


def test_reading_ahead_changes_no_verdict_and_keeps_no_text(resources):
    screener = resources.screener
    texts = [EMERGENCY, INDIRECT, SKIN, SKIN, "See you at the picnic", ""]
    alone = [screener.screen(text) for text in texts]
    with screener.reading_ahead() as read_ahead:
        for text in [*texts, "One that is never asked for"]:
            read_ahead(text)
        assert [screener.screen(text) for text in texts] == alone
    assert not screener._ahead.verdicts
