"""What moderators do to people's roles. The chat and the console share it, and each takes a checked moderator."""

from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.library.editing import touch_threads_showing
from bot.matching.live_engines import EngineContext
from bot.members import availability
from bot.questions import closing, retracting, waves
from storage.privacy.erasure_log import fingerprint
from storage.store import Store
from storage.tables.accounts import Account
from storage.tables.outbox import MessageKind

OWNER_NOTE = "owner"
WELCOME = N_(
    "🎉 You are approved. Questions will come to this chat: reply to one to answer it, or pass. "
    "/queue shows what is waiting, and /pause gives you a break."
)


def promote(ctx: WriteContext, moderator: int, id: int) -> str:
    person = _known(ctx.store, id)
    ctx.store.people.update(person, moderator=True)
    _record(ctx, moderator, "add-moderator", id, N_("You are now a moderator. Send /help to see what you can do."))
    if person.reachable:
        return N_("They are now a moderator.")
    return N_("They are now a moderator. They must send me /start in private before I can alert them.")


def approve(ctx: WriteContext, moderator: int, id: int) -> str:
    """Approves a helper who was imported unverified, or revoked. Applications go through `approving`."""
    member = ctx.store.members.of_person(_known(ctx.store, id).id)
    if member is None or member.role == "patient" or member.verified or ctx.store.people.is_banned(id):
        raise Refusal(N_("There is nothing to approve."))
    ctx.store.members.approve(member)
    ctx.changes.dispatch_due = True
    _record(ctx, moderator, "approve", id, WELCOME)
    return N_("Approved.")


def revoke(ctx: WriteContext, moderator: int, id: int) -> str:
    person = _known(ctx.store, id)
    if not person.moderator and not ctx.roles.role_of(id):
        raise Refusal(N_("They have no role that I can take away. The owner is set in CARERELAY_OWNER."))
    end_roles(ctx, person, as_moderator_too=True)
    _record(ctx, moderator, "revoke", id, N_("A moderator has ended your role here. You can still ask questions."))
    return N_("Revoked.")


def pause(ctx: WriteContext, moderator: int, id: int) -> str:
    availability.pause_until(ctx, _known(ctx.store, id), availability.UNTIL_RESUMED)
    _record(ctx, moderator, "pause", id, N_("A moderator has paused your questions. Send /resume when you are ready."))
    return N_("Paused.")


def resume(ctx: WriteContext, moderator: int, id: int) -> str:
    person = _known(ctx.store, id)
    ctx.store.people.update(person, suspended=False, rejections=0)
    availability.pause_until(ctx, person, None)
    _record(ctx, moderator, "resume", id, N_("A moderator has ended your pause. /pause starts another."))
    return N_("They will get questions again.")


def ban(ctx: EngineContext, moderator: int, id: int, thread: int | None) -> str:
    """Bans someone: it ends their roles, closes their questions but an emergency, and hides their answers.

    The log names the `thread` that they were known by, if any, and not them.
    """
    if id in (ctx.roles.owner, moderator):
        raise Refusal(N_("You cannot ban yourself or the owner."))
    end_roles(ctx, _known(ctx.store, id), as_moderator_too=True)
    ctx.store.people.set_banned(id, True)
    for own in ctx.store.threads.open_for(id):
        if not own.urgent:
            closing.end(ctx, own, "moderated")
    for reply in ctx.store.replies.visible_by(id):
        retracting.take_down(ctx, reply, hidden=True)
    log_action(ctx, moderator, "ban", person=None if thread else id, thread=thread)
    return N_("Banned. They will get emergency advice and nothing else.")


def unban(ctx: WriteContext, moderator: int, id: int, thread: int | None) -> str:
    if not ctx.store.people.is_banned(id):
        raise Refusal(N_("That person is not banned. For whoever asked question 12, send /unban #12."))
    ctx.store.people.set_banned(id, False)
    log_action(ctx, moderator, "unban", person=None if thread else id, thread=thread)
    return N_("They can ask again.")


def end_roles(ctx: WriteContext, person: Account, as_moderator_too: bool) -> None:
    member = ctx.store.members.of_person(person.id)
    if member and member.role != "patient":
        ctx.store.members.revoke(member)
        for entry in ctx.store.library.by_member(member.id):
            touch_threads_showing(ctx, entry)
    if as_moderator_too:
        ctx.store.people.update(person, moderator=False)
    if person.id not in ctx.roles.moderators():
        ctx.store.login_tokens.end_all(person.id)
    take_questions_from(ctx, person.id)


def take_questions_from(ctx: WriteContext, helper: int) -> None:
    """Gives their open questions to others, and takes what they have read of anybody out of their chat."""
    for ping in ctx.store.pings.in_open_threads(helper):
        if ping.state != "answered":
            waves.replace_ping(ctx, ping, "cancelled")
    if helper not in ctx.roles.moderators():
        ctx.store.erasure.take_back_from(helper)


def follow_owner(ctx: WriteContext) -> None:
    """Treats an owner whom the settings no longer name as a moderator who was revoked."""
    former = ctx.store.notes.get(OWNER_NOTE)
    if former != (current := fingerprint("telegram", ctx.roles.owner or 0)):
        ctx.store.notes.set(OWNER_NOTE, current)
        for reader in ctx.store.outbox.chats_sent(MessageKind.ALERT, MessageKind.SUMMARY, MessageKind.SCORES):
            if fingerprint("telegram", reader) == former and reader not in ctx.roles.moderators():
                ctx.store.login_tokens.end_all(reader)
                ctx.store.erasure.take_back_from(reader)


def _known(store: Store, id: int) -> Account:
    if (person := store.people.get(id)) is None:
        raise Refusal(N_("I do not know that id. Ask them to send me /start first."))
    return person


def _record(ctx: WriteContext, moderator: int, action: str, person: int, news: str) -> None:
    log_action(ctx, moderator, action, person=person)
    ctx.messenger.send(person, ctx.i18n.for_reader(person)(news))
