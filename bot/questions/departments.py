"""Routes a question to a department. A person's correction, or an answer by one of its clinicians, is a label."""

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress
from bot.core.outgoing import Message, button
from bot.core.permissions import Refusal
from bot.core.pickers import department_with_key, paged, short_key
from bot.core.translation import N_
from bot.matching.free_helpers import fallback_departments
from bot.matching.live_engines import EngineContext
from bot.questions import waves
from engines.departments import GENERAL
from engines.records import Question
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread


def offer_departments(ctx: WriteContext, press: ButtonPress, number: int) -> None:
    picker = _picker(ctx, press, _reroutable(ctx, press, number), 0)
    ctx.messenger.send(press.chat, picker, MessageKind.PICKER, topic=press.topic, reply_to=press.message)


def turn_page(ctx: WriteContext, press: ButtonPress, number: int, page: int) -> None:
    ctx.messenger.replace_pressed(press, _picker(ctx, press, _reroutable(ctx, press, number), page))


def guess(ctx: EngineContext, question: Question) -> tuple[str, list[str]]:
    """Returns the likeliest department, and the top three if the router is unsure."""
    if not question.text and (general := ctx.departments.find(GENERAL)):
        return general, []
    chances = ctx.engines.route(question, ctx.engines.keep(ctx.engines.read(question.full_text)))
    best, *others = chances
    return best, [best, *others[:2]] if chances[best] < ctx.policy.sure_from else []


def route_again(ctx: EngineContext, thread: Thread) -> None:
    best, suggestions = guess(ctx, ctx.store.history[thread.question])
    move(ctx, thread, best, None)
    ctx.store.threads.update(thread, suggestions=suggestions)


def correct(ctx: EngineContext, thread: Thread, department: str, person: int) -> str:
    is_news = ctx.store.history[thread.question].department != department or thread.department != department
    ctx.store.history.amend(thread.question, department=department)
    ctx.store.threads.update(thread, suggestions=[], confirmed_by_answer=False, active_at=ctx.clock())
    move(ctx, thread, department, person)
    if is_news and person in ctx.roles.moderators() and person != thread.asker:
        log_action(ctx, person, "reroute", thread=thread.id, detail=department)
    return N_("Thank you. The department is set.")


def follow_answers(ctx: WriteContext, thread: Thread) -> None:
    """Labels a question with its guessed department while an answer from a clinician of that department stands.

    A person's choice is never changed. An emergency is answered by whoever is free, and so confirms nothing.
    """
    is_chosen = ctx.store.history[thread.question].department and not thread.confirmed_by_answer
    if is_chosen or thread.urgent:
        return
    senders = (one.sender for one in ctx.store.replies.answers_in(thread.id) if one.role == "doctor")
    doctors = filter(None, map(ctx.store.members.of_person, senders))
    covered = {id for doctor in doctors for id in ctx.departments.of_doctor(doctor)}
    label = next((id for id in (thread.department, *thread.suggestions) if id in covered), None)
    ctx.store.history.amend(thread.question, department=label)
    ctx.store.threads.update(thread, confirmed_by_answer=label is not None)
    if label:
        ctx.store.threads.update(thread, department=label, suggestions=[])


def move(ctx: EngineContext, thread: Thread, department: str, mover: int | None) -> None:
    ctx.changes.touch(thread.id)
    if department != thread.department:
        ctx.store.threads.update(thread, department=department)
        if thread.needs_doctor:
            _move_pings(ctx, thread, mover)


def reroute(ctx: EngineContext, press: ButtonPress, number: int, key: str) -> str:
    department = department_with_key(ctx.departments, key)
    outcome = correct(ctx, _reroutable(ctx, press, number), department, press.sender.id)
    pressed = ctx.store.outbox.at(press.chat, press.message)
    if pressed and pressed.kind == MessageKind.PICKER:
        _ = ctx.i18n.for_reader(press.sender)
        label = _(ctx.departments.label(department))
        ctx.messenger.replace_pressed(
            press, _("#{number} is with {department}.").format(number=number, department=label)
        )
    return outcome


def _reroutable(ctx: ReadContext, press: ButtonPress, number: int) -> Thread:
    thread = permissions.open_thread(ctx.store, number)
    person = press.sender.id
    if person != thread.asker and ctx.roles.role_of(person) != "doctor" and person not in ctx.roles.moderators():
        raise Refusal(N_("Only the person who asked, a doctor or a moderator can change the department."))
    return thread


def _picker(ctx: ReadContext, press: ButtonPress, thread: Thread, page: int) -> Message:
    _ = ctx.i18n.for_reader(press.sender)
    directory = ctx.departments
    choices = [button(_(directory.label(id)), "route", thread.id, short_key(id)) for id in directory.ids]
    buttons = paged(choices, page, lambda arrow, other: button(arrow, "route-page", thread.id, other))
    return Message([_("Which department should have #{number}?").format(number=thread.id)], buttons, silent=True)


def _move_pings(ctx: EngineContext, thread: Thread, mover: int | None) -> None:
    fallbacks = fallback_departments(ctx, thread.department)
    already_there = 0
    for ping in ctx.store.pings.open_in(thread.id, "doctor"):
        doctor = ctx.store.members.of_person(ping.helper)
        departments = ctx.departments.of_doctor(doctor) if doctor else set()
        if thread.department in departments:
            already_there += 1
        elif ping.helper == mover:
            waves.end_pings(ctx, [ping], "passed")
        elif not (thread.urgent or ping.reason in ("assigned", "chosen") or departments & fallbacks):
            waves.end_pings(ctx, [ping], "cancelled")
    waves.restart(ctx, thread, with_peers=False)
    ctx.store.threads.update(thread, doctors_owed=max(ctx.policy.wave_size - already_there, 0))
