import threading
from datetime import UTC, datetime

import pytest

from bot.settings import Settings
from jobs import leases, memory
from jobs.queue import worker
from jobs.queue.broker import Queue
from jobs.queue.child_process import ChildProcess
from jobs.training.lock import training_lock


@pytest.mark.parametrize(
    ("free", "is_loaded", "gives_way"), [(300, True, True), (300, False, False), (5000, True, False)]
)
def test_training_gives_way_only_to_a_loaded_transcriber_that_is_short_of_memory(
    tmp_path, monkeypatch, free, is_loaded, gives_way
):
    monkeypatch.setattr(memory, "free_memory_mb", lambda: free)
    with memory.transcribing(tmp_path if is_loaded else tmp_path / "another"):
        assert memory.must_give_way(tmp_path) == gives_way


def test_in_a_container_all_of_its_processes_count(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "CONTAINER", tmp_path)
    (tmp_path / "memory.max").write_text(f"{200 * 2**20}\n")
    (tmp_path / "memory.stat").write_text(f"anon {150 * 2**20}\nfile {40 * 2**20}\n")
    assert memory.free_memory_mb() == 50


@pytest.mark.slow
def test_a_run_that_gave_way_waits_for_room_and_loses_no_attempt(store, monkeypatch):
    monkeypatch.setattr(memory, "free_memory_mb", lambda: 300)
    monkeypatch.setattr(worker, "IDLE_SECONDS", 0)
    config = Settings.only(data=store.folder).worker_config
    leases.request(store, "router", datetime.now(UTC), by_moderator=False)
    Queue(config).announce(1)
    started = threading.Event()

    def start(*arguments, **options):
        child = ChildProcess(*arguments, **options)
        started.set()
        return child

    monkeypatch.setattr(worker, "ChildProcess", start)
    # The real child waits for this lock, and so is still running when it has to give way.
    with training_lock(store):
        thread = threading.Thread(target=lambda: worker.Worker(config).take_one())
        thread.start()
        assert started.wait(60)
        with memory.transcribing(store.folder):
            thread.join(60)
            assert (store.runs[1].state, store.runs[1].attempts) == ("queued", 0)
            Queue(config).announce(1)
            worker.Worker(config).take_one()
            assert store.runs[1].state == "queued" and not Queue(config).is_empty()
