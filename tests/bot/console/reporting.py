"""Imported history for the tests of search and the report. All texts are model-written."""

import csv
import io
from datetime import datetime, timedelta
from itertools import count

from engines.records import Answer, Question

_ids = count()


def add_questions(c, how_many=1, at="2026-12-10T12:00Z", answered_by=None, minutes=10, private=False, **fields):
    """Imports questions, each from a new person unless `author` is given."""
    asked_at = datetime.fromisoformat(at)
    answers = [Answer(id="a", author=answered_by, answered_at=asked_at + timedelta(minutes=minutes))]
    with c.store.transaction():
        for _ in range(how_many):
            id = f"q{next(_ids)}"
            usual = {"id": id, "author": f"asker-{id}", "text": "Eczema again", "asked_at": asked_at}
            question = Question(**usual | fields, answers=answers if answered_by else [])
            c.store.history.save(question, "import", private)


async def download(c, console, path):
    response = await console.request.get(c.service.url + path)
    assert response.ok
    return list(csv.DictReader(io.StringIO((await response.body()).decode("utf-8-sig"), newline="")))


async def report(c, console, query="month=2026-12", column="value"):
    """Returns one column of the report's CSV, by section and figure."""
    sections = {}
    for row in await download(c, console, f"/report.csv?{query}"):
        sections.setdefault(row["section"], {})[row["figure"]] = row[column]
    return sections


async def fits(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
