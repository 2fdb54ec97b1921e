"""A thread as moderators see it in the chat, with its scores and what they can do. It never names the asker."""

from collections.abc import Iterable, Iterator

from bot.core.context import ReadContext, WriteContext
from bot.core.outgoing import Button, Line, Message, bold, button, italic, of_person, of_question, preview, quote
from bot.core.translation import N_, Translate
from bot.questions.messages.answer import attribution
from bot.questions.messages.card import CLOSED, heading
from bot.questions.messages.question_text import question_for_moderators
from engines.acceptance.scorer import Factor
from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.replies import Reply
from storage.tables.threads import Thread

MOST_ANSWERS = 8
# What each factor says when it raises the score, and when it lowers it.
REASONS: dict[Factor, tuple[str, str]] = {
    "length": (
        N_("Answers of this length ({length} characters) are accepted more often."),
        N_("Answers of this length ({length} characters) are accepted less often."),
    ),
    "speed": (
        N_("Answers that come about this soon or late are accepted more often."),
        N_("Answers that come about this soon or late are accepted less often."),
    ),
    "order": (
        N_("Answers that come at this point in a thread are accepted more often."),
        N_("Answers that come at this point in a thread are accepted less often."),
    ),
    "record": (
        N_("This helper's earlier answers count in its favour."),
        N_("This helper has few accepted answers so far."),
    ),
    "standing": (
        N_("Askers tend to accept answers from helpers with this role and experience."),
        N_("Askers less often accept answers from helpers with this role and experience."),
    ),
    "relevance": (N_("It speaks to what was asked."), N_("It may not speak to what was asked.")),
    "wording": (
        N_("It is worded like answers that were accepted before."),
        N_("It is worded like answers that were passed over before."),
    ),
    "rivals": (N_("It has little competition from other answers."), N_("It competes with other answers.")),
    "asker": (
        N_("People who ask questions like this often accept an answer."),
        N_("People who ask questions like this seldom accept any answer."),
    ),
}


def summary_message(ctx: ReadContext, thread: Thread, _: Translate, silent: bool = False) -> Message:
    title = bold("🚨 " * thread.urgent + heading(ctx, thread, _))
    if thread.state == "withdrawn":
        return Message([title, _(CLOSED[thread.state])], silent=True)
    if thread.office:
        return _office_message(ctx.store, thread, title, _)
    is_reported = any(one.report == "open" for one in _shown(ctx.store, thread).values())
    lines = [
        title,
        quote(
            preview(question_for_moderators(ctx.store, thread).text),
            of_question(thread),
        ),
        _status(ctx.store, thread, _),
        _("🚩 An answer was reported.") if is_reported else "",
        *answer_lines(ctx.store, thread, _, with_scores=True),
        *_hidden_lines(ctx.store, thread, _),
    ]
    return Message(lines, moderators_buttons(ctx.store, thread, _), silent=silent)


def _office_message(store: Store, thread: Thread, title: Line, _: Translate) -> Message:
    lines = [title, quote(question_for_moderators(store, thread), of_question(thread))]
    if thread.state != "open":
        return Message([*lines, _(CLOSED[thread.state])], [_reopening(thread, _)])
    lines += [bold(_("It looks like an advert."))] if thread.advert else []
    where = "" if thread.private else _("It will be public in their group.")
    hint = italic(f"{_('Reply to this message to answer.')} {where}".strip())
    buttons = [button(_("Send it to doctors"), "to-doctors", thread.id), button(_("Close"), "end", thread.id)]
    return Message([*lines, hint], [buttons])


def send_summary(ctx: WriteContext, thread: Thread, moderators: Iterable[int]) -> None:
    """Sends moderators the thread's summary as a new message, since an edit would notify nobody."""
    for moderator in moderators:
        message = summary_message(ctx, thread, ctx.i18n.for_reader(moderator))
        ctx.messenger.send(moderator, message, MessageKind.SUMMARY, thread.id, thread=thread.id, anew=True)


def ranked_replies(store: Store, thread: Thread) -> list[Reply]:
    """Returns the answers, best first, and then any note or question back that has been reported."""
    shown = [one for one in store.replies.visible_in(thread.id) if one.counts or one.report == "open"]
    return sorted(shown, key=lambda reply: -(reply.score or 0))


