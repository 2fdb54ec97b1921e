"""The time that each of the console's pages takes."""

import statistics
import time

import aiohttp

from benchmarks.serving import Clinic

LOADS = 5
PAGES = (
    *("/", "/threads/{thread}", "/questions", "/questions?q=eczema", "/questions?q=absent-word", "/questions/1"),
    *("/people", "/people?q=absent-word", "/log", "/overview", "/overview?days=0", "/models"),
)


async def time_pages(clinic: Clinic) -> dict[str, float]:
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
        for page in PAGES:
            times = []
            for _ in range(LOADS):
                started = time.perf_counter()
                await (await session.get(link.partition("/login/")[0] + page.format(thread=thread.id))).read()
                times.append(1000 * (time.perf_counter() - started))
            medians[page] = statistics.median(times)
    return medians
