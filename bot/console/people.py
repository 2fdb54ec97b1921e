"""Helpers and applications, and what moderators have done."""

from typing import Any

from bot.console.request import PAGE_SIZE, ConsoleRequest, Page
from bot.core.audit_log import ACTION_NAMES
from bot.members import approving
from bot.moderation import people
from storage.search import find_helpers
from storage.statistics import helper_record


def people_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    _ = request.translate
    applications = [
        (one, approving.title_of(one, _), list(approving.replies_in(ctx, one, _)))
        for one in ctx.store.applications.submitted()
    ]
    found = find_helpers(
        ctx.store.database, request.text("q"), ctx.roles.owner, PAGE_SIZE + 1, request.number("page") * PAGE_SIZE
    )
    rows = [_row(request, *ids) for ids in found[:PAGE_SIZE]]
    return "people", {"applications": applications, "rows": rows, "more": len(found) > PAGE_SIZE}


def _row(request: ConsoleRequest, member_id: str | None, person_id: int | None) -> dict[str, Any]:
    ctx = request.ctx
    store = request.ctx.store
    _ = request.translate
    member = store.members.get(member_id)
    person = store.people.get(person_id or 0)
    fields = [] if member is None else list(member.conditions)
    if member and member.role == "doctor":
        fields = [member.title, *map(request.department, sorted(ctx.departments.of_doctor(member)))]
    return {
        "name": (member and member.name) or (person and person.name) or member_id,
        "person": person,
        "roles": ", ".join(
            filter(None, [people.roles(ctx, member, person, _), "" if person else _("has not started the bot")])
        ),
        "fields": ", ".join(filter(None, fields)),
        "record": helper_record(store.database, member_id, person_id),
        "cap": (person and person.cap) or ctx.policy.open_ping_cap,
        "options": people.options(ctx, person) if person else {},
    }


def log_page(request: ConsoleRequest) -> Page:
    log = request.ctx.store.moderator_actions.latest(PAGE_SIZE + 1, request.number("page") * PAGE_SIZE)
    return "log", {"log": log[:PAGE_SIZE], "more": len(log) > PAGE_SIZE, "action_names": ACTION_NAMES}
