import asyncio
import os
import shutil
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest

from bot import app
from bot.app import listen
from bot.core.translation import LOCALES, Catalogues
from bot.runtime import background
from bot.telegram import server_dates
from jobs import schedule
from tests.bot.community import having

YEAR = timedelta(days=365)


async def health(c):
    """Asks /healthz after a fresh poll, since the last may have been days ago by the test's clock."""
    if not c.settings.webhook_url:
        await c.say(c.patient, "Nice weather today", c.group)
    async with aiohttp.ClientSession() as session, session.get(c.service.url + "/healthz") as response:
        return response.status, await response.text()


@pytest.fixture
def doctor(unopened, carerelay):
    async def run(**settings):
        own = {"token": unopened.sandbox.token, "api_url": unopened.sandbox.url, "owner": 1}
        return (await asyncio.to_thread(carerelay, "doctor", **own | settings)).stdout

    return run


@pytest.fixture
def machine(unopened):
    """The bot's machine, whose `error` puts its clock out of step with the sandbox's."""

    class Machine:
        error = timedelta()

    true_time = unopened.now
    unopened.sandbox.world.clock = lambda: true_time().timestamp()
    unopened.now = lambda: true_time() + Machine.error
    unopened.time_passed = datetime.now(UTC) - true_time()
    return Machine


async def one_round(c):
    await c.service.background.run_daily_jobs()
    await c.service.background.run_deadlines()


def backups(c):
    return sorted((c.store.folder / "backups").glob("*.zip"))


@pytest.mark.parametrize("telegram_answers", [True, False])
async def test_a_clock_a_year_ahead_erases_nothing_and_stops_nothing(machine, c, telegram_answers):
    await c.set("Days that a question", "30")
    await c.press(c.patient, await c.ask(private=True), "Withdraw")
    await c.ask()
    await c.wait(days=1)
    await c.wait(days=1)
    made, kept = backups(c), c.store.history.count()

    if not telegram_answers:
        c.sandbox.fail("getMe", status=502, times=4)
    machine.error = YEAR
    await one_round(c)
    await c.sandbox.until(lambda: having(c.moderator, "clock is wrong"))
    assert await health(c) == (503, "failing: clock")
    assert (backups(c), c.store.history.count()) == (made, kept) and kept

    machine.error = timedelta()
    await c.wait(seconds=1)
    assert await health(c) == (200, "ok")
    assert len(having(c.moderator, "clock is wrong")) == len(having(c.moderator, "clock is right again")) == 1
    await c.wait(days=1)
    assert len(backups(c)) == len(made) + 1
    for _ in range(2):
        await c.wait(days=40)
    assert c.store.history.count() == 0


@pytest.mark.parametrize("error", [YEAR, -timedelta(hours=3)])
async def test_with_a_clock_that_stays_wrong_backups_go_by_telegrams_time(machine, c, error):
    await c.wait(seconds=1)
    await c.stop()
    machine.error = error
    c.time_passed += timedelta(days=1)
    await c.start()
    await one_round(c)
    assert await health(c) == (503, "failing: clock")
    assert abs(backups(c)[-1].stat().st_mtime - c.sandbox.world.clock()) < 60


async def test_a_server_that_dates_only_messages_holds_a_leap_until_one_is_sent(machine, c, monkeypatch):
    await c.wait(seconds=1)
    await c.stop()
    monkeypatch.setattr(server_dates, "_header_date", lambda _: None)
    machine.error = YEAR
    await c.start()
    await one_round(c)
    assert not backups(c)
    c.patient.say("/help")
    await c.sandbox.until(lambda: having(c.moderator, "clock is wrong"), timeout=30)
    assert not backups(c)


async def test_dates_that_a_wrong_clock_left_behind_stop_nothing(c):
    await c.wait(seconds=1)
    await c.wait(days=1)
    (stray := c.store.folder / "backups/carerelay-29990101-030000.zip").touch()
    os.utime(stray, ((c.now() + YEAR).timestamp(),) * 2)
    with c.store.transaction():
        for job in schedule.HOURS:
            schedule.mark_done(c.store, job, c.now() + YEAR)
    await c.wait(minutes=10)
    assert len(backups(c)) == 3
    await c.wait(days=8)
    assert len(backups(c)) == 1 and not stray.exists()


