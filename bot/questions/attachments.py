"""Photos, voice and files. Telegram copies them for us, and a copy does not show who sent the original."""

from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.translation import N_
from storage.store import Store
from storage.tables.replies import Attachment

SOURCE_GONE = N_("I could not pass on an attachment of #{number}, since I can no longer see it. Please send it again.")


def keep(store: Store, incoming: IncomingMessage, anchor: int | None = None) -> None:
    media = incoming.attached
    if media and incoming.sender and incoming.message and not store.attachments.at(incoming.chat, incoming.message):
        attachment = Attachment(
            sender=incoming.sender.id,
            chat=incoming.chat,
            message=incoming.message,
            anchor=anchor or incoming.message,
            kind=media.kind,
            album=media.album,
            file=media.file,
        )
        store.attachments.add(attachment)


def join_album(store: Store, incoming: IncomingMessage) -> int | None:
    """Adds a later item of an album to wherever its first went. Returns the message that they all hang from."""
    first = store.attachments.in_album(incoming.chat, incoming.media.album) if incoming.media else None
    if first:
        keep(store, incoming, first.anchor)
    return first.anchor if first else None


def replace_edited(ctx: WriteContext, incoming: IncomingMessage, anchor: int | None) -> bool:
    """Follows an edit that replaced a message's media, or gave it some. Returns whether it did."""
    old = ctx.store.attachments.at(incoming.chat, incoming.message)
    if incoming.media is None or (old and old.file in (incoming.media.file, "")):
        return False
    if old:
        remove(ctx, old)
    keep(ctx.store, incoming, old.anchor if old else anchor)
    return True


def remove(ctx: WriteContext, attachment: Attachment) -> None:
    ctx.messenger.take_back_copies(attachment)
    ctx.store.attachments.remove(attachment)


def remove_with(ctx: WriteContext, chat: int, message: int | None) -> None:
    """Removes a message's media, and the rest of its album."""
    own = ctx.store.attachments.at(chat, message)
    for one in ctx.store.attachments.anchored_at(chat, own.anchor if own else message):
        if one.message == message or one.anchor == message or (own and own.album and one.album == own.album):
            remove(ctx, one)
