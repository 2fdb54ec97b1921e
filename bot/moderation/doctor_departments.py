"""A clinician's departments are changed, by themselves or by a moderator."""

from collections.abc import Set

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message, button, naming, of_person
from bot.core.permissions import Refusal
from bot.core.pickers import department_with_key, paged, short_key
from bot.core.translation import N_
from engines.records import Member
from storage.tables.outbox import MessageKind


def show_own(ctx: WriteContext, incoming: IncomingMessage) -> None:
    if ctx.roles.role_of(incoming.chat) != "doctor":
        raise Refusal(N_("That is for approved clinicians. A moderator can change theirs under /people."))
    ctx.messenger.reply(incoming, _picker(ctx, incoming.chat, incoming.chat, 0), MessageKind.PICKER)


def show(ctx: WriteContext, press: ButtonPress, person: int, page: int) -> None:
    _doctor(ctx, press, person)
    pressed = ctx.store.outbox.at(press.chat, press.message)
    picker = _picker(ctx, press.sender.id, person, page)
    if pressed and pressed.kind == MessageKind.PICKER:
        ctx.messenger.rewrite(pressed, picker)
    else:
        ctx.messenger.send(press.sender.id, picker, MessageKind.PICKER)


def toggle(ctx: WriteContext, press: ButtonPress, person: int, page: int, key: str, wanted: bool) -> None:
    """Gives or takes one department. The button says which, so that a second tap does not undo the first."""
    doctor = _doctor(ctx, press, person)
    departments = ctx.departments.of_doctor(doctor)
    chosen = {department_with_key(ctx.departments, key)}
    set_departments(ctx, press.sender.id, doctor, departments | chosen if wanted else departments - chosen)
    ctx.messenger.replace_pressed(press, _picker(ctx, press.sender.id, person, page))


def set_departments(ctx: WriteContext, actor: int, doctor: Member, departments: Set[str]) -> str:
    if doctor.role != "doctor":
        raise Refusal(permissions.OUT_OF_DATE)
    if not departments:
        raise Refusal(N_("Pick at least one department."))
    if departments != set(doctor.departments):
        ctx.store.members.amend(doctor, departments=sorted(departments))
        ctx.changes.dispatch_due = True
        if actor != doctor.telegram_id:
            log_action(ctx, actor, "set-departments", person=doctor.telegram_id, member=doctor.id)
    return N_("Their departments are saved.")


def _doctor(ctx: WriteContext, press: ButtonPress, person: int) -> Member:
    if press.sender.id != person or ctx.roles.role_of(person) != "doctor":
        permissions.require_moderator(ctx, press.sender)
    member = ctx.store.members.of_person(person)
    return permissions.existing(member if member and member.role == "doctor" else None)


def _picker(ctx: ReadContext, reader: int, person: int, page: int) -> Message:
    _ = ctx.i18n.for_reader(reader)
    own = ctx.departments.of_doctor(permissions.existing(ctx.store.members.of_person(person)))
    choices = [
        button(
            "✓ " * (id in own) + _(ctx.departments.label(id)),
            "department",
            person,
            page,
            short_key(id),
            int(id not in own),
        )
        for id in ctx.departments.ids
    ]
    rows = paged(choices, page, lambda arrow, other: button(arrow, "departments", person, other))
    return Message([naming(_("Tap a department to add it or take it away."), of_person(person))], rows, silent=True)
