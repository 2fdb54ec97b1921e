"""Each form calls the use case that the same button in the chat does."""

import re
from collections.abc import Callable

from aiohttp import web

from bot.console.visit import Visit
from bot.life import alert_handling
from bot.people import approving, moderating
from bot.relay import Relay
from bot.review import actions, models, verdicts
from storage.registry import ENGINES

LONGEST_MESSAGE = 4000


def _on_id(use_case: Callable[[Relay, int, int], str]) -> Callable[[Visit], str]:
    return lambda visit: use_case(visit.relay, visit.moderator, visit.number("id"))


def _engine(visit: Visit) -> str:
    if visit.text("id") not in ENGINES:
        raise web.HTTPBadRequest(text="There is no such engine.")
    return visit.text("id")


def _message(visit: Visit) -> str:
    # Browsers send each line break as two characters, after counting it as one.
    text = visit.text("text").replace("\r\n", "\n")
    if len(text) > LONGEST_MESSAGE:
        raise web.HTTPBadRequest(text=f"A message holds at most {LONGEST_MESSAGE} characters.")
    return actions.message_asker(visit.relay, visit.moderator, visit.number("id"), text)


ACTIONS: dict[str, Callable[[Visit], str]] = {
    "take": _on_id(alert_handling.take),
    "false": lambda visit: verdicts.mark_false(visit.relay, visit.moderator, visit.number("id"), visit.number("seen")),
    "raise": _on_id(verdicts.raise_doubt),
    "dismiss": _on_id(verdicts.dismiss_doubt),
    "hide": _on_id(actions.hide),
    "keep": _on_id(actions.keep),
    "close": _on_id(actions.close),
    "seen": _on_id(actions.mark_reviewed),
    "reveal": _on_id(actions.reveal_asker),
    "assign": lambda visit: actions.assign(visit.relay, visit.moderator, visit.number("id"), visit.number("helper")),
    "reroute": lambda visit: actions.reroute(
        visit.relay, visit.moderator, visit.number("id"), visit.text("department")
    ),
    "message": _message,
    "approve": _on_id(moderating.approve),
    "pause": _on_id(moderating.pause),
    "resume": _on_id(moderating.resume),
    "revoke": _on_id(moderating.revoke),
    "admit": lambda visit: approving.decide(visit.relay, visit.moderator, visit.number("id"), True),
    "decline": lambda visit: approving.decide(visit.relay, visit.moderator, visit.number("id"), False),
    "retrain": lambda visit: models.retrain(visit.relay, visit.moderator, _engine(visit)),
    "rollback": lambda visit: models.roll_back(visit.relay, visit.moderator, visit.number("id")),
}


def is_own_path(location: str) -> bool:
    return re.fullmatch(r"/(?:[a-z][!-~]*)?", location) is not None
