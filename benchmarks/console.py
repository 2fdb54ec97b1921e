"""The time that each of the console's pages takes."""

import statistics
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

import aiohttp

from benchmarks.serving import Clinic

LOADS = 5
_TODAY = datetime.now(UTC).date()
REPORT_PAGES = (
    *("/questions", "/questions?q=eczema", "/questions?q=absent-word", "/questions?q=血糖，饮食"),
    *("/questions?page=3000", "/questions?from=2000-01-01&only=health&others=volunteer"),
    *("/overview", "/overview?days=0"),
    *(f"/report?month={_TODAY - timedelta(days=31):%Y-%m}", f"/report?from={_TODAY - timedelta(days=365)}"),
    *("/report?from=2000-01-01", "/report.csv?from=2000-01-01", "/report/emergencies?from=2000-01-01"),
)
MODERATING_PAGES = (
    *("/", "/threads/{thread}", "/people", "/people?q=absent-word", "/people/departments?id=synthetic-doctor-0"),
    *("/departments", "/library", "/library?q=absent-word", "/rota", "/models", "/log"),
)
PAGES = (*MODERATING_PAGES, "/questions/1", *REPORT_PAGES)


async def time_pages(
    clinic: Clinic, pages: Sequence[str] = PAGES, clock: Callable[[], float] = time.perf_counter
) -> dict[str, float]:
    """Medians, in milliseconds. The thread is an open one, whose page ranks the free helpers."""
    patient = clinic.sandbox.person("Patient")
    medians = {}
    patient.say(next(clinic.texts))
    clinic.moderator.say("/console")
    await clinic.settle()
    link = [one for one in clinic.moderator.received if "/login/" in one.text][-1].text.splitlines()[-1]
    (thread,) = clinic.store.threads.open_for(patient.id)
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True), raise_for_status=True) as session:
        await session.post(link)
        for page in pages:
            times = []
            for _ in range(LOADS):
                started = clock()
                await (await session.get(link.partition("/login/")[0] + page.format(thread=thread.id))).read()
                times.append(1000 * (clock() - started))
            medians[page] = statistics.median(times)
    return medians
