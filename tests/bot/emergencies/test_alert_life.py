"""An alert, from the first words until a moderator closes it. All texts are model-written."""

import pytest

from bot.moderation.worklist import worklist
from tests.bot.community import CRISIS, EMERGENCY, SKIN, having, newest

CHILD = "My toddler has swallowed a bottle of bleach and is not waking up"
UNTAKEN = "Nobody has taken"


async def second_moderator(c):
    person = c.sandbox.person("Moderator Crane")
    await c.say(person, "/start")
    await c.say(c.moderator, f"/moderator {person.id}")
    return person


async def take(c, moderator, words):
    await c.press(moderator, newest(moderator, words), "Take this")


@pytest.mark.parametrize("minutes", [0, 20])
@pytest.mark.parametrize("private", [True, False])
async def test_a_second_danger_is_a_new_message_under_its_own_title(c, private, minutes):
    chat = c.patient if private else c.group
    await c.say(c.patient, EMERGENCY, chat)
    await c.wait(minutes=minutes)
    before = len(c.moderator.received)
    await c.say(c.patient, CRISIS, chat)
    assert any(CRISIS in one.text and "suicide risk" in one.text for one in c.moderator.received[before:])
    assert having(chat, "crisis line")


async def test_a_new_danger_is_a_new_message_to_the_moderator_who_has_taken_it(c):
    await c.say(c.patient, EMERGENCY)
    await take(c, c.moderator, "Possible emergency")
    before = len(c.moderator.received)
    await c.say(c.patient, CRISIS)
    assert any("suicide risk" in one.text for one in c.moderator.received[before:])
    assert having(c.patient, "crisis line")


async def test_one_persons_two_emergencies_are_taken_and_closed_apart(c):
    await c.ask(EMERGENCY, private=True)
    await c.wait(hours=3)
    await c.ask(CHILD, private=True)
    first, second = (
        [one for one in having(c.moderator, text) if one.button("Take this")] for text in (EMERGENCY, CHILD)
    )
    assert CHILD not in first[-1].text and EMERGENCY not in second[-1].text
    await c.press(c.moderator, first[-1], "Take this")
    await c.press(c.moderator, first[-1], "Close the emergency")
    await c.wait(minutes=6)
    assert "#2" in newest(c.moderator, UNTAKEN).text and second[-1].button("Take this")


async def test_the_urgent_card_leads_with_the_number_and_asks_nothing(c):
    c.doctor()
    await c.set("Emergency number", "999")
    card = await c.ask(EMERGENCY, private=True)
    assert card.text.startswith("🚨 Call 999 now") and "?" not in card.text
    assert len(card.text.splitlines()) <= 3 and card.buttons == ["Withdraw"]


async def test_the_card_for_a_suicide_message_names_the_crisis_line_and_no_department(c):
    doctor = c.doctor()
    await c.set("Crisis line", "116 123")
    card = await c.ask("I lost the baby last month and I want to end my life", private=True)
    assert card.text.startswith("💛 Call 116 123") and "·" not in card.text and card.buttons == ["Withdraw"]
    assert not having(doctor, "Gynaecology") and having(doctor, "end my life")


async def test_closing_the_question_closes_its_alert(c):
    await c.say(c.patient, EMERGENCY)
    alert = newest(c.moderator, "Possible emergency")
    await c.press(c.moderator, alert, "Close")
    await c.wait(minutes=6)
    assert "Closed by Moderator Heron" in alert.text and not having(c.moderator, UNTAKEN)


async def test_writing_to_the_asker_takes_the_alert(c):
    other = await second_moderator(c)
    await c.say(c.patient, EMERGENCY)
    await c.press(c.moderator, newest(c.moderator, "Possible emergency"), "Message asker")
    await c.say(c.moderator, "Is the ambulance coming?", reply_to=newest(c.moderator, "Reply to this with"))
    await c.wait(minutes=6)
    assert having(c.patient, "Is the ambulance coming?") and having(other, "Taken by Moderator Heron")
    assert not having(other, UNTAKEN) and not having(c.moderator, UNTAKEN)


async def test_the_asker_cannot_end_an_alert_by_withdrawing(c):
    card = await c.ask(CRISIS, private=True)
    await c.press(c.patient, card, "Withdraw")
    await c.wait(minutes=6)
    assert having(c.moderator, UNTAKEN)


@pytest.mark.parametrize("with_reply", [True, False])
async def test_words_on_a_taken_emergency_open_no_second_alert(c, with_reply):
    other = await second_moderator(c)
    await c.say(c.patient, CRISIS)
    await take(c, c.moderator, "Possible suicide")
    await c.say(c.moderator, "Are you still there?")
    await c.wait(minutes=20)
    asked = newest(c.patient, "Are you still there?")
    await c.say(c.patient, "Yes. I still want to kill myself", reply_to=asked if with_reply else None)
    await c.wait(minutes=6)
    assert having(c.moderator, "I still want to kill myself")
    assert not any(one.button("Take this") for one in c.moderator.received + other.received)


@pytest.mark.parametrize("way", ["revoked", "banned", "blocks the bot", "hands it back", "is forgotten"])
async def test_an_alert_returns_to_the_others_when_its_moderator_goes(c, way):
    other = await second_moderator(c)
    await c.say(c.patient, CRISIS)
    await take(c, other, "Possible suicide")
    before = len(c.moderator.received)
    if way == "blocks the bot":
        other.block()
    elif way == "hands it back":
        other.press(newest(other, "You have taken"), "Hand it back")
    elif way == "is forgotten":
        await c.say(other, "/forget")
        other.press(other.received[-1], other.received[-1].buttons[0])
    else:
        c.moderator.say(f"/{'revoke' if way == 'revoked' else 'ban'} {other.id}")
    await c.wait(seconds=1)
    assert any(one.button("Take this") for one in c.moderator.received[before:])
    assert having(c.patient, "I am calling another")
    await c.wait(minutes=6)
    assert having(c.moderator, UNTAKEN)


