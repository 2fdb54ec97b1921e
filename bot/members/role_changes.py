"""What moderators do to people's roles. The chat and the console share it, and each takes a checked moderator."""

from datetime import datetime

from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.outgoing import Message, button, naming, of_person
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.library.editing import touch_threads_showing
from bot.matching.live_engines import EngineContext
from bot.members import availability
from bot.questions import closing, retracting, waves
from engines.records import Member
from storage.privacy.erasure_log import fingerprint
from storage.store import Store
from storage.tables.accounts import Account
from storage.tables.moderation import ModeratorAction
from storage.tables.outbox import MessageKind

OWNER_NOTE = "owner"
NOW_A_MODERATOR = N_("You are now a moderator. Send /help to see what you can do.")
# What a revocation ended, as the log has it.
_HELPER = N_("helper")
_MODERATOR = N_("moderator")
_BOTH = N_("helper and moderator")
WELCOME = N_(
    "🎉 You are approved. Questions will come to this chat: reply to one to answer it, or pass. "
    "/queue shows what is waiting, and /pause gives you a break."
)


def promote(ctx: WriteContext, moderator: int, id: int) -> str:
    person = _known(ctx.store, id)
    if not person.moderator:
        ctx.store.people.update(person, moderator=True)
        _record(ctx, moderator, "add-moderator", id, NOW_A_MODERATOR)
    if person.reachable:
        return N_("They are now a moderator.")
    return N_("They are now a moderator. They must send me /start in private before I can alert them.")


def approve(ctx: WriteContext, moderator: int, id: int) -> str:
    """Approves a helper who was imported unverified, or revoked. Applications go through `approving`."""
    person = _known(ctx.store, id)
    member = ctx.store.members.of_person(id)
    if member is None or member.role == "patient":
        raise Refusal(N_("There is nothing to approve."))
    if ctx.store.people.is_banned(id):
        raise Refusal(N_("They are banned. Lift the ban first."))
    if not member.verified:
        _give_role(ctx, member)
        _record(ctx, moderator, "approve", id, welcome_for(person, ctx.clock()))
    return (
        N_("Approved. They are paused, so they get no questions yet.")
        if person.is_paused(ctx.clock())
        else N_("Approved.")
    )


def welcome_for(helper: Account, now: datetime) -> str:
    if helper.suspended:
        return N_("You are approved. Your questions stay paused until a moderator resumes them.")
    if helper.is_paused(now):
        return N_("🎉 You are approved. Your questions are paused: send /resume when you are ready.")
    return WELCOME


def revoke(ctx: WriteContext, moderator: int, id: int) -> str:
    person = _known(ctx.store, id)
    if id == moderator:
        raise Refusal(N_("You cannot revoke yourself. Ask another moderator, or take a break with /pause."))
    is_helper = ctx.roles.role_of(id) is not None
    if not (person.moderator or is_helper):
        if revocation_of(ctx.store, id):
            return N_("Revoked.")
        raise Refusal(N_("They have no role that I can take away. The owner is set in CARERELAY_OWNER."))
    ended = _BOTH if is_helper and person.moderator else _HELPER if is_helper else _MODERATOR
    end_roles(ctx, person, as_moderator_too=True)
    news = N_("A moderator has ended your role here. You can still ask questions.")
    _record(ctx, moderator, "revoke", id, news, ended)
    _ = ctx.i18n.for_reader(moderator)
    line = naming(_("You have revoked {name}.").format(name=person.name), of_person(id))
    ctx.messenger.send(moderator, Message([line], [[button(_("Undo"), "reinstate", id)]], silent=True))
    return N_("Revoked.")


def reinstate(ctx: WriteContext, moderator: int, id: int) -> str:
    """Gives back exactly the roles that the last revocation took."""
    person = _known(ctx.store, id)
    if ctx.store.people.is_banned(id):
        raise Refusal(N_("They are banned. Lift the ban first."))
    if (revocation := revocation_of(ctx.store, id)) is None:
        if person.moderator or ctx.roles.role_of(id):
            return N_("They have their role back.")
        raise Refusal(N_("There is no revocation to undo."))
    if revocation.detail != _MODERATOR and (member := ctx.store.members.of_person(id)) and member.role != "patient":
        _give_role(ctx, member)
    if revocation.detail in (_MODERATOR, _BOTH):
        ctx.store.people.update(person, moderator=True)
    _record(ctx, moderator, "reinstate", id, N_("A moderator has given you your role back."))
    return N_("They have their role back.")


def revocation_of(store: Store, person: int) -> ModeratorAction | None:
    """Returns their revocation, unless their roles have been changed again since."""
    last = store.moderator_actions.last_about(person, ("revoke", "reinstate", "approve", "add-moderator", "ban"))
    return last if last and last.action == "revoke" else None


def pause(ctx: WriteContext, moderator: int, id: int) -> str:
    if (person := _known(ctx.store, id)).paused_until != availability.UNTIL_RESUMED:
        availability.pause_until(ctx, person, availability.UNTIL_RESUMED)
        news = N_("A moderator has paused your questions. Send /resume when you are ready.")
        _record(ctx, moderator, "pause", id, news)
    return N_("Paused.")


def resume(ctx: WriteContext, moderator: int, id: int) -> str:
    if (person := _known(ctx.store, id)).is_paused(ctx.clock()):
        ctx.store.people.update(person, suspended=False, rejections=0)
        availability.pause_until(ctx, person, None)
        _record(ctx, moderator, "resume", id, N_("A moderator has ended your pause. /pause starts another."))
    return N_("They will get questions again.") if ctx.roles.role_of(id) else N_("They are not an approved helper.")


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
    ctx.changes.people.add(person.id)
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


def _give_role(ctx: WriteContext, member: Member) -> None:
    ctx.store.members.approve(member)
    ctx.changes.dispatch_due = True
    for entry in ctx.store.library.by_member(member.id):
        touch_threads_showing(ctx, entry)


def _record(ctx: WriteContext, moderator: int, action: str, person: int, news: str, detail: str = "") -> None:
    log_action(ctx, moderator, action, person=person, detail=detail)
    ctx.changes.people.add(person)
    ctx.messenger.send(person, ctx.i18n.for_reader(person)(news))
