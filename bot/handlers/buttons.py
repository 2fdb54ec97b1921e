"""The buttons. Each use case returns the words to flash, if any."""

from collections.abc import Callable
from types import GenericAlias
from typing import Annotated, Any, get_type_hints

from pydantic import Field, TypeAdapter, ValidationError

from bot.happenings import Press
from bot.life import (
    admission,
    alert_handling,
    answering,
    asking,
    closing,
    drafts,
    emergencies,
    group_talk,
    queue,
    rerouting,
    retracting,
)
from bot.life.access import OUT_OF_DATE
from bot.people import applying, approving, journey, languages, moderating, preferences, privacy, roll, welcome
from bot.relay import Refusal, Relay
from bot.review import actions, in_chat, verdicts
from bot.review.in_chat import as_button

ACTIONS: dict[str, Callable[..., str | None]] = {
    "offer": group_talk.take_offer,
    "peers": asking.welcome_peers,
    "again": asking.ask_another_doctor,
    "reroute": rerouting.offer_departments,
    "route-page": rerouting.turn_page,
    "route": rerouting.reroute,
    "answer": answering.prompt_for_answer,
    "pass": answering.pass_on,
    "retract": retracting.retract,
    "refer": answering.hand_to_doctor,
    "report": in_chat.report,
    "urgent": emergencies.mark_urgent,
    "take": as_button(alert_handling.take),
    "false": in_chat.mark_false,
    "raise": as_button(verdicts.raise_doubt),
    "dismiss": as_button(verdicts.dismiss_doubt),
    "write": in_chat.prompt_for_message,
    "reassign": in_chat.offer_helpers,
    "assign": in_chat.assign,
    "hide": as_button(actions.hide),
    "keep": as_button(actions.keep),
    "end": as_button(actions.close),
    "claim": queue.claim,
    "place": drafts.choose,
    "discard": drafts.discard,
    "accept": closing.accept,
    "close": closing.close,
    "withdraw": closing.withdraw,
    "consent": welcome.set_consent,
    "apply": applying.begin,
    "choose": applying.take_choice,
    "pick": applying.pick_department,
    "picked": applying.finish_departments,
    "decide": approving.decide_pressed,
    "people": roll.turn_page,
    "person": roll.show_person,
    "approve": as_button(moderating.approve),
    "pause": as_button(moderating.pause),
    "resume": as_button(moderating.resume),
    "revoke": as_button(moderating.revoke),
    "set": preferences.pressed,
    "stage": journey.set_stage,
    "language": languages.choose_language,
    "forget": privacy.forget,
}
DESPITE_A_BAN = ("forget", "consent", "language", "withdraw", "retract")

_Number = Annotated[int, Field(ge=0, lt=2**53)]


def _argument_reader(action: Callable[..., str | None]) -> TypeAdapter[Any]:
    """Converts a button's arguments to the types that follow `relay` and `press` in the use case's signature."""
    _relay, _press, *types, _result = get_type_hints(action).values()
    arguments: Any = GenericAlias(tuple, tuple(_Number if type_ is int else type_ for type_ in types))
    return TypeAdapter(arguments)


_READERS = {name: _argument_reader(action) for name, action in ACTIONS.items()}


def run_press(relay: Relay, press: Press) -> str | None:
    if relay.store.people.is_banned(press.sender.id) and press.action not in DESPITE_A_BAN:
        raise Refusal(admission.BANNED)
    try:
        arguments = _READERS[press.action].validate_python(press.arguments)
    except (KeyError, ValidationError):
        raise Refusal(OUT_OF_DATE) from None
    return ACTIONS[press.action](relay, press, *arguments)
