"""The quiet level of screening. Which messages the model doubts changes with each fit, so these two are made to be."""

import json
import zipfile
from dataclasses import replace

import pytest

from engines.screening.screener import Screener
from storage.backups import back_up
from tests.bot.community import EMERGENCY, SKIN, having, newest

LOW = "Some days the xylophone is all that I get up for"
ODD = "My elbow has an odd marmalade colour since breakfast"
CONTACT = ", says ana@example.com"


@pytest.fixture(autouse=True)
def doubting(monkeypatch):
    screen, doubts = Screener.screen, {LOW: "suicide", ODD: "emergency"}

    def doubt(screener, text, age=None, conversations=()):
        screening = screen(screener, text, age)
        danger = doubts.get(text.removesuffix(CONTACT))
        return replace(screening, emergency=False, crisis=False, doubt=danger) if danger else screening

    monkeypatch.setattr(Screener, "screen", doubt)


async def listed(c, words=LOW):
    await c.say(c.moderator, "/review")
    return [message for message in having(c.moderator, "❔") if words in message.text][-1]


def is_stored(c, word):
    return word in "".join(c.store.database.iterdump())


async def test_in_a_group_nobody_is_told_until_a_moderator_looks(c):
    before = len(c.group.received), len(c.moderator.received)
    await c.say(c.patient, LOW, c.group)
    await c.wait(minutes=30)
    assert (len(c.group.received), len(c.moderator.received)) == before
    assert "Might be a suicide risk\nFrom Patient Otter in Woodland Health" in (await listed(c)).text


async def test_in_private_it_gets_one_gentle_line_and_still_reaches_a_doctor(c):
    doctor = c.doctor("Dr Owl", "general", "dermatology", "orthopaedics")
    await c.set("Emergency number", "112")
    await c.say(c.patient, ODD)
    await c.pause_typing()
    await c.say(c.patient, ODD)
    (line,) = having(c.patient, "If this feels serious")
    assert "112" in line.text and having(doctor, ODD) and not having(c.patient, "could be an emergency")
    assert "Otter" not in (await listed(c, ODD)).text


async def test_it_is_gone_after_two_days_from_the_database_and_the_moderators_chat(c):
    await c.say(c.sandbox.person("Vole Unseen"), LOW, c.group)
    await listed(c)
    await c.wait(hours=47)
    assert is_stored(c, "xylophone")
    await c.wait(hours=1)
    assert not (is_stored(c, "xylophone") or is_stored(c, "Vole Unseen") or having(c.moderator, LOW))


async def test_no_backup_holds_it(c):
    await c.say(c.patient, LOW, c.group)
    with zipfile.ZipFile(back_up(c.store, c.now())) as backup:
        copy = backup.read("carerelay.db")
    assert b"Woodland Health" in copy and b"xylophone" not in copy and is_stored(c, "xylophone")


async def test_its_sender_can_see_it_and_erase_it(c):
    await c.say(c.patient, LOW, c.group)
    await listed(c)
    await c.say(c.patient, "/mydata")
    (sent,) = (call.parameters["document"]["content"] for call in c.sandbox.calls if call.method == "sendDocument")
    assert json.loads(sent)["messages_listed_for_review"][0]["text"] == LOW
    await c.say(c.patient, "/forget")
    await c.press(c.patient, c.patient.received[-1], "Erase everything")
    assert not (is_stored(c, "xylophone") or having(c.moderator, LOW))


async def test_withdrawing_the_question_takes_it_off_the_list(c):
    card = await c.ask(ODD, private=True)
    entry = await listed(c, ODD)
    await c.press(c.patient, card, "Withdraw")
    assert "no longer on the review list" in entry.text and not c.store.doubts.newest_first()


async def test_a_moderator_can_dismiss_it_and_nobody_else_can(c):
    await c.say(c.patient, LOW, c.group)
    entry = await listed(c)
    await c.forge(c.patient, c.patient.received[0], "dismiss:1")
    assert is_stored(c, "xylophone")
    await c.press(c.moderator, entry, "Looks fine")
    assert not (is_stored(c, "xylophone") or having(c.moderator, LOW))
    assert "no longer" in await c.forge(c.moderator, entry, "raise:1")


async def test_a_moderator_can_raise_the_alarm_once(c):
    card = await c.ask(ODD)
    entry = await listed(c, ODD)
    await c.press(c.moderator, entry, "Raise the alarm")
    await c.forge(c.moderator, entry, "raise:1")
    assert len(having(c.group, "could be an emergency")) == 1 and "Call your local emergency number now" in card.text
    assert ODD in newest(c.moderator, "raised by a moderator").text


