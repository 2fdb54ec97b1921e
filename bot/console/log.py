"""What moderators have done, in words."""

from collections.abc import Sequence
from typing import Any

from bot.console.request import PAGE_SIZE, ConsoleRequest, Page
from bot.core.audit_log import ACTION_NAMES
from bot.core.outgoing import preview
from bot.moderation.retraining import ENGINE_TITLES
from bot.moderation.settings_form import PREFERENCES
from storage.tables.moderation import ModeratorAction

_SETTING_TITLES = {one.name: one.title for one in PREFERENCES}


def log_page(request: ConsoleRequest) -> Page:
    log = request.ctx.store.moderator_actions.latest(PAGE_SIZE + 1, request.number("page") * PAGE_SIZE)
    return "log", {"log": entries(request, log[:PAGE_SIZE]), "more": len(log) > PAGE_SIZE}


def entries(request: ConsoleRequest, actions: Sequence[ModeratorAction]) -> list[dict[str, Any]]:
    return [
        {"at": one.at, "moderator": request.name_of(one.moderator), "what": _what(request, one), "thread": one.thread}
        for one in actions
    ]


def _what(request: ConsoleRequest, action: ModeratorAction) -> str:
    store = request.ctx.store
    person = store.people.get(action.person or 0)
    member = store.members.get(action.member)
    whom = person.name if person else (member.name or member.id) if member else ""
    parts = [request.translate(ACTION_NAMES[action.action]), whom, action.detail and _detail(request, action)]
    return " · ".join(filter(None, parts))


def _detail(request: ConsoleRequest, action: ModeratorAction) -> str:
    """Returns the name of what was acted on. A stored detail is usually an id, which is never shown as it is."""
    match action.action:
        case "set":
            return request.translate(_SETTING_TITLES.get(action.detail, action.detail))
        case "retrain" | "roll-back":
            return request.translate(ENGINE_TITLES[action.detail])
        case "rename-department" | "merge-departments":
            return " → ".join(map(request.translate, action.detail.split(" → ")))
        case "reroute":
            return request.department(action.detail)
        case "retire-entry":
            entry = request.ctx.store.library.with_key(action.detail)
            return preview(entry.question) if entry else ""
        case "enable-group" | "disable-group" | "noticing-on" | "noticing-off":
            return action.detail
    return ""
