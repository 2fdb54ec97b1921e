"""/faq searches the library. Alone, it shows a clinician what to review and what to write next."""

from bot.core.events import IncomingMessage
from bot.core.outgoing import Line, Message, italic
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies.screening import screen
from bot.library.messages import entry_lines, keepers_message
from bot.library.upkeep import SUBJECTS_NOTE, subjects_message
from bot.matching.live_engines import EngineContext
from storage.tables.outbox import MessageKind

MOST_FOUND = 3
MOST_DUE = 5


def search(ctx: EngineContext, incoming: IncomingMessage) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    person = incoming.person or 0
    keeps_it = incoming.private and (ctx.roles.role_of(person) == "doctor" or person in ctx.roles.moderators())
    if not incoming.text:
        _overview(ctx, incoming, keeps_it)
        return
    screening = screen(ctx, incoming)
    # Other doubts do not stop a search: a few bare words often raise one.
    may_be_in_danger = screening.urgent or screening.doubt == "suicide" or ctx.store.alerts.open_about(person)
    if may_be_in_danger and not keeps_it:
        raise Refusal(N_("Please /ask a doctor about this. If it is urgent, call {emergency}."))
    matches = ctx.engines.library.search(ctx.engines.read(incoming.text), MOST_FOUND)
    found = [entry for one in matches if (entry := ctx.store.library.get_offered(one.id))]
    if not found:
        ctx.messenger.reply(incoming, _("The library has nothing on that. You can /ask a doctor."))
    elif keeps_it:
        for entry in found:
            ctx.messenger.reply(incoming, keepers_message(ctx, entry, person), MessageKind.ENTRY, entry.id)
    else:
        lines = [line for entry in found for line in entry_lines(ctx, entry, _)]
        footnote = italic(_("General information, not a consultation. Your case may differ."))
        ctx.messenger.reply(incoming, Message([*lines, footnote]))


def _overview(ctx: EngineContext, incoming: IncomingMessage, keeps_it: bool) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    words = _("Answers in the library: {count}. Search it like /faq low blood sugar.")
    lines: list[Line | str] = [words.format(count=len(ctx.engines.library.entries))]
    is_doctor = keeps_it and ctx.roles.role_of(incoming.chat) == "doctor"
    message = subjects_message(ctx.store.notes.get(SUBJECTS_NOTE) or [], _) if is_doctor else Message([])
    ctx.messenger.reply(incoming, Message([*lines, *message.lines], message.buttons))
    for entry in ctx.store.library.due_for_review(ctx.clock())[:MOST_DUE] if keeps_it else ():
        ctx.messenger.reply(incoming, keepers_message(ctx, entry, incoming.chat), MessageKind.ENTRY, entry.id)
