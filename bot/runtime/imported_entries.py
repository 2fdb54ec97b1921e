"""Brings chats up to date with the library entries that an import has changed or retired."""

from functools import partial

from bot.core.context import WriteContext
from bot.library.editing import touch_threads_showing
from bot.library.messages import keepers_message
from storage.tables.library import CHANGED_BY_IMPORT
from storage.tables.outbox import MessageKind

MOST_A_ROUND = 100


def follow_imported_entries(ctx: WriteContext) -> None:
    if not (ids := ctx.store.notes.get(CHANGED_BY_IMPORT)):
        return
    for entry in filter(None, map(ctx.store.library.get, ids[:MOST_A_ROUND])):
        ctx.messenger.rewrite_all(MessageKind.ENTRY, entry.id, partial(keepers_message, ctx, entry))
        touch_threads_showing(ctx, entry)
    ctx.store.notes.set(CHANGED_BY_IMPORT, ids[MOST_A_ROUND:])
