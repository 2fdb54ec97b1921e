"""A restore over sound data undoes nobody's choice. All texts are model-written."""

from datetime import timedelta

import pytest

from storage import backups
from storage.privacy.erasure_log import ErasureLog
from tests.bot.community import CRISIS, EMERGENCY, HEART, SKIN, having, newest, pinged
from tests.bot.privacy.actions import (
    DOUBTFUL,
    add_moderator,
    back_up,
    confirm_restore,
    forget,
    leave_intact,
    restore,
    ruin_the_database,
    set_consent,
)
from tests.bot.privacy.traces import in_chat, in_chats, is_anywhere, is_on_disk, tables_with, unzipped


def lose_the_log(folder):
    ErasureLog(folder).path.unlink()


def garble_the_log(folder):
    path = ErasureLog(folder).path
    path.write_bytes(b"\xff\x00 rot\n2027-01-04T12:00:00+00:00 cut" + path.read_bytes() + b"\n2027-01-0")


@pytest.mark.parametrize(
    ("accident", "is_checked"),
    [(leave_intact, True), (lose_the_log, True), (garble_the_log, False), (ruin_the_database, False)],
)
async def test_somebody_who_only_raised_an_alert_stays_erased(c, accident, is_checked):
    talker = c.sandbox.person("Quokka")
    await c.say(talker, f"{CRISIS} zyx", c.group)
    backup = await back_up(c)
    await forget(c, talker)
    assert (await restore(c, backup, accident)).is_checked == is_checked
    await c.wait(hours=1)
    assert not (is_anywhere(c, "zyx") or is_anywhere(c, "Quokka") or tables_with(c.store, talker.id))


@pytest.mark.parametrize("times", [1, 2])
async def test_no_refusal_is_undone(c, times):
    doctor, crane, stoat = c.doctor(), await add_moderator(c), c.sandbox.person("Stoat")
    await set_consent(c, c.patient, True)
    await c.ask(HEART, stoat, private=True)
    card = await c.ask(f"{SKIN} zyx", private=True)
    backup = await back_up(c)
    await c.press(c.patient, card, "Withdraw")
    await set_consent(c, c.patient, False)
    for command in (f"/revoke {doctor.id}", f"/revoke {crane.id}", f"/ban {stoat.id}"):
        await c.say(c.moderator, command)
    for _ in range(times):
        assert (await restore(c, backup))[:2] == (0, True)
    await c.ask(EMERGENCY, private=True)
    await c.wait(hours=1)
    assert "zyx" not in in_chats(c) and not having(doctor, EMERGENCY) and not having(crane, EMERGENCY)
    assert c.store.people.is_banned(stoat.id) and not c.store.people[c.patient.id].consent
    assert [c.store.threads[number].state for number in (1, 2)] == ["moderated", "withdrawn"]


async def test_the_right_backup_after_the_wrong_one_erases_nobody_and_waits_for_a_moderator(c):
    doctor, vole = c.doctor(), c.sandbox.person("Vole")
    await c.say(c.patient, "/help")
    wrong = await back_up(c)
    await set_consent(c, c.patient, True)
    await c.ask(f"{SKIN} zyx", vole, private=True)
    right = await back_up(c)
    await restore(c, wrong)
    await c.say(c.moderator, f"/revoke {doctor.id}")
    assert (await restore(c, right))[:2] == (0, False)
    assert "questions" in tables_with(c.store, "zyx") and c.store.people[c.patient.id].consent
    await confirm_restore(c)
    assert not having(doctor, "zyx") and not c.store.members.of_person(doctor.id).verified


async def test_an_erasure_is_repeated_though_a_wrong_clock_dated_the_backup_later(c, tmp_path):
    await c.ask(f"{SKIN} zyx")
    backup = backups.back_up(c.store, c.now() + timedelta(days=365), tmp_path / "ahead.zip")
    await forget(c, c.patient)
    assert (await restore(c, backup, ruin_the_database)).erased_again == 1
    assert not is_anywhere(c, "zyx")


