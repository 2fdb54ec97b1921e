from datetime import UTC, datetime, timedelta

from jobs import leases
from jobs.training.promotion import finish_run
from jobs.training.retraining import Trainer
from tests.bot.community import having
from tests.jobs.history import add_history

NOW = datetime(2027, 1, 1, tzinfo=UTC)


def test_a_silent_workers_run_is_queued_again_a_bounded_number_of_times(store):
    leases.request(store, "router", NOW, by_moderator=False)
    states = []
    for _ in range(leases.MOST_ATTEMPTS):
        assert leases.claim(store, 1, NOW) and not leases.claim(store, 1, NOW)
        for seconds in (50, 70):
            leases.reclaim_silent(store, NOW + timedelta(seconds=seconds), listening_since=NOW)
            states.append(store.runs[1].state)
    assert states == ["running", "queued", "running", "queued", "running", "failed"]


def test_the_servers_own_downtime_is_not_held_against_a_worker(store):
    leases.request(store, "router", NOW, by_moderator=False)
    leases.claim(store, 1, NOW)
    leases.reclaim_silent(store, NOW + timedelta(hours=1), listening_since=NOW + timedelta(minutes=59, seconds=30))
    assert store.runs[1].state == "running"


def test_a_late_result_from_a_replaced_worker_is_refused(store):
    leases.request(store, "router", NOW, by_moderator=False)
    first = leases.claim(store, 1, NOW)
    late = leases.held(store, 1, first)
    leases.reclaim_silent(store, NOW + timedelta(minutes=2), NOW)
    second = leases.claim(store, 1, NOW)
    late.state = "rejected"
    finish_run(store, late, None, [])
    leases.fail(store, 1, first, "Too late.", NOW)
    assert not leases.beat(store, 1, first, NOW) and leases.beat(store, 1, second, NOW)


async def test_the_night_queues_only_engines_with_enough_new_labels_and_a_missed_night_happens_once(c):
    add_history(c.store, 60)
    await c.wait(seconds=1)
    await c.stop()
    c.time_passed += timedelta(days=3)
    await c.start()
    await c.wait(seconds=1)
    await c.wait(hours=1)
    assert [run.engine for run in c.store.runs.latest(9)] == ["router"]
    assert len(list((c.store.folder / "backups").iterdir())) == 1

    c.store.runs.update(c.store.runs[1], state="rejected", labels=60)
    add_history(c.store, 10, start=60)
    assert not Trainer(c.store, c.resources, "router").is_due()
    add_history(c.store, 10, start=70)
    assert Trainer(c.store, c.resources, "router").is_due()


async def test_retrain_goes_through_a_local_worker_that_is_restarted_if_it_dies(c):
    await c.restart(local_worker=True)
    supervisor = c.service.background.supervisor
    (await c.sandbox.until(lambda: supervisor.worker)).process.kill()
    await c.say(c.patient, "/retrain")
    assert not c.store.runs.latest(1)
    await c.say(c.moderator, "/retrain")
    await c.sandbox.until(lambda: len(having(c.moderator, "not retrained. Too little data")) == 4, timeout=300)
    worker = supervisor.worker.process
    await c.stop()
    assert worker.returncode is not None
