"""Moderators decide on applications."""

import re
from collections.abc import Iterator
from typing import Any

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Line, Message, bold, button, naming, of_person
from bot.core.permissions import Refusal
from bot.core.translation import N_, Translate
from bot.matching.languages import language_name
from bot.members.application_form import FORMS
from bot.members.journey import stages_reaching
from bot.members.role_changes import take_questions_from, welcome_for
from engines.records import Member
from storage.tables.accounts import Application
from storage.tables.outbox import MessageKind


def submit(ctx: WriteContext, application: Application) -> None:
    ctx.store.applications.update(application, state="submitted")
    words = N_("Thank you. Your application is with the moderators, and I will tell you when they decide.")
    ctx.messenger.send(application.person, ctx.i18n.for_reader(application.person)(words))
    ctx.messenger.tell_moderators(lambda _: summary(ctx, application, _), MessageKind.APPLICATION, application.id)


def decide_pressed(ctx: WriteContext, press: ButtonPress, id: int, approve: bool) -> str:
    return decide(ctx, permissions.require_moderator(ctx, press.sender), id, approve)


def decide(ctx: WriteContext, moderator: int, id: int, approve: bool) -> str:
    application = permissions.existing(ctx.store.applications.get(id))
    outcome = N_("Approved.") if approve else N_("Declined.")
    if application.state == ("approved" if approve else "declined"):
        return outcome
    if application.state != "submitted":
        raise Refusal(N_("That application has already been decided."))
    if approve and ctx.store.people.is_banned(application.person):
        raise Refusal(N_("They are banned. Lift the ban first."))
    ctx.store.applications.update(application, state="approved" if approve else "declined")
    log_action(ctx, moderator, "approve" if approve else "decline", person=application.person)
    if approve:
        _enrol(ctx, application)
    declined = N_("Thank you for offering. The moderators did not approve your application.")
    words = welcome_for(ctx.store.people[application.person], ctx.clock()) if approve else declined
    ctx.messenger.send(application.person, ctx.i18n.for_reader(application.person)(words))
    for post in ctx.store.outbox.about(MessageKind.APPLICATION, application.id):
        ctx.messenger.rewrite(post, summary(ctx, application, ctx.i18n.for_reader(post.chat)))
    return outcome


def show_applications(ctx: WriteContext, incoming: IncomingMessage) -> None:
    """Sends the undecided applications again, for a new moderator or one who has scrolled past them."""
    for application in ctx.store.applications.submitted():
        message = summary(ctx, application, ctx.i18n.for_reader(incoming.sender))
        ctx.messenger.send(incoming.chat, message, MessageKind.APPLICATION, application.id, anew=True)


def summary(ctx: ReadContext, application: Application, _: Translate) -> Message:
    person = ctx.store.people[application.person]
    lines: list[Line | str] = [
        bold(title_of(application, _)),
        naming(f"{person.name} ({person.id})", of_person(person.id)),
    ]
    lines += [f"{caption}: {value}" for caption, value in replies_in(ctx, application, _)]
    if application.state != "submitted":
        return Message([*lines, bold(_("Approved.") if application.state == "approved" else _("Declined."))])
    choices = [button(_("Approve"), "decide", application.id, 1), button(_("Decline"), "decide", application.id, 0)]
    return Message(lines, [choices])


def title_of(application: Application, _: Translate) -> str:
    return _("Application as a clinician") if application.role == "doctor" else _("Application as a peer helper")


def replies_in(ctx: ReadContext, application: Application, _: Translate) -> Iterator[tuple[str, str]]:
    for step in FORMS[application.role]:
        value = application.fields[step.name]
        if step.name == "languages":
            value = ", ".join(map(language_name, value))
        elif isinstance(value, list):
            value = ", ".join(_(ctx.departments.label(id)) for id in value)
        elif isinstance(value, bool):
            value = _("yes") if value else _("no")
        yield _(step.caption), value or _("none")


def _enrol(ctx: WriteContext, application: Application) -> None:
    fields = application.fields
    person = ctx.store.people[application.person]
    if ctx.roles.role_of(person.id) not in (None, application.role):
        take_questions_from(ctx, person.id)
    member = ctx.store.members.enrol(person.id, ctx.clock())
    record: dict[str, Any] = fields | {"id": member.id, "role": application.role, "name": person.name}
    if application.role == "peer":
        record["conditions"] = [name for name in re.split(r"\s*[,;，、]\s*", fields["conditions"]) if name]
        record["stages"] = [{"stage": stage.stage} for stage in stages_reaching(ctx, member, fields["stage"])]
    ctx.store.members.approve(Member.model_validate(record))
    ctx.store.people.update(person, quiet_hours=fields["quiet_hours"], named=fields["named"])
    ctx.changes.people.add(person.id)
    ctx.changes.dispatch_due = True
