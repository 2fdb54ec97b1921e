"""What a moderator can do to a question or an answer. The caller checks the moderator."""

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies import taking
from bot.matching.free_helpers import FreeHelpers, query_for
from bot.matching.live_engines import EngineContext
from bot.moderation import direct_messages
from bot.questions import closing, departments, retracting, waves
from bot.questions.dispatch import send_ping
from storage.tables.accounts import Volunteer
from storage.tables.threads import Thread


def candidates(ctx: EngineContext, thread: Thread) -> list[Volunteer]:
    """Returns whom a moderator may ping: free doctors of any department, then senior peers, each best first."""
    helpers = FreeHelpers(ctx)
    query = query_for(ctx, thread)
    doctors = helpers.for_moderator(thread, "doctor")
    peers = helpers.for_moderator(thread, "peer") if thread.open_to_peers else []
    by_member = {volunteer.member.id: volunteer for volunteer in doctors + peers}
    return [
        by_member[match.member.id]
        for role, free in (("doctor", doctors), ("peer", peers))
        for match in ctx.engines.rank(role, [one.member for one in free], query, helpers.workload, len(free))
    ]


def assign(ctx: EngineContext, moderator: int, number: int, helper: int) -> str:
    thread = permissions.open_thread(ctx.store, number)
    role = ctx.roles.role_of(helper)
    if role is None or helper not in {volunteer.person for volunteer in candidates(ctx, thread)}:
        raise Refusal(N_("That helper is no longer free for this question."))
    send_ping(ctx, thread, helper, role, "assigned")
    log_action(ctx, moderator, "assign", person=helper, thread=number)
    return N_("They are being pinged.")


def reroute(ctx: EngineContext, moderator: int, number: int, department: str) -> str:
    if department not in ctx.departments.ids:
        raise Refusal(N_("That department no longer exists."))
    return departments.correct(ctx, permissions.open_thread(ctx.store, number), department, moderator)


def close(ctx: WriteContext, moderator: int, number: int) -> str:
    thread = permissions.open_thread(ctx.store, number)
    closing.end(ctx, thread, "moderated")
    for alert in ctx.store.alerts.of_thread(number):
        if not alert.closed:
            taking.end(ctx, alert, moderator, "close-alert")
    _ = ctx.i18n.for_reader(thread.asker)
    ctx.messenger.tell_asker(
        thread, _("A moderator has closed #{number}. You can ask again at any time.").format(number=number)
    )
    log_action(ctx, moderator, "close", thread=number)
    return N_("Closed.")


def hide(ctx: EngineContext, moderator: int, id: int) -> str:
    reply = permissions.visible_reply(ctx.store, id)
    retracting.take_down(ctx, reply, hidden=True)
    log_action(ctx, moderator, "hide", person=reply.sender, thread=reply.thread)
    if reply.chat > 0:
        return N_("Hidden. The patient is being told.")
    ctx.messenger.delete(reply.chat, reply.message)
    return N_("Hidden. Their own message in the group goes too if I am an admin there; otherwise please delete it.")


def keep(ctx: WriteContext, moderator: int, id: int) -> str:
    reply = permissions.visible_reply(ctx.store, id)
    ctx.store.replies.update(reply, report="settled")
    ctx.changes.touch(reply.thread)
    log_action(ctx, moderator, "keep", person=reply.sender, thread=reply.thread)
    return N_("The answer stays.")


def mark_reviewed(ctx: WriteContext, moderator: int, number: int) -> str:
    ctx.store.threads.update(permissions.open_thread(ctx.store, number), reviewed=True)
    log_action(ctx, moderator, "mark-reviewed", thread=number)
    return N_("Marked as seen.")


def message_asker(ctx: WriteContext, moderator: int, number: int, text: str) -> str:
    thread = permissions.existing(ctx.store.threads.get(number))
    if not text.strip():
        raise Refusal(N_("Write the message first."))
    direct_messages.to_person(ctx, moderator, IncomingMessage(moderator, None, None, text), None, thread)
    return N_("It is being sent. I will tell you in the chat if it does not arrive.")


def send_to_doctors(ctx: WriteContext, moderator: int, number: int) -> str:
    """Makes an office question a health question after all."""
    if (thread := permissions.open_thread(ctx.store, number)).office:
        waves.restart(ctx, thread)
        log_action(ctx, moderator, "reroute", thread=number, detail=thread.department)
    return N_("It goes to the doctors.")


def reveal_asker(ctx: WriteContext, moderator: int, number: int) -> str:
    if not any(alert.is_handled_by(moderator) for alert in ctx.store.alerts.of_thread(number)):
        raise Refusal(N_("Only the moderator who has taken its emergency can see who asked."))
    log_action(ctx, moderator, "reveal-asker", thread=number)
    return N_("Their name is shown to you, and that is logged.")
