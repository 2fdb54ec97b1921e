"""A question that is typed as several messages is one question. Nobody waits for the last: the pings are edited."""

from bot.core.context import ReadContext
from bot.core.events import IncomingMessage
from bot.matching.live_engines import EngineContext
from bot.questions import attachments, departments
from engines.text.reading import Reading
from storage.store import Store
from storage.tables.replies import Fragment
from storage.tables.threads import Thread

NO_WORDS = "📎"
"""The title of a question that is only an attachment."""
LONGEST_QUESTION = 12_000


def question_at(store: Store, incoming: IncomingMessage) -> Thread | None:
    """Returns the question that a message is, or is a part of."""
    fragment = store.fragments.at(incoming.chat, incoming.message)
    return store.threads[fragment.thread] if fragment else store.threads.at(incoming.chat, incoming.message)


def continued_by(ctx: ReadContext, incoming: IncomingMessage) -> Thread | None:
    """Returns the question that the sender is still typing, if any."""
    thread = next(iter(ctx.store.threads.open_for(incoming.sender.id)), None) if incoming.sender else None
    if (
        thread is None
        or (thread.chat, thread.topic) != (incoming.chat, incoming.topic)
        or ctx.store.replies.of_thread(thread.id)
    ):
        return None
    # In a flood, a question overtakes talk that came before it, which may be its own message.
    if (incoming.message or 0) <= (thread.message or 0):
        return None
    text = ctx.store.history[thread.question].text
    awaited = incoming.private and not text and ctx.clock() - thread.active_at < ctx.policy.wave_gap
    # In a group the time does not start again with each message, or a whole conversation could be taken in.
    fresh = ctx.clock() - (thread.active_at if incoming.private else thread.opened_at) < ctx.policy.fragment_gap
    return thread if (fresh or awaited) and len(text) + len(incoming.text) < LONGEST_QUESTION else None


def extend(ctx: EngineContext, incoming: IncomingMessage, thread: Thread) -> bool:
    """Adds a message to the question. Returns whether its text changed."""
    attachments.keep(ctx.store, incoming, thread.message)
    ctx.store.threads.update(thread, active_at=ctx.clock())
    ctx.changes.touch(thread.id)
    if not incoming.text:
        return False
    first = _first_message(ctx.store, thread)
    fragment = Fragment(thread=thread.id, chat=incoming.chat, message=incoming.message or 0, text=incoming.text)
    ctx.store.fragments.add(fragment)
    return _rewrite(ctx, thread, first)


def edit(ctx: EngineContext, incoming: IncomingMessage, thread: Thread, fragment: Fragment | None) -> bool:
    """Applies an edit to one of the question's messages. Returns whether its text changed."""
    first = _first_message(ctx.store, thread) if fragment else incoming.text
    if fragment:
        ctx.store.fragments.update(fragment, text=incoming.text)
    return _rewrite(ctx, thread, first)


def _later_messages(store: Store, thread: Thread) -> str:
    return "\n".join(fragment.text for fragment in store.fragments.of_thread(thread.id))


def _first_message(store: Store, thread: Thread) -> str:
    return store.history[thread.question].text.removesuffix(_later_messages(store, thread)).strip()


def _rewrite(ctx: EngineContext, thread: Thread, first: str) -> bool:
    text = f"{first}\n{_later_messages(ctx.store, thread)}".strip()
    if text == ctx.store.history[thread.question].text:
        return False
    ctx.store.history.amend(thread.question, title="", text=text)
    ctx.changes.touch(thread.id)
    _route_again(ctx, thread, ctx.engines.keep(ctx.engines.read(text)))
    return True


def _route_again(ctx: EngineContext, thread: Thread, reading: Reading) -> None:
    question = ctx.store.history[thread.question]
    if question.department is None and thread.state == "open" and thread.needs_doctor:
        best, suggestions = departments.guess(ctx, question, reading)
        departments.move(ctx, thread, best, None)
        ctx.store.threads.update(thread, suggestions=suggestions)