async def test_a_round_that_fails_is_followed_by_the_next(monkeypatch):
    monkeypatch.setattr(background, "SECONDS_BETWEEN_ROUNDS", 0)
    outcomes = [asyncio.CancelledError, ValueError]

    async def job():
        raise outcomes.pop()

    await asyncio.wait([asyncio.create_task(background._repeat(job))], timeout=5)
    assert not outcomes


async def test_doctor_compares_the_clock_with_telegrams(unopened, doctor):
    unopened.sandbox.world.clock = lambda: (datetime.now(UTC) - YEAR).timestamp()
    assert "FIX  clock: 1 year ahead of Telegram's" in await doctor()


async def test_a_failed_backup_shows_until_a_later_try_works(machine, c, doctor, caplog):
    await c.wait(seconds=1)
    (obstacle := c.store.folder / "backups").write_text("A file where the folder should be")
    await c.wait(days=1)
    await c.wait(hours=1)
    assert len(having(c.moderator, "daily backup failed")) == 1
    assert await health(c) == (503, "failing: backup") and "FIX  daily backup: failed" in await doctor()
    obstacle.unlink()
    await c.wait(hours=1)
    assert backups(c) and having(c.moderator, "daily backup works again")
    assert await health(c) == (200, "ok") and "daily backup" not in await doctor()


def webhook_settings(path):
    with listen("127.0.0.1", 0, "") as free:
        port = free.getsockname()[1]
    return {"port": port, "webhook_url": f"http://127.0.0.1:{port}{path}"}


async def look_twice(c):
    for _ in range(2):
        await c.service.webhook_watch.look()
    await c.service.background.run_deadlines()


async def test_a_webhook_at_the_wrong_path_shows_until_it_is_mended(machine, c, doctor):
    await c.restart(wrong := webhook_settings("/wrong"))
    await look_twice(c)
    assert await health(c) == (200, "ok")
    c.patient.say("/help")
    assert "FIX  webhook: it gets nothing. Telegram says: Wrong response" in await doctor(**wrong)
    await look_twice(c)
    await c.sandbox.until(lambda: having(c.moderator, "not receiving"))
    assert await health(c) == (503, "failing: webhook")

    await c.restart(right := webhook_settings("/telegram"))
    await c.settle()
    await look_twice(c)
    await c.settle()
    assert len(having(c.moderator, "not receiving")) == len(having(c.moderator, "receiving messages again")) == 1
    assert await health(c) == (200, "ok") and "ok   webhook" in await doctor(**right)


async def test_a_webhook_that_another_program_removed_shows_until_the_bot_polls(c):
    await c.restart(webhook_settings("/telegram"))
    await c.sandbox.api.call("deleteWebhook", {})
    await look_twice(c)
    assert await health(c) == (503, "failing: webhook")
    await c.restart()
    await c.wait(seconds=1)
    assert await health(c) == (200, "ok")


async def test_catalogues_for_regions_and_three_letter_languages_do_not_stop_the_bot(unopened, tmp_path, monkeypatch):
    for tag in ("pt-br", "fil", "en-gb"):
        shutil.copy(LOCALES / "zh.po", tmp_path / f"{tag}.po")
    monkeypatch.setattr(app, "Catalogues", lambda: Catalogues(tmp_path))
    unopened.sandbox.fail("setMyCommands", status=400)
    await unopened.open()
    assert await unopened.ask()
    menus = [call for call in unopened.sandbox.calls if call.method == "setMyCommands"]
    shared = [call for call in menus if "chat_id" not in str(call.parameters["scope"])]
    assert [call.parameters.get("language_code") for call in shared] == [None, "pt"] * 3
    assert [call.status for call in menus].count(400) == 1
