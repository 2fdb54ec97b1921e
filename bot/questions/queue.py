"""Questions that still lack a doctor's answer, for helpers to take."""

from itertools import islice

from bot.core import permissions
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Line, Message, bold, button, of_question, preview, quote
from bot.core.permissions import Refusal, require_no_hold
from bot.core.translation import N_
from bot.matching.free_helpers import query_for
from bot.matching.live_engines import EngineContext
from bot.questions.dispatch import send_ping
from bot.questions.messages.card import heading
from bot.questions.messages.question_text import question_for_helpers
from engines.workload import Workload
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread

MOST_SHOWN = 10


def show_queue(ctx: EngineContext, incoming: IncomingMessage) -> None:
    if incoming.chat not in ctx.roles.moderators() and not ctx.roles.role_of(incoming.chat):
        raise Refusal(N_("The queue is for approved helpers. Send /apply to become one."))
    require_no_hold(ctx.store)
    if not send_queue(ctx, incoming.chat):
        raise Refusal(N_("No question is waiting for you."))


def send_queue(ctx: EngineContext, person: int, silent: bool = False) -> bool:
    """Sends nothing, and says so, if nothing is waiting for them."""
    _ = ctx.i18n.for_reader(person)
    moderates = person in ctx.roles.moderators()
    unanswered = (thread for thread in ctx.store.threads.needing_a_doctor() if not thread.awaits_verdict_on_entry)
    waiting = (thread for thread in unanswered if moderates or may_take(ctx, person, thread))
    threads = list(islice(waiting, MOST_SHOWN + 1))
    lines: list[Line | str] = [bold(_("Waiting for an answer"))]
    buttons = []
    for thread in threads[:MOST_SHOWN]:
        text = preview(question_for_helpers(ctx.store, thread).text)
        lines += [bold(("🚨 " if thread.urgent else "") + heading(ctx, thread, _)), quote(text, of_question(thread))]
        if may_take(ctx, person, thread):
            buttons.append([button(_("Take #{number}").format(number=thread.id), "claim", thread.id)])
    more = _("More are waiting behind these.") if len(threads) > MOST_SHOWN else ""
    if threads:
        ctx.messenger.send(person, Message([*lines, more], buttons, silent=silent), MessageKind.QUEUE)
    return bool(threads)


def claim(ctx: EngineContext, press: ButtonPress, number: int) -> None:
    thread = permissions.open_thread(ctx.store, number)
    person = press.sender.id
    role = ctx.roles.role_of(person)
    if role is None or not may_take(ctx, person, thread):
        raise Refusal(N_("You already have that question, or it is not one for you."))
    if not thread.urgent and len(ctx.store.pings.open_for(person)) >= (
        ctx.register(press.sender).cap or ctx.policy.open_ping_cap
    ):
        raise Refusal(N_("You have as many open questions as you can hold. Answer or pass one first."))
    send_ping(ctx, thread, ctx.register(press.sender).id, role, "chosen")


def may_take(ctx: EngineContext, person: int, thread: Thread) -> bool:
    member = ctx.store.members.of_person(person)
    if member is None or person == thread.asker or not ctx.roles.may_help(person, thread):
        return False
    if ctx.store.people[person].suspended or any(ping.helper == person for ping in ctx.store.pings.open_in(thread.id)):
        return False
    if member.role == "doctor":
        return True
    return bool(ctx.engines.rank("peer", [member], query_for(ctx, thread), Workload(), 1))
