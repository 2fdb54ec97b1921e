"""A helper's reply as the asker sees it, and the receipt that its author gets."""

from bot.core.context import ReadContext
from bot.core.outgoing import Line, Message, bold, button, italic, naming, of_person, quote
from bot.core.translation import N_, Translate
from bot.questions.messages.question_text import correcting_button
from engines.screening.screener import ReplyKind
from storage.tables.replies import Delivery, Reply
from storage.tables.threads import Thread

TITLES: dict[ReplyKind, str] = {
    "answer": N_("Answer to #{number} from {who}"),
    "ask_back": N_("A question about #{number} from {who}"),
    "ack": N_("A note about #{number} from {who}"),
}
CORRECTING = N_("⚠️ Please read this too: {who} has written about the answer that you accepted on #{number}")
FOOTNOTES: dict[ReplyKind, str] = {
    "answer": N_("General information, not a consultation."),
    "ask_back": N_("Reply to this message, and I will pass it to them."),
    "ack": N_("This is not an answer to your question."),
}
DELIVERED: dict[ReplyKind, str] = {
    "answer": N_("Thank you. Your answer to #{number} was delivered, as from {who}."),
    "ask_back": N_("Your question about #{number} was delivered. I will bring you their reply."),
    "ack": N_("Your note about #{number} was delivered. It does not count as an answer."),
}
UNDELIVERED: dict[Delivery, str] = {
    "blocked": N_("I could not deliver your answer to #{number}. I will try again when I hear from that chat."),
    "refused": N_(
        "I could not deliver your answer to #{number}: Telegram refused it, or its voice or picture. "
        "Please reply here with it in words."
    ),
}


def attribution(reply: Reply, _: Translate, signed: bool = True) -> str:
    """Returns who an answer is from. The role comes first, so that no name can pass for one."""
    standing = {
        "doctor": _("a verified clinician"),
        "peer": _("a peer helper (not a clinician)"),
        "member": _("a member (not verified)"),
    }[reply.role]
    return " · ".join(filter(None, [standing, reply.profession, reply.signature if signed else ""]))


def reply_message(ctx: ReadContext, reply: Reply, thread: Thread) -> Message:
    _ = ctx.i18n.for_reader(thread.asker)
    if reply.hidden:
        return Message([italic(_("This answer was removed by a moderator."))])
    if reply.retracted:
        return Message([italic(_("This answer was retracted by its author."))])
    if reply.review == "held":
        return Message([italic(_("This answer has been changed, and is being checked. Please do not rely on it."))])
    if reply.delivery == "refused":
        return Message(
            [italic(_("A reply could not be delivered in full, so I have asked its author to write it out."))]
        )
    is_in_the_open = reply.chat == thread.chat
    spoken = reply.content.spoken_part()
    author = of_person(reply.sender)
    is_accepted = any(one.accepted and one.id == reply.answer for one in ctx.store.history[thread.question].answers)
    lines: list[Line | str] = [
        naming(
            bold(
                _(CORRECTING if reply.corrects else TITLES[reply.kind]).format(
                    number=thread.id, who=attribution(reply, _)
                )
            ),
            author,
        ),
        quote(spoken if is_in_the_open else reply.content, author),
        italic(_(FOOTNOTES[reply.kind])),
        _("✅ Accepted by the asker.") if is_accepted else "",
    ]
    may_accept = reply.kind == "answer" and thread.state in ("open", "idle")
    accepting = [button(_("✓ Accept this answer"), "accept", reply.id)] if may_accept else []
    retracting = [button(_("Retract"), "retract", reply.id)] if reply.chat < 0 else []
    correcting = [correcting_button(reply.message, _)] if is_in_the_open and spoken.text else []
    rows = [accepting, correcting, [*retracting, button(_("Report"), "report", reply.id)]]
    return Message(lines, rows, silent=is_in_the_open)


def correction_message(reply: Reply, media_replaced: bool, _: Translate) -> Message:
    if media_replaced:
        words = _("Correction to the answer from {who}. Its attachment has been replaced: do not use the earlier one.")
    else:
        words = _("Correction to the answer from {who}. It now reads:")
    return Message([bold(words.format(who=attribution(reply, _))), quote(reply.content, of_person(reply.sender))])


def receipt(ctx: ReadContext, reply: Reply, thread: Thread) -> Message:
    _ = ctx.i18n.for_reader(reply.sender)
    if reply.review == "rejected":
        words = _(
            "Thank you for offering it, but your answer to #{number} was not passed on. "
            "Sharing what helped you is welcome; treatment is best left to clinicians."
        )
        return Message([words.format(number=thread.id)])
    if reply.hidden:
        return Message([_("A moderator removed your answer to #{number}.").format(number=thread.id)])
    if reply.retracted:
        return Message([_("You retracted your answer to #{number}.").format(number=thread.id)])
    if reply.review == "held":
        words = _(
            "Thank you. A clinician or a moderator will read your answer to #{number} before it goes on. "
            "That is our way with anything that touches on treatment, or that I cannot read."
        )
    elif reply.delivery == "delivered":
        words = _(DELIVERED[reply.kind])
    elif reply.delivery == "pending":
        words = _("Sending your reply to #{number}…")
    else:
        words = _("⚠️ Your reply to #{number} has not been delivered.")
    lines = [naming(words.format(number=thread.id, who=attribution(reply, _)), of_person(reply.sender))]
    if reply.delivery == "refused":
        return Message(lines, silent=True)
    rows = [
        [button(_("Count it as my answer"), "count", reply.id)] if reply.kind != "answer" else [],
        [button(_("It was a question of my own"), "move", "new", 0)] if reply.guessed else [],
        [button(_("Add to the library"), "entry-from", reply.id)]
        if reply.counts and reply.role == "doctor" and reply.message and reply.text
        else [],
        [button(_("Retract"), "retract", reply.id)],
    ]
    return Message(lines, rows, silent=True)
