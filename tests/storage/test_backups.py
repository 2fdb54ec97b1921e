from contextlib import closing
from datetime import timedelta

import pytest

from bot.core.clock import wall_clock
from engines.errors import CareRelayError
from engines.records import Member
from storage import backups
from storage.privacy.erasure_log import fingerprint
from storage.restoring import restore
from storage.store import Store
from tests.bot.community import HEART, SKIN, newest
from tests.bot.members.test_privacy import forget, stored_bytes


async def test_a_backup_made_while_serving_restores_and_erased_people_stay_erased(c):
    doctor, leaver = c.doctor(), c.sandbox.person("Quokka")
    await c.ask(HEART)
    await c.ask(f"{SKIN} zyx", leaver, private=True)
    backup = backups.back_up(c.store, c.now())
    await forget(c, leaver)
    await c.say(c.moderator, f"/revoke {doctor.id}")
    await c.ask("A later rash question")
    await c.stop()
    c.store.close()

    assert restore(backup, c.store.folder, c.now() + timedelta(hours=1))[:2] == (1, True)
    with closing(Store(c.store.folder)) as store:
        assert store.history.count() == 1 and store.history[store.threads[1].question].text == HEART
        assert b"zyx" not in stored_bytes(store) and not store.members.of_person(doctor.id).verified


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: data[:400] + b"rot" + data[403:]])
def test_a_damaged_backup_replaces_nothing(store, damage):
    backup = backups.back_up(store, wall_clock())
    backup.write_bytes(damage(backup.read_bytes()))
    store.members.save(Member(id="kept"))
    with pytest.raises(CareRelayError, match="Nothing was changed"):
        restore(backup, store.folder, wall_clock())
    with closing(Store(store.folder)) as reopened:
        assert reopened.members.get("kept")


async def test_the_commands_restore_over_a_ruined_database_but_not_under_a_running_bot(c, carerelay):
    await c.ask()
    assert carerelay("backup", "copy.zip").returncode == 0
    assert "`carerelay serve` is using" in carerelay("restore", "copy.zip").stderr
    await c.stop()
    c.store.close()
    (c.store.folder / "carerelay.db").write_bytes(b"ruined" * 1000)
    restored = carerelay("restore", "copy.zip")
    assert restored.returncode == 0 and "pings and training are held until a moderator confirms" in restored.stdout
    assert carerelay("status", "--json").records[0]["counts"]["questions"] == 1


@pytest.mark.parametrize("readable", [True, False])
async def test_a_restore_reuses_no_id_and_revives_nothing_that_was_taken_back(c, readable):
    doctor = c.doctor()
    c.store.members.save(Member(id="invited", role="doctor"))
    ((_, invitation),) = c.store.members.invitations()
    withdrawn = await c.ask(private=True)
    await c.ask()
    await c.answer(doctor, "Take 50 mg.")
    backup = backups.back_up(c.store, c.now())
    await c.press(doctor, newest(doctor, "was delivered"), "Retract")
    await c.press(c.patient, withdrawn, "Withdraw")
    await c.ask(f"{SKIN} (lost)", private=True)
    stale = newest(doctor, "(lost)")
    await c.stop()
    c.store.close()
    if not readable:
        (c.store.folder / "carerelay.db").write_bytes(b"ruined" * 1000)

    restore(backup, c.store.folder, c.now())
    with closing(Store(c.store.folder)) as c.store:
        await c.start()
        await c.ask(f"{SKIN} (somebody else's)", c.sandbox.person("Vole"), private=True)
        assert "out of date" in await c.press(doctor, stale, "Answer")
        assert c.store.members.bind(invitation, 99) is None
        assert (c.store.threads[1].state == "withdrawn") == c.store.replies[1].retracted == readable


def test_a_backup_overwrites_only_a_backup(store, tmp_path):
    target = backups.back_up(store, wall_clock())
    assert backups.back_up(store, wall_clock(), target) == target
    (tmp_path / "notes.txt").write_text("Mine")
    for other in (tmp_path / "notes.txt", store.folder / "carerelay.db", store.folder / "erasures.log"):
        with pytest.raises(CareRelayError, match="Choose another"):
            backups.back_up(store, wall_clock(), other)


def test_a_damaged_database_is_not_backed_up_and_doctor_says_so(store, carerelay):
    (page,) = store.database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'answers'").fetchone()
    store.close()
    with (store.folder / "carerelay.db").open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"rot" * 1000)
    backup = carerelay("backup")
    assert (backup.returncode, len(backup.stderr.splitlines())) == (1, 1)
    assert "FIX  data: The database cannot be read" in carerelay("doctor").stdout


def test_old_backups_go_but_never_the_last(store):
    paths = [backups.back_up(store, wall_clock() + timedelta(days=day)) for day in range(2)]
    backups.remove_older(store.folder, wall_clock() + timedelta(days=1))
    assert [path.exists() for path in paths] == [False, True]


def test_a_garbled_line_in_the_erasure_log_hides_no_other_and_doctor_says_so(store, carerelay, tmp_path):
    log, now = store.erasure.log, wall_clock()
    log.record("telegram", 1, now)
    with log.path.open("ab") as file:
        file.write(b"\n\xff\x00rot\n2027-01-04 " + b"f" * 64 + b"\n2027-01-04T12:00:00+00:00 cu")
    log.record("telegram", 2, now)
    assert log.read() == {fingerprint("telegram", person): now for person in (1, 2)}
    (tmp_path / "roster.csv").write_text("id,role,telegram_id\np1,patient,2\n")
    assert carerelay("import", "roster.csv").returncode == 0
    assert store.members.count() == 0 and "erasures.log has a garbled line" in carerelay("doctor").stdout
