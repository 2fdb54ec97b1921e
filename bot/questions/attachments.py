"""Photos, voice and files. Telegram copies them for us, and a copy does not show who sent the original."""

from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from storage.store import Store
from storage.tables.replies import Attachment


def keep(store: Store, incoming: IncomingMessage, anchor: int | None = None) -> None:
    if (
        incoming.media
        and incoming.sender
        and incoming.message
        and not store.attachments.at(incoming.chat, incoming.message)
    ):
        attachment = Attachment(
            sender=incoming.sender.id,
            chat=incoming.chat,
            message=incoming.message,
            anchor=anchor or incoming.message,
            kind=incoming.media.kind,
            album=incoming.media.album,
        )
        store.attachments.add(attachment)


def join_album(ctx: WriteContext, incoming: IncomingMessage) -> bool:
    """Adds a later item of an album to wherever its first went. Returns whether it was one."""
    store = ctx.store
    first = store.attachments.in_album(incoming.chat, incoming.media.album) if incoming.media else None
    if first is None:
        return False
    keep(ctx.store, incoming, first.anchor)
    place = incoming.chat, first.anchor
    if thread := store.threads.at(*place):
        ctx.changes.touch(thread.id)
    elif part := store.replies.at(*place) or store.follow_ups.at(*place):
        ctx.changes.touch(part.thread)
    return True
