"""A question that is typed as several messages is one question. Nobody waits for the last: the pings are edited."""

from bot.core.events import IncomingMessage
from bot.matching.languages import language_of_question
from bot.matching.live_engines import EngineContext
from bot.questions import attachments, departments
from bot.questions.messages.question_text import first_message, later_messages
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.replies import Fragment, columns_of
from storage.tables.threads import Thread

NO_WORDS = "📎"
"""The title of a question that is only an attachment."""
LONGEST_QUESTION = 12_000
# More words seldom change the department of a longer one, and reading it all again for each would hold up the chat.
LONGEST_ROUTED_AGAIN = 600


def question_at(store: Store, incoming: IncomingMessage) -> Thread | None:
    """Returns the question that a message is, or is a part of."""
    fragment = store.fragments.at(incoming.chat, incoming.message)
    return store.threads[fragment.thread] if fragment else store.threads.at(incoming.chat, incoming.message)


def extend(ctx: EngineContext, incoming: IncomingMessage, thread: Thread) -> None:
    first = first_message(ctx.store, thread)
    attachments.keep(ctx.store, incoming, thread.message)
    ctx.store.threads.update(thread, active_at=ctx.clock())
    ctx.store.fragments.add(
        Fragment(thread=thread.id, chat=incoming.chat, message=incoming.message or 0, **columns_of(incoming.content))
    )
    _rewrite(ctx, thread, first)


def edit(ctx: EngineContext, incoming: IncomingMessage, thread: Thread) -> None:
    """Applies an edit to one of the question's messages."""
    if fragment := ctx.store.fragments.at(incoming.chat, incoming.message):
        first = first_message(ctx.store, thread)
        ctx.store.fragments.update(fragment, **columns_of(incoming.content))
    else:
        first = incoming.content
    _rewrite(ctx, thread, first)


def take_out(ctx: EngineContext, fragment: Fragment) -> None:
    thread = ctx.store.threads[fragment.thread]
    first = first_message(ctx.store, thread)
    ctx.store.fragments.remove(fragment)
    attachments.remove_with(ctx, fragment.chat, fragment.message)
    _rewrite(ctx, thread, first)


def _rewrite(ctx: EngineContext, thread: Thread, first: RichText) -> None:
    ctx.store.threads.update(thread, formatting=list(first.runs))
    ctx.changes.touch(thread.id)
    text = RichText.join([first, later_messages(ctx.store, thread)]).text
    question = ctx.store.history[thread.question]
    if text == question.text:
        return
    ctx.store.history.amend(thread.question, title="" if text else NO_WORDS, text=text)
    ctx.store.threads.update(thread, language=language_of_question(text, thread.language))
    is_open_to_routing = question.department is None and thread.state == "open" and thread.needs_doctor
    is_added_to_a_long_one = len(question.text) > LONGEST_ROUTED_AGAIN and text.startswith(question.text)
    if is_open_to_routing and not (thread.urgent or is_added_to_a_long_one):
        departments.route_again(ctx, thread)
