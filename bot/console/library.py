"""The library of approved answers. Clinicians write them in the chat, and a moderator can retire them."""

from bot.console.request import PAGE_SIZE, ConsoleRequest, Page
from bot.core.translation import N_
from bot.library.messages import approval
from engines.text.segmenter import normalise
from storage.tables.library import LibraryEntry

VIEWS = {"in-use": N_("In use"), "due": N_("Due for review"), "retired": N_("Retired")}


def library_page(request: ConsoleRequest) -> Page:
    store = request.ctx.store
    words = normalise(request.text("q")).split()
    found = [entry for entry in reversed(store.library.published()) if _holds(entry, words)]
    due = {entry.id for entry in store.library.due_for_review(request.ctx.clock())}
    by_view = {
        "in-use": [entry for entry in found if entry.state == "approved"],
        "due": [entry for entry in found if entry.id in due],
        "retired": [entry for entry in found if entry.state == "retired"],
    }
    view = request.text("show") if request.text("show") in VIEWS else "in-use"
    start = request.number("page") * PAGE_SIZE
    return "library", {
        "views": [(name, label, len(by_view[name])) for name, label in VIEWS.items()],
        "view": view,
        "entries": [
            {
                "entry": entry,
                "approval": approval(store, entry, request.translate),
                "is_due": entry.id in due,
                "is_withheld": entry.state == "approved" and store.library.get_offered(entry.id) is None,
            }
            for entry in by_view[view][start : start + PAGE_SIZE]
        ],
        "more": len(by_view[view]) > start + PAGE_SIZE,
    }


def _holds(entry: LibraryEntry, words: list[str]) -> bool:
    text = normalise(f"{entry.question} {entry.text}") if words else ""
    return all(word in text for word in words)
