"""An answer as the patient sees it, as its author does, and as moderators do. Only the last has scores."""

from bot.core.context import ReadContext
from bot.core.outgoing import Line, Message, bold, button, italic, quote
from bot.core.translation import Translate
from engines.records import Answer
from storage.tables.replies import Reply
from storage.tables.threads import Thread


def attribution(reply: Reply, _: Translate, signed: bool = True) -> str:
    """Returns who an answer is from. The role comes first, so that no name can pass for one."""
    standing = {
        "doctor": _("a verified clinician"),
        "peer": _("a peer helper (not a clinician)"),
        "member": _("a member (not verified)"),
    }[reply.role]
    return " · ".join(filter(None, [standing, reply.profession, reply.signature if signed else ""]))


def answer_message(ctx: ReadContext, reply: Reply, answer: Answer | None, thread: Thread) -> Message:
    _ = ctx.i18n.for_reader(thread.asker)
    if answer is None:
        gone = (
            _("This answer was removed by a moderator.")
            if reply.hidden
            else _("This answer was retracted by its author.")
        )
        return Message([italic(gone)])
    said_in_the_open = reply.chat == thread.chat
    lines: list[Line | str] = [
        bold(_("Answer to #{number} from {who}").format(number=thread.id, who=attribution(reply, _))),
        quote("" if said_in_the_open else answer.text),
        italic(_("General information, not a consultation.")),
        _("✅ Accepted by the asker.") if answer.accepted else "",
    ]
    accepting = [button(_("✓ Accept this answer"), "accept", reply.id)] if thread.state in ("open", "idle") else []
    retracting = [button(_("Retract"), "retract", reply.id)] if reply.chat < 0 else []
    return Message(lines, [accepting, [*retracting, button(_("Report"), "report", reply.id)]], silent=said_in_the_open)


def receipt(reply: Reply, _: Translate) -> Message:
    if reply.hidden:
        return Message([_("A moderator removed your answer to #{number}.").format(number=reply.thread)])
    if reply.retracted:
        return Message([_("You retracted your answer to #{number}.").format(number=reply.thread)])
    words = _("Thank you. Your answer to #{number} is on its way, as from {who}.")
    lines = [words.format(number=reply.thread, who=attribution(reply, _))]
    return Message(lines, [[button(_("Retract"), "retract", reply.id)]], silent=True)
