"""Records what became of a message, as digests: enough to join the next one to it, and to tell an idle edit."""

import hashlib
import json
import re
from datetime import timedelta
from typing import Any, Literal

from bot.conversation.situation import Intent
from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from storage.store import Store
from storage.tables.messages import HandledMessage
from storage.tables.replies import Reply
from storage.tables.threads import Thread

KEPT_FOR = timedelta(days=30)

Change = Literal["none", "marks", "words"]
"""What an edit changed: nothing, only punctuation, formatting or media, or its letters and digits."""


def record(
    ctx: ReadContext,
    incoming: IncomingMessage,
    intent: Intent,
    thread: Thread | None = None,
    reply: Reply | None = None,
) -> None:
    if incoming.message:
        row = HandledMessage(
            chat=incoming.chat,
            message=incoming.message,
            sender=incoming.person,
            intent=intent,
            thread=thread.id if thread else None,
            reply=reply.id if reply else None,
            sent_at=incoming.sent_at,
            handled_at=ctx.clock(),
            **_digests(incoming),
        )
        ctx.store.handled_messages.put(row)


def record_edit(store: Store, incoming: IncomingMessage) -> Change:
    """Returns what an edit changed. With no record of the message, it may have changed anything."""
    known = store.handled_messages.at(incoming.chat, incoming.message)
    if known is None:
        return "words"
    new = _digests(incoming)
    change: Change = (
        "none" if new["digest"] == known.digest else "marks" if new["words_digest"] == known.words_digest else "words"
    )
    store.handled_messages.update(known, **new)
    return change


def drop_old(ctx: WriteContext) -> None:
    ctx.store.handled_messages.drop_older(ctx.clock() - KEPT_FOR)


def _digests(incoming: IncomingMessage) -> dict[str, Any]:
    seen = [incoming.text, incoming.formatting, incoming.media.file if incoming.media else ""]
    # A decimal point or a strike changes what is said.
    words = re.findall(r"\d+[.,]\d+|\w+|~~", incoming.text.casefold())
    return {"digest": _digest(seen), "words_digest": _digest(words)}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
