from bot.telegram import flood
from engines.screening.screener import Screener
from tests.chat.community import EMERGENCY, SKIN, having

# The rules see nothing in it. Only the encoder does.
INDIRECT = "My children would have a better life if I were gone"


def chatter(c, count):
    for number in range(count):
        c.moderator.say(f"See you at the picnic on day {number}", c.group)


def alerted(c):
    return [alert.text for alert in c.store.alerts.all_untaken()]


async def test_a_private_emergency_goes_first_then_a_plain_one_in_the_talk_then_an_indirect_one(c, knowledge):
    assert not knowledge.screener.is_suspect(knowledge.reader.read(INDIRECT))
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
    with c.store.transaction():
        c.store.inbox.receive(c.sandbox.world.updates.pending.pop(), c.now(), pressing=False)
        c.store.inbox.mark_skimmed(c.store.inbox.next())
    await c.start()
    await c.settle()
    assert alerted(c) == [INDIRECT]


async def test_an_endless_flood_keeps_only_its_newest_talk_for_the_encoder(c, monkeypatch, caplog):
    monkeypatch.setattr(flood, "MOST_PUT_OFF", 50)
    await c.stop()
    c.patient.say(INDIRECT, c.group)
    c.sandbox.person("Shrew").say(EMERGENCY, c.group)
    chatter(c, 90)
    await c.start()
    await c.settle()
    assert alerted(c) == [EMERGENCY] and "screened by the rules alone" in caplog.text


async def test_one_message_that_fails_takes_no_other_with_it(c, monkeypatch):
    is_suspect = Screener.is_suspect

    def fail_on_one(screener, reading):
        assert "day 7" not in reading.text
        return is_suspect(screener, reading)

    monkeypatch.setattr(Screener, "is_suspect", fail_on_one)
    await c.stop()
    c.patient.say(EMERGENCY, c.group)
    chatter(c, 60)
    await c.start()
    await c.settle()
    assert alerted(c) == [EMERGENCY]
