import signal
import subprocess
from contextlib import closing

import pytest

from bot.core.clock import wall_clock
from engines.errors import CareRelayError
from engines.records import Member
from storage import backups
from storage.store import Store
from tests.bot.cli.command import COMMAND, environment


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("route", 0),
        ("status --json", 0),
        ("evaluate router", 0),
        ("doctor", 1),
        ("rollback router", 1),
        ("export c.jsonl", 1),
        ("backup", 1),
    ],
)
def test_a_command_that_reads_leaves_no_data_folder(carerelay, tmp_path, monkeypatch, command, status):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    result = carerelay(*command.split(), lines=[{"id": 1, "text": "Is this rash eczema?"}], data=tmp_path / "new/data")
    assert result.returncode == status and "Traceback" not in result.stderr
    assert not (tmp_path / "new").exists() and not list(scratch.glob("carerelay-*"))


def test_train_makes_a_fresh_data_folder(carerelay, tmp_path):
    assert carerelay("train", "router", data=tmp_path / "new").returncode == 0
    assert carerelay("status", "--json", data=tmp_path / "new").records[0]["runs"][0]["state"] == "skipped"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "step"), [("export", "bot.cli.exporting.write_community"), ("backup", "storage.backups._other_files")]
)
def test_sigterm_leaves_no_hidden_copy(store, tmp_path, command, step):
    stop_midway = (
        f"import os, signal, time, {step.rpartition('.')[0]}\n"
        f"{step} = lambda *_: (os.kill(os.getpid(), signal.SIGTERM), time.sleep(30))\n"
    )
    (out := tmp_path / "out").mkdir()
    arguments = [*COMMAND[:2], stop_midway + COMMAND[2], command, out / "copy"]
    assert subprocess.run(arguments, env=environment(store.folder)).returncode == -signal.SIGTERM
    assert not [*out.iterdir(), *store.folder.glob("backups/*")]


@pytest.mark.parametrize("is_used", [False, True])
def test_a_backup_does_not_replace_another_communitys(store, tmp_path, is_used):
    store.members.save(Member(id="owl"))
    good = backups.back_up(store, wall_clock(), target := tmp_path / "nightly.zip").read_bytes()
    with closing(Store(tmp_path / "wrong")) as wrong:
        if is_used:
            wrong.members.save(Member(id="owl"))
        with pytest.raises(CareRelayError, match="another community"):
            backups.back_up(wrong, wall_clock(), target)
    assert target.read_bytes() == good
    backups.back_up(store, wall_clock(), target)
