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
    if any(ping.helper == helper for ping in ctx.store.pings.open_in(number)):
        return N_("They are being pinged.")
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
    if permissions.existing(ctx.store.threads.get(number)).state == "moderated":
        return N_("Closed.")
    thread = permissions.open_thread(ctx.store, number)
    log_action(ctx, moderator, "close", thread=number)
    closing.end(ctx, thread, "moderated")
    for alert in ctx.store.alerts.of_thread(number):
        if not alert.closed:
            taking.end(ctx, alert, moderator, "close-alert")
    _ = ctx.i18n.for_reader(thread.asker)
    ctx.messenger.tell_asker(
        thread, _("A moderator has closed #{number}. You can ask again at any time.").format(number=number)
    )
    return N_("Closed.")


def reopen(ctx: WriteContext, moderator: int, number: int) -> str:
    """Undoes a moderator's closing of a question, and of the emergencies that were closed with it."""
    thread = permissions.existing(ctx.store.threads.get(number))
    if thread.state == "open":
        return N_("It is open again.")
    if thread.state != "moderated":
        raise Refusal(N_("Only a question that a moderator closed can be reopened."))
    if ctx.store.people.is_banned(thread.asker):
        raise Refusal(N_("They are banned. Lift the ban first."))
    if thread.office or ctx.store.replies.has_doctors_answer(number):
        ctx.store.threads.update(thread, state="open", active_at=ctx.clock())
        ctx.changes.touch(number)
    else:
        waves.restart(ctx, thread)
    closings = [one.at for one in ctx.store.moderator_actions.of_thread(number) if one.action == "close"]
    for alert in ctx.store.alerts.of_thread(number):
        if closings and alert.closed_at and alert.closed_at >= closings[-1] and not alert.false_alarm:
            taking.reopen(ctx, alert)
    words = N_("A moderator has opened #{number} again.")
    ctx.messenger.tell_asker(thread, ctx.i18n.translate(words, thread.asker, number=number))
    log_action(ctx, moderator, "reopen", thread=number)
    return N_("It is open again.")


def hide(ctx: EngineContext, moderator: int, id: int) -> str:
    if permissions.existing(ctx.store.replies.get(id)).hidden:
        return N_("It is hidden.")
    reply = permissions.visible_reply(ctx.store, id)
    retracting.take_down(ctx, reply, hidden=True)
    log_action(ctx, moderator, "hide", person=reply.sender, thread=reply.thread)
    if reply.chat > 0:
        return N_("Hidden. The patient is being told.")
    ctx.messenger.delete(reply.chat, reply.message)
    return N_("Hidden. Their own message in the group goes too if I am an admin there; otherwise please delete it.")


def unhide(ctx: EngineContext, moderator: int, id: int) -> str:
    reply = permissions.existing(ctx.store.replies.get(id))
    if reply.retracted:
        has_content = reply.text or ctx.store.attachments.anchored_at(reply.chat, reply.message)
        if not (reply.hidden and has_content) or ctx.store.threads[reply.thread].state == "withdrawn":
            raise Refusal(N_("That answer cannot be put back."))
        if ctx.store.people.is_banned(reply.sender):
            raise Refusal(N_("They are banned. Lift the ban first."))
        if reply.review == "rejected":
            author = ctx.store.people[reply.sender]
            ctx.store.people.update(author, rejections=max(author.rejections - 1, 0))
        retracting.put_back(ctx, reply)
        log_action(ctx, moderator, "unhide", person=reply.sender, thread=reply.thread)
    return N_("It is held for checking again.") if reply.review == "held" else N_("The answer is back.")


def keep(ctx: WriteContext, moderator: int, id: int) -> str:
    reply = permissions.visible_reply(ctx.store, id)
    if reply.report != "settled":
        ctx.store.replies.update(reply, report="settled")
        ctx.changes.touch(reply.thread)
        log_action(ctx, moderator, "keep", person=reply.sender, thread=reply.thread)
    return N_("The answer stays.")


def mark_reviewed(ctx: WriteContext, moderator: int, number: int) -> str:
    if not (thread := permissions.open_thread(ctx.store, number)).reviewed:
        ctx.store.threads.update(thread, reviewed=True)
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
