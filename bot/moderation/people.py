"""Moderating people from the chat."""

import re
from collections.abc import Callable

from bot.core import permissions
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Line, Message, button, named_button, naming, of_person, preview
from bot.core.permissions import Refusal
from bot.core.pickers import paged
from bot.core.translation import N_, Translate
from bot.matching.live_engines import EngineContext
from bot.members import approving
from bot.members.role_changes import revocation_of
from engines.records import Member
from storage.tables.accounts import Account
from storage.tables.outbox import MessageKind


def as_command(action: Callable[[EngineContext, int, int], str]) -> Callable[[EngineContext, IncomingMessage], None]:
    def run(ctx: EngineContext, incoming: IncomingMessage) -> None:
        moderator = permissions.require_moderator(ctx, incoming.sender)
        ctx.messenger.reply(
            incoming, ctx.i18n.for_reader(moderator)(action(ctx, moderator, _person_meant(ctx, incoming)))
        )

    return run


def as_ban_command(
    action: Callable[[EngineContext, int, int, int | None], str],
) -> Callable[[EngineContext, IncomingMessage], None]:
    """Makes a command of a ban or an unban.

    These take a question's number too, since a private asker has no name to go by.
    """

    def run(ctx: EngineContext, incoming: IncomingMessage) -> None:
        moderator = permissions.require_moderator(ctx, incoming.sender)
        number = re.fullmatch(r"#(\d{1,12})", incoming.text)
        thread = ctx.store.threads.get(int(number[1])) if number else None
        person = thread.asker if thread else _person_meant(ctx, incoming)
        ctx.messenger.reply(
            incoming, ctx.i18n.translate(action(ctx, moderator, person, thread.id if thread else None), moderator)
        )

    return run


def list_people(ctx: WriteContext, incoming: IncomingMessage) -> None:
    permissions.require_moderator(ctx, incoming.sender)
    ctx.messenger.reply(incoming, _people(ctx, 0, ctx.i18n.for_reader(incoming.sender)))
    approving.show_applications(ctx, incoming)


def turn_page(ctx: WriteContext, press: ButtonPress, page: int) -> None:
    permissions.require_moderator(ctx, press.sender)
    ctx.messenger.replace_pressed(press, _people(ctx, page, ctx.i18n.for_reader(press.sender)))


def show_person(ctx: WriteContext, press: ButtonPress, id: int) -> None:
    moderator = permissions.require_moderator(ctx, press.sender)
    message = _person_message(ctx, permissions.existing(ctx.store.people.get(id)), moderator)
    ctx.messenger.send(moderator, message, MessageKind.PERSON, id, anew=True)


def sync_person(ctx: WriteContext, id: int) -> None:
    """Brings moderators' cards about somebody up to date."""
    for post in ctx.store.outbox.about(MessageKind.PERSON, id):
        if post.chat in ctx.roles.moderators() and (person := ctx.store.people.get(id)):
            ctx.messenger.rewrite(post, _person_message(ctx, person, post.chat))


def _person_message(ctx: ReadContext, person: Account, moderator: int) -> Message:
    id = person.id
    _ = ctx.i18n.for_reader(moderator)
    lines: list[Line | str] = [
        naming(f"{person.name} ({person.id}) · {_roles_of(ctx, person, _)}", of_person(id)),
        _("Open questions: {count}.").format(count=len(ctx.store.pings.open_for(id))),
    ]
    buttons = [button(_(label), action, id) for action, label in options(ctx, person, moderator).items()]
    is_doctor = ctx.roles.role_of(id) == "doctor"
    departments = [button(_("Departments"), "departments", id, 0)] if is_doctor else []
    return Message(lines, [buttons, departments])


def options(ctx: ReadContext, person: Account, moderator: int) -> dict[str, str]:
    """Returns the actions that a moderator can take on someone now, with their labels."""
    member = ctx.store.members.of_person(person.id)
    helping = ctx.roles.role_of(person.id)
    found: dict[str, str] = {}
    if member and member.role != "patient" and not helping and not ctx.store.people.is_banned(person.id):
        found |= {"reinstate": N_("Reinstate")} if revocation_of(ctx.store, person.id) else {"approve": N_("Approve")}
    if helping:
        found |= {"resume": N_("Resume")} if person.is_paused(ctx.clock()) else {"pause": N_("Pause")}
    has_a_role_to_lose = helping or (person.moderator and person.id != ctx.roles.owner)
    return found | ({"revoke": N_("Revoke")} if has_a_role_to_lose and person.id != moderator else {})


def roles(ctx: ReadContext, member: Member | None, person: Account | None, _: Translate) -> str:
    names = []
    if member and member.role != "patient":
        names += [_("clinician") if member.role == "doctor" else _("peer helper"), _standing(ctx, member, person, _)]
    if person and person.id in ctx.roles.moderators():
        names.append(_("moderator"))
    return ", ".join(filter(None, names))


def _standing(ctx: ReadContext, member: Member, person: Account | None, _: Translate) -> str:
    """Returns why a helper gets no questions, if they get none."""
    if member.telegram_id and ctx.store.people.is_banned(member.telegram_id):
        return _("banned")
    if not member.verified:
        return _("revoked") if ctx.store.members.is_revoked(member.id) else _("waiting for approval")
    if person and person.is_paused(ctx.clock()):
        return _("paused after rejected answers") if person.suspended else _("paused")
    return _("cannot be reached") if person and not person.reachable else ""


def _roles_of(ctx: ReadContext, person: Account, _: Translate) -> str:
    return roles(ctx, ctx.store.members.of_person(person.id), person, _)


def _person_meant(ctx: WriteContext, incoming: IncomingMessage) -> int:
    if incoming.text.isdecimal() and len(incoming.text) < 17:
        return int(incoming.text)
    if not incoming.text and incoming.reply_to and incoming.reply_to.sender:
        return ctx.register(incoming.reply_to.sender).id
    raise Refusal(N_("Send this as a reply to one of their messages, or with the id that their /help shows."))


def _people(ctx: ReadContext, page: int, _: Translate) -> Message:
    choices = [
        named_button(
            f"{preview(person.name, 20)} · {_roles_of(ctx, person, _)}", of_person(person.id), "person", person.id
        )
        for person in ctx.store.people.with_a_role(ctx.roles.owner)
    ]
    title = _("Helpers and moderators: {count}.").format(count=len(choices))
    return Message([title], paged(choices, page, lambda arrow, other: button(arrow, "people", other)))
