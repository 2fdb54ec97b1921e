"""What has no question of the chat's to end with is erased in time too. All texts are model-written."""

import json
from datetime import timedelta

import pytest

from storage.importers.import_files import import_files
from tests.bot.community import CRISIS, SKIN, having, newest
from tests.bot.privacy.actions import back_up, restore
from tests.bot.privacy.traces import in_chats, is_anywhere, is_on_disk, tables_with, unzipped
from tests.storage.importers.test_telegram_exports import chat, said


@pytest.mark.parametrize("closing", [None, "Close the emergency", "False alarm"])
@pytest.mark.parametrize("in_the_group", [True, False])
async def test_an_alert_goes_with_its_name_id_and_reason(c, closing, in_the_group):
    talker = c.sandbox.person("Quokka")
    await c.say(talker, f"{CRISIS} zyx", c.group if in_the_group else talker)
    alert = newest(c.moderator, "Possible suicide")
    await c.press(c.moderator, alert, "Take this")
    await c.say(c.moderator, "Are you safe, zyx?", reply_to=alert)
    if closing:
        await c.press(c.moderator, alert, closing)
    await c.wait(days=729)
    assert "alerts" in tables_with(c.store, "Quokka") and having(c.moderator, "zyx")
    await c.wait(days=2)
    assert not is_anywhere(c, "zyx") and "Quokka" not in in_chats(c) and not tables_with(c.store, "suicid")
    assert bool(tables_with(c.store, talker.id)) == bool(tables_with(c.store, "Quokka")) == (not in_the_group)


async def test_an_alert_stays_while_nobody_has_taken_it_or_they_are_still_talking(c):
    await c.set("Days that a question is kept", "30")
    await c.say(c.sandbox.person("Quokka"), CRISIS, c.group)
    await c.say(c.sandbox.person("Vole"), CRISIS, c.group)
    await c.press(c.moderator, alert := newest(c.moderator, "Vole"), "Take this")
    await c.wait(days=20)
    await c.say(c.moderator, "How are you today?", reply_to=alert)
    await c.wait(days=20)
    assert [alert.name for alert in c.store.alerts.all_open()] == ["Quokka", "Vole"]


@pytest.mark.parametrize("idle_days", [0, 20])
async def test_a_telegram_export_is_counted_from_its_first_import(c, tmp_path, idle_days):
    await c.set("Days that a question is kept", "30")
    await c.stop()
    export, history = tmp_path / "result.json", tmp_path / "history.jsonl"
    export.write_text(json.dumps(chat(said(1, 555000111, "Why do I itch, zyx?"), said(2, 555000222, "Zyx", to=1))))
    history.write_text('{"type": "question", "id": "q1", "text": "Vouched for", "asked_at": "2001-01-01"}')
    import_files(c.store, [export, history], now=c.now())
    c.time_passed += timedelta(days=idle_days)
    await c.start()
    await c.wait(days=29 - idle_days)
    export.write_text(export.read_text().replace("Zyx", "Try cream, zyx"))
    import_files(c.store, [export], now=c.now())
    assert is_anywhere(c, "zyx") and tables_with(c.store, 555000222) == ["members"]
    await c.wait(days=2)
    assert not is_anywhere(c, "zyx") and not tables_with(c.store, 555000) and is_anywhere(c, "Vouched for")


async def test_with_no_limit_nothing_goes(c):
    await c.set("Days that a question is kept", "0")
    await c.ask(f"{SKIN} zyx")
    await c.wait(days=8)
    await c.wait(days=1000)
    assert tables_with(c.store, "zyx")


async def test_a_ping_about_a_question_that_a_restore_has_lost_is_blanked_in_time(c):
    doctor, backup = c.doctor(), await back_up(c)
    await c.ask(f"{SKIN} zyx", private=True)
    await restore(c, backup)
    await c.wait(days=729)
    assert having(doctor, "zyx")
    await c.wait(days=2)
    assert not is_anywhere(c, "zyx")


async def test_stray_bytes_in_the_database_reach_no_backup_and_go_overnight(c):
    """SQLite leaves them only now and then, so here it is made to. The question index relies on the row ids."""
    c.store.database.executescript(
        """PRAGMA secure_delete = OFF;
           INSERT INTO questions (id, text) VALUES ('gone', 'zyx'), ('kept', 'Why?');
           DELETE FROM questions WHERE id = 'gone';"""
    )
    backup = await back_up(c)
    assert is_on_disk(c.store, "zyx") and b"zyx" not in unzipped(backup)
    await c.wait(days=1)
    assert not is_on_disk(c.store, "zyx", with_backups=True)
    assert c.store.database.execute("SELECT rowid FROM questions").fetchall() == [(2,)]
