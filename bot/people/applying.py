"""Someone applies to help, one question at a time."""

from datetime import timedelta

from bot.happenings import Press, Said
from bot.language import N_
from bot.life.access import OUT_OF_DATE
from bot.messages import Message, button
from bot.people import approving
from bot.people.application_form import DEPARTMENTS, FORMS, STAGE, Step
from bot.relay import Refusal, Relay
from bot.views.alert import advice
from bot.views.picker import department_with_key, paged, short_key
from storage.people import Application, HelperRole


def offer_roles(relay: Relay, said: Said) -> None:
    _ = relay.language_of(said.sender)
    words = _("Thank you for offering to help. A moderator approves every helper. How would you like to help?")
    roles = [[button(_("As a clinician"), "apply", "doctor")], [button(_("As a patient or carer"), "apply", "peer")]]
    relay.reply(said, Message([words], roles))


def begin(relay: Relay, press: Press, role: HelperRole) -> None:
    person = relay.meet(press.sender)
    if earlier := relay.store.applications.undecided(person.id):
        if earlier.state == "submitted":
            raise Refusal(N_("Your application is with the moderators."))
        relay.store.applications.remove(earlier)
    recent = relay.store.applications.count_since(person.id, relay.clock() - timedelta(days=30))
    if recent >= relay.policy.applications_per_month:
        raise Refusal(N_("Thank you, but you have applied several times this month. Please try again next month."))
    application = Application(person=person.id, role=role, step=FORMS[role][0].name, active_at=relay.clock())
    _prompt(relay, relay.store.applications.add(application))


def cancel(relay: Relay, said: Said) -> None:
    application = relay.store.applications.undecided(said.chat)
    if application is None or application.state != "filling":
        raise Refusal(N_("There is nothing to cancel. To withdraw a question, use the button on its card."))
    relay.store.applications.remove(application)
    relay.reply(said, relay.language_of(said.sender)(N_("Application cancelled.")))


def awaiting_text(relay: Relay, person: int, replied: bool) -> Application | None:
    """After a long silence, text that is no reply to the form is more likely a question."""
    application = relay.store.applications.undecided(person)
    if application is None or application.state != "filling":
        return None
    fresh = relay.clock() - application.active_at < relay.policy.application_wait
    return application if replied or (fresh and _step(application).read) else None


def take_text(relay: Relay, said: Said, application: Application) -> None:
    if not said.text:
        raise Refusal(N_("Please answer in words, or send /cancel to leave the application."))
    screening = relay.engines.screener.screen(said.text)
    if screening.urgent:
        # "Heart attack" is a fair reply to "Which conditions?", so the form goes on and nobody is woken.
        _ = relay.language_of(said.sender)
        lines = [_("If this is happening now:"), *advice(relay, screening, _)]
        message = Message(lines, [[button(_("It is: get help here too"), "offer")]])
        relay.say(said.chat, message, reply_to=said.message, urgent=True)
    step = _step(application)
    if step.read is None:
        raise Refusal(N_("Please choose with the buttons above, or send /cancel."))
    _record(relay, application, step.read(said.text, relay.clock()))


def take_choice(relay: Relay, press: Press, step_name: str, place: int) -> None:
    application = _at_step(relay, press, step_name)
    choices = list(_choices(relay, _step(application)).items())
    if not 0 <= place < len(choices):
        raise Refusal(OUT_OF_DATE)
    label, value = choices[place]
    _ = relay.language_of(press.sender)
    relay.replace_pressed(press, Message([_(_step(application).prompt), "✓ " + _(label)]))
    _record(relay, application, value)


def pick_department(relay: Relay, press: Press, page: int, key: str) -> None:
    """With no key, it only turns the page."""
    application = _at_step(relay, press, DEPARTMENTS.name)
    if key:
        picked = set(application.fields.get("departments", [])) ^ {department_with_key(relay.engines.directory, key)}
        relay.store.applications.update(application, fields=application.fields | {"departments": sorted(picked)})
    relay.replace_pressed(press, _department_picker(relay, application, page))


def finish_departments(relay: Relay, press: Press) -> None:
    application = _at_step(relay, press, DEPARTMENTS.name)
    if not (picked := application.fields.get("departments")):
        raise Refusal(N_("Pick at least one department."))
    _ = relay.language_of(press.sender)
    relay.replace_pressed(press, "✓ " + ", ".join(_(relay.engines.directory.label(id)) for id in picked))
    _record(relay, application, picked)


def _choices(relay: Relay, step: Step) -> dict[str, object]:
    return {stage: stage for stage in relay.policy.stages} if step is STAGE else step.choices


def _step(application: Application) -> Step:
    return next(step for step in FORMS[application.role] if step.name == application.step)


def _at_step(relay: Relay, press: Press, name: str) -> Application:
    application = relay.store.applications.undecided(press.sender.id)
    if application is None or (application.state, application.step) != ("filling", name):
        raise Refusal(OUT_OF_DATE)
    return application


def _record(relay: Relay, application: Application, value: object) -> None:
    form = FORMS[application.role]
    remaining = form[form.index(_step(application)) + 1 :]
    fields = application.fields | {application.step: value}
    relay.store.applications.update(application, fields=fields, active_at=relay.clock())
    if remaining:
        relay.store.applications.update(application, step=remaining[0].name)
        _prompt(relay, application)
    else:
        approving.submit(relay, application)


def _prompt(relay: Relay, application: Application) -> None:
    _, step = relay.language_of(application.person), _step(application)
    choices = [[button(_(label), "choose", step.name, place)] for place, label in enumerate(_choices(relay, step))]
    message = _department_picker(relay, application, 0) if step is DEPARTMENTS else Message([_(step.prompt)], choices)
    relay.say(application.person, message, "form")


def _department_picker(relay: Relay, application: Application, page: int) -> Message:
    _, directory = relay.language_of(application.person), relay.engines.directory
    picked = application.fields.get("departments", [])
    choices = [
        button("✓ " * (id in picked) + _(directory.label(id)), "pick", page, short_key(id)) for id in directory.ids
    ]
    rows = paged(choices, page, lambda arrow, other: button(arrow, "pick", other, ""))
    return Message([_(DEPARTMENTS.prompt)], [*rows, [button(_("Done"), "picked")]])
