"""A thread as moderators see it in the chat, with its scores and what they can do. It never names the asker."""

from bot.core.context import ReadContext, WriteContext
from bot.core.outgoing import Button, Line, Message, bold, button, italic, preview, quote
from bot.core.translation import N_, Translate
from bot.questions.messages.answer import attribution
from bot.questions.messages.card import CLOSED, heading
from engines.acceptance.scorer import Factor
from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.replies import Reply
from storage.tables.threads import Thread

MOST_ANSWERS = 8
FACTORS: dict[Factor, str] = {
    "length": N_("its length"),
    "speed": N_("how soon it came"),
    "order": N_("its place in the thread"),
    "record": N_("the helper's record"),
    "standing": N_("the helper's standing"),
    "relevance": N_("how relevant it is"),
    "wording": N_("its wording"),
    "rivals": N_("the other answers"),
    "asker": N_("the question and its asker"),
}


def summary_message(ctx: ReadContext, thread: Thread, _: Translate, silent: bool = False) -> Message:
    title = [bold("🚨 " * thread.urgent + heading(ctx, thread, _))]
    if thread.state == "withdrawn":
        return Message([*title, _(CLOSED[thread.state])], silent=True)
    lines = [
        *title,
        quote(preview(ctx.store.history[thread.question].full_text)),
        _status(thread, _),
        _("🚩 An answer was reported.")
        if any(one.report == "open" for one in _shown(ctx.store, thread).values())
        else "",
        *score_lines(ctx.store, thread, _),
    ]
    return Message(lines, moderators_buttons(ctx.store, thread, _), silent=silent)


def send_summary(ctx: WriteContext, thread: Thread) -> None:
    """Sends moderators the thread's summary as a new message, since an edit would notify nobody."""
    for moderator in ctx.roles.moderators():
        message = summary_message(ctx, thread, ctx.i18n.for_reader(moderator))
        ctx.messenger.send(moderator, message, MessageKind.SUMMARY, thread.id, thread=thread.id, anew=True)


def ranked_replies(store: Store, thread: Thread) -> list[Reply]:
    return sorted(store.replies.visible_in(thread.id), key=lambda reply: -(reply.score or 0))


def reasons(reply: Reply, _: Translate) -> list[str]:
    return [("↑ " if helps else "↓ ") + _(FACTORS[factor]) for factor, helps in reply.reasons]


def caveat(replies: list[Reply], _: Translate) -> str:
    if all(reply.trained for reply in replies):
        return _("It says nothing of medical truth.")
    return _("An untrained estimate. It says nothing of medical truth.")


def score_lines(store: Store, thread: Thread, _: Translate) -> list[Line | str]:
    replies = _shown(store, thread)
    answers = {answer.id: answer for answer in store.history[thread.question].answers}
    lines: list[Line | str] = []
    for place, reply in replies.items():
        answer = answers[reply.answer]
        reported = reply.report == "open"
        score = "?" if reply.score is None else f"{reply.score:.0%}"
        lines += [
            f"({place}) {score} · {attribution(reply, _)}" + " ✅" * answer.accepted + " 🚩" * reported,
            quote(answer.text if reported else preview(answer.text, 80)),
            italic(", ".join(reasons(reply, _))),
        ]
    return (
        [_("Chance that each answer is accepted:"), *lines, italic(caveat(list(replies.values()), _))] if lines else []
    )


def moderators_buttons(store: Store, thread: Thread, _: Translate) -> list[list[Button]]:
    replies = sorted(_shown(store, thread).items())
    verdicts = [button(_("Hide {place}").format(place=place), "hide", reply.id) for place, reply in replies]
    verdicts += [
        button(_("Keep {place}").format(place=place), "keep", reply.id)
        for place, reply in replies
        if reply.report == "open"
    ]
    rows = [verdicts[start : start + 4] for start in range(0, len(verdicts), 4)]
    writing = button(_("Message asker"), "write", thread.id)
    if thread.state != "open":
        return [*rows, [writing]]
    rows.append([writing, button(_("Reassign"), "reassign", thread.id, 0)])
    return [*rows, [button(_("Re-route"), "reroute", thread.id), button(_("Close"), "end", thread.id)]]


def _shown(store: Store, thread: Thread) -> dict[int, Reply]:
    """Returns the answers to show, by their numbers.

    Best first, but numbered as they came, so that a button's number never passes to another answer.
    """
    places = {reply.id: place for place, reply in enumerate(store.replies.of_thread(thread.id), 1)}
    ranked = enumerate(ranked_replies(store, thread))
    return {places[one.id]: one for rank, one in ranked if rank < MOST_ANSWERS or one.report == "open"}


def _status(thread: Thread, _: Translate) -> str:
    if thread.state != "open":
        return _(CLOSED[thread.state])
    if thread.waiting == "nobody-free":
        return _("⏳ Waiting: no doctor is free.")
    return _("⏳ Waiting: no doctor has answered.") if thread.waiting else ""
