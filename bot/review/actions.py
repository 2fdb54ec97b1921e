"""Each takes a moderator whom the caller has already checked, and is logged."""

from bot.language import N_
from bot.life import access, closing, rerouting, retracting
from bot.life.dispatch import FreeHelpers, case_of, send_ping
from bot.messages import Message, bold, quote
from bot.people.moderating import log_action
from bot.relay import Refusal, Relay
from storage.people import Volunteer
from storage.threads import Thread


def candidates(relay: Relay, thread: Thread) -> list[Volunteer]:
    """Whom a moderator may ping: free doctors of any department, then senior peers, each best first."""
    helpers, case = FreeHelpers(relay), case_of(relay, thread)
    doctors = helpers.for_thread(thread, "doctor")
    peers = helpers.for_thread(thread, "peer") if thread.open_to_peers else []
    by_member = {volunteer.member.id: volunteer for volunteer in doctors + peers}
    return [
        by_member[match.member.id]
        for role, free in (("doctor", doctors), ("peer", peers))
        for match in relay.engines.rank(role, [one.member for one in free], case, helpers.workload, len(free))
    ]


def assign(relay: Relay, moderator: int, number: int, helper: int) -> str:
    thread = access.open_thread(relay, number)
    role = relay.role_of(helper)
    if role is None or helper not in {volunteer.person for volunteer in candidates(relay, thread)}:
        raise Refusal(N_("That helper is no longer free for this question."))
    send_ping(relay, thread, helper, role, "assigned")
    log_action(relay, moderator, "assign", person=helper, thread=number)
    return N_("They are being pinged.")


def reroute(relay: Relay, moderator: int, number: int, department: str) -> str:
    if department not in relay.engines.directory.ids:
        raise Refusal(N_("That department no longer exists."))
    return rerouting.correct(relay, access.open_thread(relay, number), department, moderator)


def close(relay: Relay, moderator: int, number: int) -> str:
    thread = access.open_thread(relay, number)
    closing.end(relay, thread, "moderated")
    _ = relay.language_of(thread.asker)
    relay.tell_asker(
        thread, _("A moderator has closed #{number}. You can ask again at any time.").format(number=number)
    )
    log_action(relay, moderator, "close", thread=number)
    return N_("Closed.")


def hide(relay: Relay, moderator: int, id: int) -> str:
    reply = access.standing_reply(relay, id)
    retracting.take_down(relay, reply, hidden=True)
    log_action(relay, moderator, "hide", person=reply.sender, thread=reply.thread)
    if reply.chat > 0:
        return N_("Hidden. The patient is being told.")
    relay.delete(reply.chat, reply.message)
    return N_("Hidden. Their own message in the group goes too if I am an admin there; otherwise please delete it.")


def keep(relay: Relay, moderator: int, id: int) -> str:
    reply = access.standing_reply(relay, id)
    relay.store.replies.update(reply, report="settled")
    relay.touch(reply.thread)
    log_action(relay, moderator, "keep", person=reply.sender, thread=reply.thread)
    return N_("The answer stays.")


def mark_reviewed(relay: Relay, moderator: int, number: int) -> str:
    relay.store.threads.update(access.open_thread(relay, number), reviewed=True)
    log_action(relay, moderator, "mark-reviewed", thread=number)
    return N_("Marked as seen.")


def message_asker(relay: Relay, moderator: int, number: int, text: str) -> str:
    thread = access.existing(relay.store.threads.get(number))
    if not text.strip():
        raise Refusal(N_("Write the message first."))
    _ = relay.language_of(thread.asker)
    message = Message([bold(_("From a moderator")), quote(text), _("Reply to this message to write back.")])
    relay.tell_asker(thread, message, "from-moderator", moderator, anew=True)
    log_action(relay, moderator, "message-asker", thread=number)
    return N_("Passed on.") if thread.private else N_("Passed on, in the group.")


def reveal_asker(relay: Relay, moderator: int, number: int) -> str:
    if not any(alert.is_handled_by(moderator) for alert in relay.store.alerts.of_thread(number)):
        raise Refusal(N_("Only the moderator who has taken its emergency can see who asked."))
    log_action(relay, moderator, "reveal-asker", thread=number)
    return N_("Their name is shown to you, and that is logged.")
