"""A restore that cannot know what has happened since its backup starts safe. All texts are model-written."""

from contextlib import closing

import pytest

from jobs.training.retraining import Trainer
from storage.store import Store
from tests.bot.community import CRISIS, EMERGENCY, HEART, SKIN, having, newest, pinged
from tests.bot.privacy.actions import (
    add_moderator,
    back_up,
    confirm_restore,
    forget,
    lose_the_machine,
    restore,
    ruin_the_database,
    set_consent,
)
from tests.bot.privacy.traces import in_tables, is_anywhere
from tests.bot.questions.test_attachments import copies, send


def start_on_a_new_machine(folder):
    lose_the_machine(folder)
    with closing(Store(folder)):
        pass


def empty_the_database(folder):
    (folder / "carerelay.db").write_bytes(b"")


def damage_one_page(folder):
    with closing(Store(folder)) as store:
        (page,) = store.database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'people'").fetchone()
    with (folder / "carerelay.db").open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"rot" * 1000)


def why_not_trained(c):
    return Trainer(c.store, c.resources, "router").retrain().reason


@pytest.mark.parametrize(
    "accident", [lose_the_machine, start_on_a_new_machine, ruin_the_database, empty_the_database, damage_one_page]
)
async def test_it_changes_no_record_and_holds_pings_and_training_until_a_moderator_confirms(c, accident):
    doctor, revoked = c.doctor(), c.doctor("Dr Stoat")
    await set_consent(c, c.patient, True)
    backup = await back_up(c)
    records = [in_tables(c.store)[name] for name in ("people", "members", "bans")]
    await c.say(c.moderator, f"/revoke {revoked.id}")
    heard = len(c.patient.received)

    assert (await restore(c, backup, accident))[:2] == (0, False)
    assert [in_tables(c.store)[name] for name in ("people", "members", "bans")] == records
    assert len(c.patient.received) == heard and "2027-01-04 12:00" in newest(c.moderator, "are on hold").text
    card = await c.ask(private=True)
    await c.say(revoked, "/queue")
    await c.wait(hours=3)
    assert not pinged([doctor, revoked]) and "just been restored" in card.text
    assert "backup was restored" in why_not_trained(c) and len(having(c.moderator, "are on hold")) == 1

    await c.say(c.moderator, f"/revoke {revoked.id}")
    await confirm_restore(c)
    assert pinged([doctor, revoked]) == [doctor] and "Doctors asked: 1" in card.text
    assert "Too little data" in why_not_trained(c)


async def test_advice_alerts_and_a_moderators_conversation_go_on(c):
    doctor = c.doctor("Dr Owl", "cardiology", "general")
    await c.say(c.moderator, f"/moderator {doctor.id}")
    await c.ask(HEART)
    await restore(c, await back_up(c), lose_the_machine)
    await c.say(c.sandbox.person("Quokka"), CRISIS, c.group)
    await c.say(vole := c.sandbox.person("Vole"), EMERGENCY)
    assert having(c.group, "real distress") and having(vole, "could be an emergency") and having(c.moderator, "Quokka")
    alert = newest(doctor, EMERGENCY)
    assert "No doctor is being asked" in alert.text
    await c.press(doctor, alert, "Take this")
    await c.say(doctor, "Have you called them?", reply_to=alert)
    send(vole, "photo", "These are his tablets")
    await c.settle()
    assert having(vole, "Have you called") and having(doctor, "his tablets") and copies(doctor, "photo")
    await confirm_restore(c)
    assert "No doctor is being asked" not in alert.text and having(doctor, "May be urgent")


async def test_a_helper_who_had_the_question_gets_no_more_of_it_and_the_bot_is_healthy(c):
    doctor = c.doctor()
    card = await c.ask(private=True)
    await restore(c, await back_up(c), lose_the_machine)
    send(c.patient, "photo", "It is on my knees too", reply_to=card)
    await c.wait(hours=1)
    assert not having(doctor, "knees") and not copies(doctor, "photo") and c.store.outbox.oldest_waiting() is None
    await confirm_restore(c)
    assert having(doctor, "knees") and copies(doctor, "photo")


async def test_words_can_be_taken_back_meanwhile(c):
    doctor = c.doctor()
    card = await c.ask(f"{SKIN} wvu", private=True)
    await c.ask(f"{SKIN} zyx", vole := c.sandbox.person("Vole"), private=True)
    await restore(c, await back_up(c), lose_the_machine)
    assert len(having(doctor, SKIN)) == 2
    await c.press(c.patient, card, "Withdraw")
    await forget(c, vole)
    assert not pinged([doctor]) and not is_anywhere(c, "zyx")


async def test_only_a_moderator_confirms_and_a_second_tap_does_nothing(c):
    doctors, crane = c.doctors(6), await add_moderator(c)
    await restore(c, await back_up(c), lose_the_machine)
    await c.ask()
    await c.restart()
    request = newest(c.moderator, "are on hold")
    button = request.button("I have checked")["callback_data"]
    assert "Only a moderator" in await c.forge(c.patient, c.patient.received[-1], button) and not pinged(doctors)
    for _ in range(2):
        assert "Confirmed" in await c.forge(c.moderator, request, button)
    assert len(pinged(doctors)) == 2 and not having(crane, "are on hold")


async def test_a_second_restore_does_not_lift_it_or_undo_what_moderators_have_repeated(c):
    doctor, revoked = c.doctor(), c.doctor("Dr Stoat")
    await c.settle()
    backup = await back_up(c)
    await restore(c, backup, lose_the_machine)
    await c.say(c.moderator, f"/revoke {revoked.id}")
    assert not (await restore(c, backup)).is_checked
    await c.ask()
    assert not pinged([doctor]) and len(having(c.moderator, "are on hold")) == 2
    await confirm_restore(c)
    assert pinged([doctor, revoked]) == [doctor]


@pytest.mark.parametrize("lost_again", [True, False])
async def test_a_backup_made_meanwhile_is_held_only_if_nothing_says_that_it_was_confirmed(c, lost_again):
    doctor = c.doctor()
    await restore(c, await back_up(c), lose_the_machine)
    during = await back_up(c)
    await confirm_restore(c)
    await restore(c, during, *[lose_the_machine] * lost_again)
    await c.ask()
    assert bool(having(c.moderator, "are on hold")) == lost_again != bool(pinged([doctor]))


async def test_two_restores_that_know_nothing_of_each_other_use_different_numbers(c):
    backup, cards = await back_up(c), []
    for _ in range(2):
        await restore(c, backup, lose_the_machine)
        cards.append(await c.ask(private=True))
    assert "out of date" in await c.press(c.patient, cards[0], "Withdraw")


async def test_on_a_new_machine_the_backup_brings_its_own_erasures(c):
    await c.ask(f"{SKIN} zyx")
    earlier = await back_up(c)
    await forget(c, c.patient)
    await restore(c, await back_up(c), lose_the_machine)
    assert (await restore(c, earlier)).erased_again == 1 and not is_anywhere(c, "zyx")
