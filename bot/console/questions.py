"""Search, and the same results as a spreadsheet. Neither says who asked."""

import csv
import io
from collections.abc import Mapping

from bot.console.request import PAGE_SIZE, ConsoleRequest, Page
from bot.matching.live_engines import EngineContext
from storage.exporting import spreadsheet_text
from storage.search import find_questions, question_in_row

ROWS_AT_ONCE = 2000
COLUMNS = ("number", "asked_at", "department", "private", "state", "answers", "accepted", "title", "text")


def search_page(request: ConsoleRequest) -> Page:
    found = find_questions(request.ctx.store.database, request.text("q"), PAGE_SIZE + 1, request.number("before"))
    older = found[PAGE_SIZE - 1].row if len(found) > PAGE_SIZE else None
    return "questions", {"found": found[:PAGE_SIZE], "older": older}


def imported_page(request: ConsoleRequest) -> Page:
    store = request.ctx.store
    id = question_in_row(store.database, request.number("row"))
    if id is None or store.threads.of_question(id):
        return "missing", {}
    return "imported", {"question": store.history[id]}


def csv_rows(moderator: int, query: Mapping[str, str], before: int, ctx: EngineContext) -> tuple[str, int | None]:
    """Returns a batch of rows, and where the next begins. With `before` at 0, the heading comes first."""
    request = ConsoleRequest(ctx, moderator, query)
    text = io.StringIO()
    found = find_questions(ctx.store.database, request.text("q"), ROWS_AT_ONCE, before)
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    if not before:
        # Without the mark, Excel misreads Chinese.
        text.write("\ufeff")
        writer.writerow(COLUMNS)
    for one in found:
        asked_at = one.asked_at.isoformat(timespec="seconds") if one.asked_at else ""
        facts = [one.thread, asked_at, spreadsheet_text(one.department or ""), one.private, one.state or "imported"]
        writer.writerow(
            [*facts, one.answers, bool(one.accepted), spreadsheet_text(one.title), spreadsheet_text(one.text)]
        )
    return text.getvalue(), found[-1].row if len(found) == ROWS_AT_ONCE else None
