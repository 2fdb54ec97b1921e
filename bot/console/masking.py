"""An asker's words as moderators read them. As in the chat, an emergency keeps its contact details."""

from bot.questions.messages.question_text import for_helpers, question_content
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.threads import Thread


def question_words(store: Store, thread: Thread) -> str:
    return _masked(question_content(store, thread), thread, thread.private)


def follow_up_words(store: Store, thread: Thread) -> list[str]:
    return [_masked(one.content, thread, one.chat > 0) for one in store.follow_ups.of_thread(thread.id)]


def _masked(content: RichText, thread: Thread, is_private: bool) -> str:
    return for_helpers(content, is_private and not (thread.urgent or thread.office)).text