async def test_a_reply_to_the_entry_does_not_become_a_question(c):
    await c.say(c.patient, LOW, c.group)
    await c.say(c.moderator, "Are you all right?", reply_to=await listed(c))
    assert having(c.moderator, "Not sent") and not c.store.threads.get(1)


async def test_alerts_come_first_on_the_list(c):
    await c.say(c.sandbox.person("Vole"), EMERGENCY, c.group)
    await c.say(c.patient, LOW, c.group)
    await listed(c)
    assert [message.text[0] for message in c.moderator.received[-3:-1]] == ["🚨", "❔"]


@pytest.mark.parametrize("minutes", [1, 20])
async def test_a_raised_message_stays_urgent_when_it_becomes_a_question(c, minutes):
    await c.say(c.patient, ODD, c.group)
    await c.press(c.moderator, await listed(c, ODD), "Raise the alarm")
    await c.wait(minutes=minutes)
    await c.press(c.patient, newest(c.group, "could be an emergency"), "Also ask the doctors")
    assert c.store.threads[1].urgent and len(c.store.alerts.of_thread(1)) == 1 and not c.store.doubts.newest_first()


async def test_a_dismissed_message_is_not_listed_again_when_it_is_moved(c):
    await c.ask(private=True)
    await c.pause_typing()
    message = await c.say(c.patient, ODD)
    await c.press(c.moderator, await listed(c, ODD), "Looks fine")
    await c.press(
        c.patient, next(one for one in c.patient.received if one.reply_to is message and one.buttons), "new question"
    )
    assert c.store.threads.get(2) and not c.store.doubts.newest_first()


async def test_raising_an_edit_does_not_reopen_a_withdrawn_question(c):
    message = await c.say(c.patient, SKIN)
    await c.press(c.patient, newest(c.patient, "Question #"), "Withdraw")
    c.patient.edit(message, ODD)
    await c.press(c.moderator, await listed(c, ODD), "Raise the alarm")
    assert c.store.threads[1].state == "withdrawn" and having(c.patient, "could be an emergency")


@pytest.mark.parametrize("is_a_reply", [False, True])
async def test_talk_that_a_flood_put_off_is_not_listed_after_its_sender_is_erased(c, is_a_reply):
    earlier = await c.say(c.moderator, "Good morning", c.group)
    await c.say(c.patient, "/forget")
    await c.stop()
    c.patient.say(LOW, c.group, reply_to=earlier if is_a_reply else None)
    c.put_off()
    c.patient.press(c.patient.received[-1], "Erase everything")
    await c.start()
    await c.settle()
    assert having(c.patient, "Your data is erased") and not is_stored(c, "xylophone")


async def test_a_tap_on_words_that_have_since_been_edited_does_not_dismiss_the_new_ones(c):
    message = await c.say(c.patient, ODD, c.group)
    entry = await listed(c, ODD)
    c.patient.edit(message, LOW)
    await c.settle()
    await c.forge(c.moderator, entry, "dismiss:1")
    assert [doubt.text for doubt in c.store.doubts.newest_first()] == [LOW]


async def test_after_an_alarm_it_joins_the_open_alert(c):
    await c.say(c.patient, EMERGENCY, c.group)
    await c.say(c.patient, LOW, c.group)
    assert LOW in newest(c.moderator, EMERGENCY).text and not c.store.doubts.newest_first()


async def test_taking_it_out_takes_it_off_the_list(c):
    card = await c.ask(private=True)
    await c.say(c.patient, LOW)
    assert is_stored(c, "xylophone")
    await c.press(c.patient, card, "Take out")
    assert not is_stored(c, "xylophone")


async def test_an_anonymous_doubt_does_not_join_another_anonymous_alert(c):
    for text in (EMERGENCY, LOW):
        await c.say(c.patient, text, c.group, sender_chat=c.group.as_json())
    assert not having(c.moderator, LOW)
    assert await listed(c)


async def test_contact_details_in_a_private_doubt_are_masked_until_it_is_an_alarm(c):
    await c.say(c.patient, LOW + CONTACT)
    entry = await listed(c)
    assert not having(c.moderator, CONTACT)
    await c.press(c.moderator, entry, "Raise the alarm")
    assert having(c.moderator, CONTACT)
