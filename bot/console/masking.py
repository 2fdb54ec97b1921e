"""An asker's words as moderators read them. As in the chat, an emergency keeps its contact details."""

from bot.questions.messages.question_text import for_helpers, for_moderators, question_for_moderators
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.threads import Thread


def question_words(store: Store, thread: Thread) -> str:
    return question_for_moderators(store, thread).text


def readable_words(store: Store, text: str, is_private: bool, thread: int | None = None) -> str:
    """Returns a question's words as its own page has them. One that was imported has no thread."""
    return question_words(store, store.threads[thread]) if thread else for_helpers(RichText(text), is_private).text


def follow_up_words(store: Store, thread: Thread) -> list[str]:
    return [for_moderators(one.content, thread, one.chat > 0).text for one in store.follow_ups.of_thread(thread.id)]
