"""What the commands make, keep and say when the data folder is new, damaged or restored."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli import doctor
from bot.cli.backup import back_up, restore_backup
from bot.cli.importing import import_community
from bot.cli.status import show_status
from bot.core.clock import wall_clock
from bot.settings import load_settings
from engines.errors import CareRelayError
from engines.records import Member
from storage import backups
from storage.privacy.erasure_log import ErasureLog
from storage.store import Store, store_for_writing


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARERELAY_DATA", str(path := tmp_path / "new" / "data"))
    return path


@pytest.fixture
def backup(store):
    store.members.save(Member(id="owl"))
    return backups.back_up(store, wall_clock())


def roster(*ids, role="patient"):
    (path := Path("r.csv")).write_text("id,role\n" + "".join(f"{id},{role}\n" for id in ids))
    return path


def members(folder):
    with closing(Store(folder)) as store:
        return [member.id for member in store.members.all()]


def test_a_failed_import_or_restore_makes_nothing(tmp_path):
    faulty = roster("a", role="wizard")
    before = set(tmp_path.rglob("*"))
    for command, argument in (
        (import_community, [Path("absent")]),
        (import_community, [faulty]),
        (restore_backup, faulty),
    ):
        with pytest.raises(CareRelayError):
            command(argument)
        assert set(tmp_path.rglob("*")) == before


def test_an_import_says_when_it_starts_a_data_folder(folder, capsys):
    for is_new in (True, False):
        import_community([roster("a")])
        assert (f"Started a new data folder, {folder}." in capsys.readouterr().out) == is_new
    assert members(folder) == ["a"]


def test_a_first_import_heeds_an_erasure_log_that_was_copied_in(folder):
    folder.mkdir(parents=True)
    ErasureLog(folder).record("member", "gone", wall_clock())
    import_community([roster("gone", "a")])
    assert members(folder) == ["a"] and ErasureLog(folder).time_of("member", "gone")


def test_a_draft_never_replaces_a_database_that_appeared_meanwhile(folder):
    with pytest.raises(CareRelayError, match="meanwhile"), store_for_writing(folder):
        import_community([roster("a")])
    assert members(folder) == ["a"]


def test_many_can_start_together_on_a_new_folder(folder):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(members, [folder] * 4)) == [[]] * 4


@pytest.mark.parametrize("content", [b"", b"S", b"ruined" * 1000], ids=["empty", "one byte", "ruined"])
def test_a_damaged_database_is_left_alone_until_it_is_restored(folder, backup, content, capsys):
    folder.mkdir(parents=True)
    (path := folder / "carerelay.db").write_bytes(content)
    for command, argument in ((show_status, False), (back_up, None), (import_community, [roster("a")])):
        with pytest.raises(CareRelayError, match="carerelay restore"):
            command(argument)
    (finding,) = doctor._data(load_settings())
    assert finding.verdict == "FIX" and "carerelay restore" in finding.words and path.read_bytes() == content
    restore_backup(backup)
    assert members(folder) == ["owl"] and "undo" not in capsys.readouterr().out


def test_a_restore_on_a_new_machine_replaces_nothing_and_its_hold_shows(folder, backup, capsys):
    restore_backup(backup)
    said = capsys.readouterr().out
    assert f"made on {wall_clock():%Y}-" in said and "Now: members 1, questions 0." in said and "invitation" in said
    assert not any(word in said for word in ("Before", "replaced", "undo")) and not list(folder.glob("backups/*"))
    show_status(as_json=False)
    assert "On hold" in capsys.readouterr().out
    assert ("FIX", "restore") in [finding[:2] for finding in doctor._data(load_settings())]


def test_a_restore_can_be_undone_as_it_says_and_erased_people_stay_erased(folder, backup, capsys):
    import_community([roster("a", "b")])
    restore_backup(backup)
    said = capsys.readouterr().out
    assert "Before: members 2, questions 0.\nNow: members 1, questions 0." in said
    ErasureLog(folder).record("member", "b", wall_clock())
    (undo,) = (line for line in said.splitlines() if line.startswith("To undo"))
    restore_backup(Path(shlex.split(undo)[-1]))
    assert members(folder) == ["a"]


@pytest.mark.parametrize(
    ("step", "state"),
    [
        ("importers.import_files.check_staged", "Nothing was imported"),
        ("importers.writing.BatchWriter.write", "Some of the records may be in"),
        ("restoring._reconcile", "Nothing was changed"),
        ("restoring._move_data", "partly in place"),
    ],
)
def test_ctrl_c_says_how_things_stand(backup, monkeypatch, step, state):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(f"storage.{step}", interrupt)
    with pytest.raises(CareRelayError, match=f"Interrupted.*{state}.*again"):
        restore_backup(backup) if step.startswith("restoring") else import_community([roster("a")])


def test_a_backup_onto_a_folder_goes_inside_it(store, tmp_path):
    (usb := tmp_path / "usb").mkdir()
    assert backups.back_up(store, wall_clock(), usb).parent == usb


def test_the_report_names_members_whose_role_changed(capsys):
    for role in ("Nurse", "peer"):
        import_community([roster("a", role=role)])
    assert "Member a was (doctor), and is now (peer)." in capsys.readouterr().out