def reasons(reply: Reply, _: Translate) -> list[str]:
    return [
        ("↑ " if helps else "↓ ") + _(REASONS[factor][0 if helps else 1]).format(length=len(reply.text))
        for factor, helps in reply.reasons
    ]


def caveat(replies: list[Reply], _: Translate) -> str:
    if all(reply.trained for reply in replies):
        return _("It says nothing of medical truth.")
    return _("An untrained estimate. It says nothing of medical truth.")


def answer_lines(store: Store, thread: Thread, _: Translate, with_scores: bool = False) -> list[Line | str]:
    replies = _shown(store, thread)
    accepted = {answer.id for answer in store.history[thread.question].answers if answer.accepted}
    lines: list[Line | str] = []
    for place, reply in replies.items():
        reported = reply.report == "open"
        score = "" if not with_scores else "? · " if reply.score is None else f"{reply.score:.0%} · "
        lines += [
            f"({place}) {score}{attribution(reply, _)}" + " ✅" * (reply.answer in accepted) + " 🚩" * reported,
            quote(reply.content if reported else preview(reply.text, 80), of_person(reply.sender)),
            *map(italic, reasons(reply, _) if with_scores else ()),
        ]
    if not (lines and with_scores):
        return lines
    return [_("Chance that each answer is accepted:"), *lines, italic(caveat(list(replies.values()), _))]


def moderators_buttons(store: Store, thread: Thread, _: Translate) -> list[list[Button]]:
    replies = sorted(_shown(store, thread).items())
    verdicts = [button(_("Hide {place}").format(place=place), "hide", reply.id) for place, reply in replies]
    verdicts += [
        button(_("Keep {place}").format(place=place), "keep", reply.id)
        for place, reply in replies
        if reply.report == "open"
    ]
    verdicts += [
        button(_("Put {place} back").format(place=place), "unhide", reply.id)
        for place, reply in _hidden(store, thread).items()
    ]
    rows = [verdicts[start : start + 4] for start in range(0, len(verdicts), 4)]
    writing = button(_("Message asker"), "write", thread.id)
    if thread.state != "open":
        return [*rows, [writing, *_reopening(thread, _)]]
    rows.append([writing, button(_("Reassign"), "reassign", thread.id, 0)])
    return [*rows, [button(_("Re-route"), "reroute", thread.id), button(_("Close"), "end", thread.id)]]


def _shown(store: Store, thread: Thread) -> dict[int, Reply]:
    """Returns the answers to show, by their numbers.

    Best first, but numbered as they came, so that a button's number never passes to another answer.
    """
    places = {reply.id: place for place, reply in enumerate(store.replies.of_thread(thread.id), 1)}
    ranked = enumerate(ranked_replies(store, thread))
    return {places[one.id]: one for rank, one in ranked if rank < MOST_ANSWERS or one.report == "open"}


def _hidden(store: Store, thread: Thread) -> dict[int, Reply]:
    """Returns the last few answers that moderators have hidden, by their numbers."""
    numbered = enumerate(store.replies.of_thread(thread.id), 1)
    return dict([(place, reply) for place, reply in numbered if reply.hidden][-MOST_ANSWERS:])


def _hidden_lines(store: Store, thread: Thread, _: Translate) -> Iterator[Line | str]:
    for place, reply in _hidden(store, thread).items():
        yield f"({place}) " + " · ".join([_("Hidden"), attribution(reply, _, signed=False)])
        yield quote(preview(reply.text, 200), of_person(reply.sender))


def _reopening(thread: Thread, _: Translate) -> list[Button]:
    return [button(_("Reopen"), "reopen", thread.id)] if thread.state == "moderated" else []


def _status(store: Store, thread: Thread, _: Translate) -> str:
    if thread.state != "open":
        return _(CLOSED[thread.state])
    if thread.waiting and store.replies.has_doctors_answer(thread.id):
        return _("⏳ Waiting for a second doctor.")
    if thread.waiting == "nobody-free":
        return _("⏳ Waiting: no doctor is free.")
    return _("⏳ Waiting: no doctor has answered.") if thread.waiting else ""
