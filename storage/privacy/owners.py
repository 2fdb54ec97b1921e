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

MADE_FROM_A_QUESTION = ("question_index", "unindexed_questions")
"""The schema deletes their rows with the question, and the index's whenever the question or an answer changes."""

OUTLASTING_ERASURE = ("bans", "model_sources")
"""A ban must not be lifted by /forget. A model's sources are ids alone, which show that it has to be retrained."""

IMPERSONAL = ("departments", "groups", "preferences", "notes", "revision", "models", "runs", "events")

PERSONAL_COLUMNS = {
    "alerts": "chat person name text reason dangers taken_by",
    "answers": "question author text",
    "applications": "person fields",
    "attachments": "sender chat album file",
    "bans": "person",
    "direct_messages": "sender chat text formatting",
    "doubts": "chat person name language text",
    "drafts": "person text formatting",
    "follow_ups": "chat text formatting",
    "fragments": "chat text formatting",
    "handled_messages": "chat sender digest words_digest",
    "inbox": "payload sender recording",
    "library": "question text formatting approved_by",
    "login_tokens": "digest moderator",
    "members": """id name telegram_id departments title hospital hospital_tier profile patients_helped thanks
        conditions stages languages invitation""",
    "mentions": "source",
    "model_sources": "question answer",
    "moderator_actions": "moderator person member",
    "outbox": "chat subject body digest",
    "people": "id name language quiet_hours chosen_language cap duty rejections",
    "pings": "helper",
    "question_index": "question asker subject volunteers words",
    "questions": "id author title text tags gender",
    "replies": "sender chat profession signature words text formatting",
    "threads": "question asker chat formatting",
    "unindexed_questions": "question",
    "vectors": "digest vector",
}
"""The columns that can hold words or identity. One that is not its row's owner's must be emptied by erasure.

A private chat's id is its person's. The schema itself empties `moderator_actions.member`.
"""

IMPERSONAL_COLUMNS = {
    "alerts": "id topic message thread reminders advised revision",
    "answers": "id",
    "applications": "id role step state",
    "attachments": "id message anchor kind",
    "departments": "id name description",
    "direct_messages": "id alert thread message",
    "doubts": "id topic message",
    "drafts": "id message",
    "events": "id kind details",
    "follow_ups": "id thread message audience last_ping",
    "fragments": "id thread message",
    "groups": "id title noticing_by_topic",
    "handled_messages": "id message intent thread reply sent_at",
    "inbox": "id update_id starts",
    "library": "id key state language replaces source_thread",
    "login_tokens": "id kind",
    "members": "role source",
    "mentions": "post",
    "model_sources": "model",
    "models": "id engine kind name state rows seed device encoder departments figures checksums format",
    "moderator_actions": "id action thread detail",
    "notes": "name value",
    "outbox": "id kind serial part thread topic reply_to message attempts timeouts priority",
    "pings": "id thread role reason merits department state",
    "preferences": "name value",
    "question_index": "id row asked_at accepted kind state outcome department language",
    "questions": "department source group_id",
    "replies": "id thread message role reasons report kind delivery review",
    "revision": "number",
    "runs": "id engine state reason figures model labels device attempts lease",
    "threads": """id topic message department suggestions state wave doctors_owed peers_owed waiting language sent_at
        entry closest_entry""",
    "vectors": "encoder",
}
"""The others, less flags, times and measurements, whose types can hold neither."""
