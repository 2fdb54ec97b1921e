"""Each form calls the use case that the same button in the chat does."""

import re
from collections.abc import Callable, Sequence
from datetime import timedelta

from aiohttp import web

from bot.console.request import ConsoleRequest
from bot.core import permissions
from bot.core.events import IncomingMessage
from bot.core.permissions import Refusal
from bot.core.pickers import short_key
from bot.core.translation import N_
from bot.emergencies import taking, verdicts
from bot.library import editing
from bot.matching.live_engines import EngineContext
from bot.members import approving, role_changes
from bot.moderation import (
    department_list,
    direct_messages,
    doctor_departments,
    duty,
    holding,
    imported_helpers,
    question_actions,
    restore_check,
    retraining,
)
from engines.records import Member
from storage.tables.messages import DirectMessage
from storage.tables.models import ENGINES

LONGEST_MESSAGE = 4000
REPEAT_GAP = timedelta(minutes=3)
ALREADY_SENT = N_("You have just sent these words, so they were not sent again.")


class Overtaken(Refusal):
    """A refusal that is shown on the page where the moderator can read what has happened meanwhile."""

    def __init__(self, words: str, page: str) -> None:
        super().__init__(words)
        self.page = page


def _on_id(use_case: Callable[[EngineContext, int, int], str]) -> Callable[[ConsoleRequest], str]:
    return lambda request: use_case(request.ctx, request.moderator, request.number("id"))


def _on_member(use_case: Callable[[EngineContext, int, Member], str]) -> Callable[[ConsoleRequest], str]:
    return lambda request: use_case(request.ctx, request.moderator, _member(request))


def _member(request: ConsoleRequest) -> Member:
    return permissions.existing(request.ctx.store.members.get(request.text("id")))


def _set_departments(request: ConsoleRequest) -> str:
    ticked = {id for id in request.ctx.departments.ids if request.text(f"department-{short_key(id)}")}
    return doctor_departments.set_departments(request.ctx, request.moderator, _member(request), ticked)


def _engine(request: ConsoleRequest) -> str:
    if request.text("id") not in ENGINES:
        raise web.HTTPBadRequest(text="There is no such engine.")
    return request.text("id")


def _words(request: ConsoleRequest) -> str:
    # Browsers send each line break as two characters, after counting it as one.
    text = request.text("text").replace("\r\n", "\n")
    if len(text) > LONGEST_MESSAGE:
        raise web.HTTPBadRequest(text=f"A message holds at most {LONGEST_MESSAGE} characters.")
    return text


def _is_repeat(request: ConsoleRequest, said: Sequence[DirectMessage]) -> bool:
    """Returns whether the moderator has just sent these words, as they would again after the browser's Back."""
    since = request.ctx.clock() - REPEAT_GAP
    own = (one for one in said if one.sender == request.moderator and one.sent_at > since and not one.taken_back)
    return _words(request) in (one.text for one in own)


def _message_asker(request: ConsoleRequest) -> str:
    """Writes to an asker. The field `seen` is the last message of their conversation that the page showed."""
    number = request.number("id")
    said = [one for one in request.ctx.store.direct_messages.of_thread(number) if one.from_moderator]
    if _is_repeat(request, said):
        return ALREADY_SENT
    if any(one.id > request.number("seen") and one.sender != request.moderator and not one.taken_back for one in said):
        words = N_("Not sent: another moderator has written to them meanwhile. Read that, and send yours if needed.")
        raise Overtaken(words, f"/threads/{number}")
    return question_actions.message_asker(request.ctx, request.moderator, number, _words(request))


def _message_person(request: ConsoleRequest) -> str:
    """Writes to the person in an emergency, which may be about no question."""
    store = request.ctx.store
    alert = store.alerts.get(request.number("id"))
    if alert is None or alert.closed:
        raise Refusal(N_("That emergency is closed."))
    if not (words := _words(request)):
        raise Refusal(N_("Write the message first."))
    if _is_repeat(request, store.direct_messages.of_alert(alert.id)):
        return ALREADY_SENT
    incoming = IncomingMessage(request.moderator, None, None, words)
    direct_messages.to_person(request.ctx, request.moderator, incoming, alert, store.threads.get(alert.thread or 0))
    return N_("It is being sent. I will tell you in the chat if it does not arrive.")


ACTIONS: dict[str, Callable[[ConsoleRequest], str]] = {
    "take": _on_id(taking.take),
    "false": lambda request: verdicts.mark_false(
        request.ctx, request.moderator, request.number("id"), request.number("seen")
    ),
    "undo-false": _on_id(verdicts.undo_false),
    "confirm-restore": _on_id(restore_check.confirm),
    "publish": lambda request: holding.publish(
        request.ctx, request.moderator, request.number("id"), request.text("seen")
    ),
    "reject": _on_id(holding.reject),
    "retire": _on_id(editing.retire),
    "over": _on_id(taking.close),
    "hand-back": _on_id(taking.hand_back),
    "to-doctors": _on_id(question_actions.send_to_doctors),
    "raise": _on_id(verdicts.raise_doubt),
    "dismiss": _on_id(verdicts.dismiss_doubt),
    "hide": _on_id(question_actions.hide),
    "unhide": _on_id(question_actions.unhide),
    "reopen": _on_id(question_actions.reopen),
    "keep": _on_id(question_actions.keep),
    "close": _on_id(question_actions.close),
    "seen": _on_id(question_actions.mark_reviewed),
    "reveal": _on_id(question_actions.reveal_asker),
    "assign": lambda request: question_actions.assign(
        request.ctx, request.moderator, request.number("id"), request.number("helper")
    ),
    "reroute": lambda request: question_actions.reroute(
        request.ctx, request.moderator, request.number("id"), request.text("department")
    ),
    "message": _message_asker,
    "message-person": _message_person,
    "approve": _on_id(role_changes.approve),
    "pause": _on_id(role_changes.pause),
    "resume": _on_id(role_changes.resume),
    "revoke": _on_id(role_changes.revoke),
    "reinstate": _on_id(role_changes.reinstate),
    "unban": lambda request: role_changes.unban(request.ctx, request.moderator, request.number("id"), None),
    "approve-imported": _on_member(imported_helpers.approve),
    "revoke-imported": _on_member(imported_helpers.revoke),
    "set-departments": _set_departments,
    "rename-department": lambda request: department_list.rename(
        request.ctx, request.moderator, request.text("department"), request.text("name")
    ),
    "merge-departments": lambda request: department_list.merge(
        request.ctx, request.moderator, request.text("department"), request.text("into")
    ),
    "duty": lambda request: duty.set_hours(request.ctx, request.moderator, request.text("hours")),
    "admit": lambda request: approving.decide(request.ctx, request.moderator, request.number("id"), True),
    "decline": lambda request: approving.decide(request.ctx, request.moderator, request.number("id"), False),
    "retrain": lambda request: retraining.retrain(request.ctx, request.moderator, _engine(request)),
    "rollback": lambda request: retraining.roll_back(request.ctx, request.moderator, request.number("id")),
}

UNDO = {
    "false": "undo-false",
    "hide": "unhide",
    "reject": "unhide",
    "close": "reopen",
    "revoke": "reinstate",
    "revoke-imported": "approve-imported",
}
"""The action that takes each back, given the same id."""


def is_own_path(location: str) -> bool:
    return re.fullmatch(r"/(?:[a-z?][!-~]*)?", location) is not None
