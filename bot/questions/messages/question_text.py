"""A question's own words, put together from its first message and the later ones."""

from storage.rich_text import RichText
from storage.store import Store
from storage.tables.threads import Thread


def question_content(store: Store, thread: Thread) -> RichText:
    """Returns the whole question, with its formatting."""
    whole = RichText.join([first_message(store, thread), later_messages(store, thread)])
    return whole if whole.runs else RichText(store.history[thread.question].full_text)


def first_message(store: Store, thread: Thread) -> RichText:
    text = store.history[thread.question].text.removesuffix(later_messages(store, thread).text).strip()
    return RichText(text, thread.formatting)


def later_messages(store: Store, thread: Thread) -> RichText:
    return RichText.join(fragment.content for fragment in store.fragments.of_thread(thread.id))
