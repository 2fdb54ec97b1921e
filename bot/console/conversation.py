"""What moderators and a patient have written to each other."""

from collections.abc import Sequence

from bot.core.delivery import best_of, deliveries
from bot.core.translation import N_
from storage.store import Store
from storage.tables.messages import DirectMessage
from storage.tables.outbox import MessageKind

_UNDELIVERED = {"pending": N_("On its way"), "blocked": N_("Not delivered."), "refused": N_("Not delivered.")}


def with_receipts(store: Store, messages: Sequence[DirectMessage]) -> list[tuple[DirectMessage, str]]:
    """Returns each message with a warning, which is empty unless a moderator's words have not arrived."""
    return [(one, _warning(store, one) if one.from_moderator and not one.taken_back else "") for one in messages]


def _warning(store: Store, direct: DirectMessage) -> str:
    found = best_of(deliveries(store, MessageKind.DIRECT, direct.id, (direct.chat, direct.message)).values())
    return _UNDELIVERED.get(found or "", "")
