"""Someone applies to help, one question at a time."""

from datetime import timedelta
from typing import Literal

from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message, button
from bot.core.permissions import OUT_OF_DATE, Refusal, existing
from bot.core.pickers import department_with_key, paged, short_key
from bot.core.translation import N_
from bot.members import approving
from bot.members.application_form import DEPARTMENTS, FORMS, STAGE, FormField
from storage.store import Store
from storage.tables.accounts import Application, HelperRole
from storage.tables.outbox import MessageKind

FormState = Literal["none", "open", "awaiting-text"]


def offer_roles(ctx: WriteContext, incoming: IncomingMessage) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    words = _("Thank you for offering to help. A moderator approves every helper. How would you like to help?")
    roles = [[button(_("As a clinician"), "apply", "doctor")], [button(_("As a patient or carer"), "apply", "peer")]]
    ctx.messenger.reply(incoming, Message([words], roles))


def begin(ctx: WriteContext, press: ButtonPress, role: HelperRole) -> None:
    person = ctx.register(press.sender)
    if earlier := ctx.store.applications.undecided(person.id):
        if earlier.state == "submitted":
            raise Refusal(N_("Your application is with the moderators."))
        ctx.store.applications.remove(earlier)
    recent = ctx.store.applications.count_since(person.id, ctx.clock() - timedelta(days=30))
    if recent >= ctx.policy.applications_per_month:
        raise Refusal(N_("Thank you, but you have applied several times this month. Please try again next month."))
    application = Application(person=person.id, role=role, step=FORMS[role][0].name, active_at=ctx.clock())
    _prompt(ctx, ctx.store.applications.add(application))


def cancel(store: Store, person: int) -> bool:
    """Drops the application that they are filling in. Returns whether there was one."""
    application = store.applications.undecided(person)
    if application is None or application.state != "filling":
        return False
    store.applications.remove(application)
    return True


def form_state(ctx: ReadContext, person: int) -> FormState:
    """Returns how the person's application stands. After a long silence, plain text is more likely a question."""
    application = ctx.store.applications.undecided(person)
    if application is None or application.state != "filling":
        return "none"
    is_fresh = ctx.clock() - application.active_at < ctx.policy.application_wait
    return "awaiting-text" if is_fresh and _step(application).read else "open"


def take_text(ctx: WriteContext, incoming: IncomingMessage) -> None:
    if not incoming.text:
        raise Refusal(N_("Please answer in words, or send /cancel to leave the application."))
    application = existing(ctx.store.applications.undecided(incoming.chat))
    step = _step(application)
    if step.read is None:
        raise Refusal(N_("Please choose with the buttons above, or send /cancel."))
    _record(ctx, application, step.read(incoming.text, ctx.clock()))


def take_choice(ctx: WriteContext, press: ButtonPress, step_name: str, place: int) -> None:
    application = _at_step(ctx.store, press, step_name)
    choices = list(_choices(ctx, _step(application)).items())
    if not 0 <= place < len(choices):
        raise Refusal(OUT_OF_DATE)
    label, value = choices[place]
    _ = ctx.i18n.for_reader(press.sender)
    ctx.messenger.replace_pressed(press, Message([_(_step(application).prompt), "✓ " + _(label)]))
    _record(ctx, application, value)


def pick_department(ctx: WriteContext, press: ButtonPress, page: int, key: str, wanted: bool) -> None:
    """Ticks or unticks a department, as the button says. With no key, it only turns the page."""
    application = _at_step(ctx.store, press, DEPARTMENTS.name)
    if key:
        before = set(application.fields.get("departments", []))
        chosen = {department_with_key(ctx.departments, key)}
        picked = before | chosen if wanted else before - chosen
        ctx.store.applications.update(application, fields=application.fields | {"departments": sorted(picked)})
    ctx.messenger.replace_pressed(press, _department_picker(ctx, application, page))


def finish_departments(ctx: WriteContext, press: ButtonPress) -> None:
    application = _at_step(ctx.store, press, DEPARTMENTS.name)
    if not (picked := application.fields.get("departments")):
        raise Refusal(N_("Pick at least one department."))
    _ = ctx.i18n.for_reader(press.sender)
    ctx.messenger.replace_pressed(press, "✓ " + ", ".join(_(ctx.departments.label(id)) for id in picked))
    _record(ctx, application, picked)


def _choices(ctx: ReadContext, step: FormField) -> dict[str, object]:
    return {stage: stage for stage in ctx.policy.stages} if step is STAGE else step.choices


def _step(application: Application) -> FormField:
    return next(step for step in FORMS[application.role] if step.name == application.step)


def _at_step(store: Store, press: ButtonPress, name: str) -> Application:
    application = store.applications.undecided(press.sender.id)
    if application is None or (application.state, application.step) != ("filling", name):
        raise Refusal(OUT_OF_DATE)
    return application


def _record(ctx: WriteContext, application: Application, value: object) -> None:
    form = FORMS[application.role]
    remaining = form[form.index(_step(application)) + 1 :]
    fields = application.fields | {application.step: value}
    ctx.store.applications.update(application, fields=fields, active_at=ctx.clock())
    if remaining:
        ctx.store.applications.update(application, step=remaining[0].name)
        _prompt(ctx, application)
    else:
        approving.submit(ctx, application)


def _prompt(ctx: WriteContext, application: Application) -> None:
    _ = ctx.i18n.for_reader(application.person)
    step = _step(application)
    choices = [[button(_(label), "choose", step.name, place)] for place, label in enumerate(_choices(ctx, step))]
    message = _department_picker(ctx, application, 0) if step is DEPARTMENTS else Message([_(step.prompt)], choices)
    ctx.messenger.send(application.person, message, MessageKind.FORM)


def _department_picker(ctx: ReadContext, application: Application, page: int) -> Message:
    _ = ctx.i18n.for_reader(application.person)
    directory = ctx.departments
    picked = application.fields.get("departments", [])
    choices = [
        button("✓ " * (id in picked) + _(directory.label(id)), "pick", page, short_key(id), int(id not in picked))
        for id in directory.ids
    ]
    rows = paged(choices, page, lambda arrow, other: button(arrow, "pick", other, "", 0))
    return Message([_(DEPARTMENTS.prompt)], [*rows, [button(_("Done"), "picked")]])