async def test_reminders_for_several_alerts_come_as_one_message(c):
    await c.say(c.patient, CRISIS)
    await c.wait(minutes=2)
    await c.say(c.sandbox.person("Vole"), EMERGENCY, c.group)
    for _ in range(8 * 12):
        await c.wait(minutes=5)
    reminders = having(c.moderator, UNTAKEN)
    assert len(reminders) <= 22 and reminders[-1].buttons == ["Take 1", "Take 2"]
    await c.press(c.moderator, reminders[-1], "Take 2")
    assert "Vole" in newest(c.moderator, "You have taken").text


async def test_two_taps_and_two_moderators_make_one_owner(c):
    other = await second_moderator(c)
    await c.say(c.patient, CRISIS)
    mine, theirs = (newest(one, "Possible suicide") for one in (c.moderator, other))
    c.moderator.press(mine, "Take this")
    c.moderator.press(mine, "Take this")
    assert "already taken" in await c.press(other, theirs, "Take this")
    assert len(having(c.patient, "A moderator is here")) == len(having(c.moderator, "You have taken")) == 1
    c.moderator.press(mine, "Close the emergency")
    await c.press(c.moderator, mine, "Close the emergency")
    assert len(having(c.patient, "has ended this conversation")) == 1


async def test_an_old_close_button_cannot_end_an_alert_that_has_been_handed_back(c):
    await second_moderator(c)
    await c.say(c.patient, CRISIS)
    await take(c, c.moderator, "Possible suicide")
    note = newest(c.moderator, "You have taken")
    c.moderator.press(note, "Hand it back")
    await c.press(c.moderator, note, "Close the emergency")
    await c.wait(minutes=6)
    assert having(c.moderator, UNTAKEN)


async def test_a_moderator_is_told_when_a_colleague_closes_their_emergency(c):
    other = await second_moderator(c)
    await c.say(c.patient, CRISIS)
    await take(c, other, "Possible suicide")
    before = len(other.received)
    await c.press(c.moderator, newest(c.moderator, "Possible suicide"), "Close the emergency")
    (news,) = other.received[before:]
    assert "Closed by Moderator Heron" in news.text


async def test_leaving_twice_tells_the_moderator_once(c):
    await c.say(c.patient, CRISIS)
    await take(c, c.moderator, "Possible suicide")
    note = newest(c.patient, "A moderator is here")
    c.patient.press(note, "Leave")
    await c.press(c.patient, note, "Leave")
    assert len(having(c.moderator, "They have left")) == 1


@pytest.mark.parametrize("place", ["card", "answer"])
async def test_a_doctors_own_words_in_a_group_thread_are_screened(c, place):
    doctor, colleague = c.doctors(2)
    card = await c.ask(SKIN)
    await c.answer(colleague)
    await c.say(doctor, CRISIS, c.group, reply_to=card if place == "card" else newest(c.group, "Answer to"))
    assert CRISIS in newest(c.moderator, "Possible suicide").text and having(c.group, "crisis line")


async def test_a_doctors_advice_on_an_emergency_raises_no_second_alarm(c):
    doctor = c.doctor()
    card = await c.ask(EMERGENCY)
    await c.say(doctor, "Crushing chest pain may be a heart attack. Call an ambulance now.", c.group, reply_to=card)
    assert len(having(c.group, "could be an emergency")) == len(having(c.moderator, "Possible emergency")) == 1


async def test_after_a_hand_back_their_words_reach_everybody_and_the_next_owner_reads_what_was_said(c):
    other = await second_moderator(c)
    await c.say(c.patient, CRISIS)
    await take(c, c.moderator, "Possible suicide")
    await c.say(c.moderator, "Call 999 now, I am here")
    assert not c.store.doubts.newest_first()
    await c.say(c.patient, "my sister is on her way")
    await c.press(c.moderator, newest(c.moderator, "You have taken"), "Hand it back")
    await c.say(c.patient, "hello? is anyone there")
    assert having(other, "is anyone there")
    await take(c, other, "From a private chat")
    assert all(words in newest(other, "You have taken").text for words in ("I am here", "my sister"))


@pytest.mark.parametrize("private", [True, False])
async def test_a_false_alarm_can_be_undone(c, private):
    chat = c.patient if private else c.group
    await c.say(c.patient, CRISIS, chat)
    alert = newest(c.moderator, "Possible suicide")
    await c.press(c.moderator, alert, "Take this")
    await c.press(c.moderator, alert, "False alarm")
    undoing = alert.button("Undo")["callback_data"]
    for _ in range(2):
        assert await c.forge(c.moderator, alert, undoing) == "It is yours."
    (reopened,) = c.store.alerts.all_open()
    assert reopened.taken_by == c.moderator.id and not reopened.false_alarm
    assert len(having(chat, "real distress")) == 1 + private
    assert (CRISIS if private else "Their words are no longer kept.") in alert.text
    await c.say(c.moderator, "I am still here", reply_to=newest(c.moderator, "You have taken"))
    assert having(chat, "I am still here")


async def test_a_closed_emergency_is_listed_as_an_unanswered_question(c):
    await c.say(c.patient, EMERGENCY)
    await take(c, c.moderator, "Possible emergency")
    await c.press(c.moderator, newest(c.moderator, "You have taken"), "Close the emergency")
    assert await c.service.runner.read(lambda ctx: [item.need for item in worklist(ctx)]) == ["untaken"]
