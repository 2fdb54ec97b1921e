"""Search, and the same results as a spreadsheet. Neither says who asked."""

from collections.abc import Iterator
from dataclasses import replace

from bot.console.breakdowns import BREAKDOWNS
from bot.console.indexing import backlog
from bot.console.masking import readable_words
from bot.console.question_filters import FIELDS, SUBSETS, chosen_labels, matching_rows
from bot.console.request import ConsoleRequest, Page
from bot.console.results import ResultPage
from bot.console.spreadsheet import Cell, refuse_if_incomplete
from bot.core.translation import N_
from bot.questions.messages.card import CLOSED
from engines.arrays import Array
from storage.search import Found, question_in_row, questions_in_rows
from storage.store import Store

ROWS_AT_ONCE = 500
COLUMNS = ("number", "asked_at", "department", "private", "state", "answers", "accepted", "title", "text")
STATES = {"open": N_("Open"), "imported": N_("Imported"), **CLOSED}


def search_page(request: ConsoleRequest) -> Page:
    rows = matching_rows(request)
    page = ResultPage.asked_for(request, len(rows))
    return "questions", {
        "found": _readable(request.ctx.store, rows[page.span]),
        "page": page,
        "asked_for": {name: request.text(name) for name in FIELDS if request.text(name)},
        "narrowed_by": _narrowed_by(request),
        "departments": request.ctx.departments.ids,
        "subsets": SUBSETS,
        "states": STATES,
        "unindexed": backlog(request.ctx),
    }


def imported_page(request: ConsoleRequest) -> Page:
    store = request.ctx.store
    id = question_in_row(store.database, request.number("row"))
    if id is None or store.threads.of_question(id):
        return "missing", {}
    question = store.history[id]
    words = readable_words(store, question.full_text, store.history.is_private(id))
    return "imported", {"question": question, "words": words}


def spreadsheet(request: ConsoleRequest) -> Iterator[list[list[Cell]]]:
    """Yields the heading, and then the results in batches."""
    rows = matching_rows(request)
    refuse_if_incomplete(request)
    yield [list(COLUMNS)]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        yield [_cells(one) for one in _readable(request.ctx.store, rows[start : start + ROWS_AT_ONCE])]


def _readable(store: Store, rows: Array) -> list[Found]:
    return [
        replace(
            one,
            title=readable_words(store, one.title, one.private),
            text=one.text and readable_words(store, one.text, one.private, one.thread),
        )
        for one in questions_in_rows(store.database, rows.tolist())
    ]


def _cells(one: Found) -> list[Cell]:
    asked_at = one.asked_at.isoformat(timespec="seconds") if one.asked_at else ""
    facts: list[Cell] = [one.thread, asked_at, one.department, one.private, one.state or "imported"]
    return [*facts, one.answers, bool(one.accepted), one.title, one.text]


def _narrowed_by(request: ConsoleRequest) -> dict[str, str]:
    """Returns a caption for each filter that the form has no control for."""
    captions = {name: BREAKDOWNS[name].caption(request, label) for name, label in chosen_labels(request).items()}
    if request.text("department") in request.ctx.departments.ids:
        del captions["department"]
    if breakdown := BREAKDOWNS.get(request.text("others")):
        _ = request.translate
        captions["others"] = f"{_(breakdown.title)}: {_('All others')}"
    return captions
