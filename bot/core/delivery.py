"""Whether a relayed message has arrived. It has once Telegram has accepted every part, its media included."""

from collections.abc import Iterable

from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.replies import Delivery

_WORST_FIRST: tuple[Delivery, ...] = ("refused", "blocked", "pending", "delivered")


def deliveries(store: Store, kind: MessageKind, subject: int, original: tuple[int, int | None]) -> dict[int, Delivery]:
    """Returns how far it has got in each chat that it went to. `original` is its sender's own chat and message."""
    texts = store.outbox.about(kind, subject)
    media = [
        post
        for attachment in store.attachments.anchored_at(*original)
        for post in store.outbox.about(MessageKind.MEDIA, attachment.id)
    ]
    return {
        chat: min((post.delivery for post in texts + media if post.chat == chat), key=_WORST_FIRST.index)
        for chat in {post.chat for post in texts}
    }


def best_of(found: Iterable[Delivery]) -> Delivery | None:
    """Returns how far a message has got with the reader who is furthest on, or None if it has no readers."""
    return max(found, key=_WORST_FIRST.index, default=None)
