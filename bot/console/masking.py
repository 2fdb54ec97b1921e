"""An asker's words as moderators read them. As in the chat, an emergency keeps its contact details."""

from bot.questions.messages.question_text import for_helpers, question_content
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.threads import Thread


def question_words(store: Store, thread: Thread) -> str:
    return _masked(question_content(store, thread), thread, thread.private)


def readable_words(store: Store, text: str, is_private: bool, thread: int | None = None) -> str:
    """Returns a question's words as its own page has them. One that was imported has no thread."""
    return question_words(store, store.threads[thread]) if thread else for_helpers(RichText(text), is_private).text


def follow_up_words(store: Store, thread: Thread) -> list[str]:
    return [_masked(one.content, thread, one.chat > 0) for one in store.follow_ups.of_thread(thread.id)]


def _masked(content: RichText, thread: Thread, is_private: bool) -> str:
    return for_helpers(content, is_private and not (thread.urgent or thread.office)).text
