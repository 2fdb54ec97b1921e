"""Search, and the same results as a spreadsheet. Neither says who asked."""

import csv
import io
from collections.abc import Mapping

from bot.console.visit import PAGE_SIZE, Page, Visit
from bot.relay import Relay
from bot.spreadsheets import as_text
from storage.search import find_questions, question_at

ROWS_AT_ONCE = 2000
COLUMNS = ("number", "asked_at", "department", "private", "state", "answers", "accepted", "title", "text")


def search_page(visit: Visit) -> Page:
    found = find_questions(visit.relay.store.database, visit.text("q"), PAGE_SIZE + 1, visit.number("before"))
    older = found[PAGE_SIZE - 1].row if len(found) > PAGE_SIZE else None
    return "questions", {"found": found[:PAGE_SIZE], "older": older}


def imported_page(visit: Visit) -> Page:
    store = visit.relay.store
    id = question_at(store.database, visit.number("row"))
    if id is None or store.threads.of_question(id):
        return "missing", {}
    return "imported", {"question": store.history[id]}


def csv_rows(moderator: int, query: Mapping[str, str], before: int, relay: Relay) -> tuple[str, int | None]:
    """Some of the rows, and where the next begin. With `before` at 0, the heading comes first."""
    visit, text = Visit(relay, moderator, query), io.StringIO()
    found = find_questions(relay.store.database, visit.text("q"), ROWS_AT_ONCE, before)
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    if not before:
        # Without the mark, Excel misreads Chinese.
        text.write("\ufeff")
        writer.writerow(COLUMNS)
    for one in found:
        asked_at = one.asked_at.isoformat(timespec="seconds") if one.asked_at else ""
        facts = [one.thread, asked_at, as_text(one.department or ""), one.private, one.state or "imported"]
        writer.writerow([*facts, one.answers, bool(one.accepted), as_text(one.title), as_text(one.text)])
    return text.getvalue(), found[-1].row if len(found) == ROWS_AT_ONCE else None
