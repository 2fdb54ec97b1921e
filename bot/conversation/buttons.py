"""The buttons. Each use case returns the words to flash, if any."""

from collections.abc import Callable
from types import GenericAlias
from typing import Annotated, Any, get_type_hints

from pydantic import Field, TypeAdapter, ValidationError

from bot.conversation import moving, transcripts
from bot.core.events import ButtonPress
from bot.core.permissions import OUT_OF_DATE, Refusal
from bot.emergencies import alarms, taking, verdicts
from bot.library import editing, offering
from bot.matching.live_engines import EngineContext
from bot.members import applying, approving, consent, journey, privacy, role_changes, welcome
from bot.moderation import (
    chat_review,
    community_settings,
    doctor_departments,
    holding,
    people,
    question_actions,
    restore_check,
)
from bot.moderation.chat_review import as_button
from bot.questions import admission, answering, asking, closing, departments, queue, retracting

ACTIONS: dict[str, Callable[..., str | None]] = {
    "offer": moving.take_offer,
    "peers": asking.also_ask_peers,
    "again": asking.ask_another_doctor,
    "reroute": departments.offer_departments,
    "route-page": departments.turn_page,
    "route": departments.reroute,
    "answer": answering.prompt_for_answer,
    "pass": answering.pass_ping,
    "retract": retracting.retract,
    "refer": answering.hand_to_doctor,
    "report": chat_review.report,
    "urgent": alarms.mark_urgent,
    "take": as_button(taking.take),
    "confirm-restore": as_button(restore_check.confirm),
    "enough": offering.accept_entry,
    "anyway": offering.ask_anyway,
    "entry-send": offering.send_entry,
    "entry-adapt": offering.adapt_entry,
    "entry-from": editing.start_from_reply,
    "entry-new": editing.start_afresh,
    "entry-edit": editing.start_editing,
    "entry-part": editing.change_part,
    "entry-approve": editing.approve,
    "entry-discard": editing.discard,
    "entry-retire": editing.retire_pressed,
    "publish": holding.publish_pressed,
    "reject": holding.reject_pressed,
    "over": as_button(taking.close),
    "hand-back": as_button(taking.hand_back),
    "leave": taking.leave,
    "false": chat_review.mark_false,
    "not-false": as_button(verdicts.undo_false),
    "raise": as_button(verdicts.raise_doubt),
    "dismiss": as_button(verdicts.dismiss_doubt),
    "write": chat_review.prompt_for_message,
    "reassign": chat_review.offer_helpers,
    "assign": chat_review.assign,
    "hide": as_button(question_actions.hide),
    "unhide": as_button(question_actions.unhide),
    "reopen": as_button(question_actions.reopen),
    "keep": as_button(question_actions.keep),
    "end": as_button(question_actions.close),
    "claim": queue.claim,
    "move": moving.move,
    "out": moving.take_out,
    "retype": transcripts.prompt_for_correction,
    "doctors": asking.send_to_doctors,
    "to-doctors": as_button(question_actions.send_to_doctors),
    "count": answering.count_as_answer,
    "accept": closing.accept,
    "close": closing.close,
    "withdraw": moving.withdraw,
    "consent": consent.record,
    "apply": applying.begin,
    "choose": applying.take_choice,
    "pick": applying.pick_department,
    "picked": applying.finish_departments,
    "decide": approving.decide_pressed,
    "people": people.turn_page,
    "person": people.show_person,
    "approve": as_button(role_changes.approve),
    "pause": as_button(role_changes.pause),
    "resume": as_button(role_changes.resume),
    "revoke": as_button(role_changes.revoke),
    "reinstate": as_button(role_changes.reinstate),
    "departments": doctor_departments.show,
    "department": doctor_departments.toggle,
    "set": community_settings.pressed,
    "stage": journey.set_stage,
    "language": welcome.choose_language,
    "forget": privacy.forget,
}
DESPITE_A_BAN = ("forget", "consent", "language", "withdraw", "retract", "leave", "out")

_Number = Annotated[int, Field(ge=0, lt=2**53)]


def _argument_reader(action: Callable[..., str | None]) -> TypeAdapter[Any]:
    """Converts a button's arguments to the types that follow `ctx` and `press` in the use case's signature."""
    _ctx, _press, *types, _result = get_type_hints(action).values()
    arguments: Any = GenericAlias(tuple, tuple(_Number if type_ is int else type_ for type_ in types))
    return TypeAdapter(arguments)


_READERS = {name: _argument_reader(action) for name, action in ACTIONS.items()}


def run_press(ctx: EngineContext, press: ButtonPress) -> str | None:
    if ctx.store.people.is_banned(press.sender.id) and press.action not in DESPITE_A_BAN:
        raise Refusal(admission.BANNED)
    try:
        arguments = _READERS[press.action].validate_python(press.arguments)
    except (KeyError, ValidationError):
        raise Refusal(OUT_OF_DATE) from None
    with ctx.messenger.without_repeating(press.chat):
        return ACTIONS[press.action](ctx, press, *arguments)