async def test_somebody_who_came_back_before_the_backup_is_not_erased_again(c):
    await forget(c, c.patient)
    await c.ask(f"{SKIN} zyx")
    assert (await restore(c, await back_up(c)))[:2] == (0, True)
    assert tables_with(c.store, "zyx")


async def test_what_was_sent_after_the_backup_can_still_be_taken_back(c):
    doctor, other, vole = c.doctor(), c.doctor("Dr Hare"), c.sandbox.person("Vole")
    await c.settle()
    backup = await back_up(c)
    await c.ask(f"{SKIN} zyx", vole, private=True)
    await c.ask(f"{SKIN} wvu", private=True)
    await restore(c, backup)
    await forget(c, vole)
    await c.say(c.moderator, f"/revoke {other.id}")
    assert "zyx" not in in_chats(c) and having(doctor, "wvu") and not having(other, "wvu")


async def test_edits_since_the_backup_stand(c):
    doctor = c.doctor()
    asked = await c.say(c.patient, f"{SKIN} I am Zyx.")
    answer = await c.answer(doctor, "Take 50 mg at night.")
    backup = await back_up(c)
    c.patient.edit(asked, SKIN)
    doctor.edit(answer, "Take 5 mg at night.")
    await c.settle()
    await restore(c, backup)
    assert not is_anywhere(c, "Zyx") and not is_anywhere(c, "50 mg") and having(c.patient, "Take 5 mg")


async def test_an_emergency_that_was_closed_stays_closed(c):
    await c.say(c.sandbox.person("Quokka"), f"{CRISIS} zyx", c.group)
    backup = await back_up(c)
    await c.press(c.moderator, newest(c.moderator, "zyx"), "False alarm")
    await restore(c, backup)
    await c.wait(hours=1)
    assert not having(c.moderator, "Nobody has taken") and not tables_with(c.store, "zyx")


@pytest.mark.parametrize("accident", [leave_intact, ruin_the_database])
async def test_a_question_whose_only_doctor_was_erased_goes_to_another(c, accident):
    doctor = c.doctor()
    card = await c.ask(private=True)
    await c.answer(doctor, "Use a plain moisturiser twice a day, zyx.")
    other = c.doctor("Dr Hare")
    backup = await back_up(c)
    assert "has answered" in card.text and not pinged([other])
    await forget(c, doctor)
    await c.press(other, newest(other, SKIN), "Pass")
    await c.wait(seconds=5)
    earlier = len(other.received)
    if not (await restore(c, backup, accident)).is_checked:
        await confirm_restore(c)
    assert SKIN in other.received[earlier].text and "has answered" not in card.text and not is_anywhere(c, "zyx")


@pytest.mark.parametrize("accident", [leave_intact, ruin_the_database])
async def test_a_moderators_copy_of_a_doubt_does_not_outlive_it(c, doubting, accident):
    await c.say(c.sandbox.person("Quokka"), DOUBTFUL, c.group)
    await c.say(c.moderator, "/review")
    backup = await back_up(c)
    assert "Quokka" in in_chat(c.moderator)
    await restore(c, backup, accident)
    await c.wait(days=2)
    assert not (is_anywhere(c, "xylophone") or is_anywhere(c, "Quokka"))


async def test_no_backup_holds_talk_that_is_waiting_to_be_screened_and_a_restore_loses_none(c):
    doctor = c.doctor()
    await c.settle()
    await c.stop()
    c.patient.say(f"/ask {SKIN} zyx", c.group)
    c.put_off()
    backup = backups.back_up(c.store, c.now())
    assert is_on_disk(c.store, "zyx") and b"zyx" not in unzipped(backup)
    await restore(c, backup)
    assert pinged([doctor])


async def test_erased_words_leave_the_backups_and_what_a_restore_replaced_within_eight_days(c):
    await c.ask(f"{SKIN} zyx")
    await c.wait(days=1)
    await restore(c, await back_up(c))
    await forget(c, c.patient)
    assert is_on_disk(c.store, "zyx", with_backups=True)
    for _ in range(8):
        await c.wait(days=1)
    assert not is_on_disk(c.store, "zyx", with_backups=True) and is_on_disk(c.store, "Woodland", with_backups=True)
