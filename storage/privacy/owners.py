"""Whose each row is. Erasure and retention follow these references, and a test holds that no table is left out."""

ROWS_OF_A_PERSON = {
    "direct_messages": "sender",
    "alerts": "person",
    "replies": "sender",
    "pings": "helper",
    "attachments": "sender",
    "drafts": "person",
    "handled_messages": "sender",
    "doubts": "person",
    "applications": "person",
    "login_tokens": "moderator",
    "people": "id",
}
"""Each table's column that holds its owner's Telegram id, in an order in which they can be deleted."""

ROWS_OF_A_THREAD = ("direct_messages", "alerts", "pings", "replies", "follow_ups", "fragments", "handled_messages")
"""Each has a `thread` column, and the thread is its asker's."""

NAMING_A_PERSON = (("moderator_actions", "moderator"), ("moderator_actions", "person"), ("alerts", "taken_by"))
"""Columns of other people's rows. Erasure empties them."""

ERASED_BY_CONTENT = ("members", "questions", "answers", "library", "threads", "vectors", "outbox", "mentions", "inbox")
"""Reached through a person's member record, their texts, or what a message says that it holds."""

OUTLASTING_ERASURE = ("bans", "model_sources")
"""A ban must not be lifted by /forget. A model's sources are ids alone, which show that it has to be retrained."""

IMPERSONAL = ("departments", "groups", "preferences", "notes", "revision", "models", "runs", "events")
