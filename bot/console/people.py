"""Helpers, moderators and applications."""

from typing import Any

from bot.console.question_filters import department_names
from bot.console.request import PAGE_SIZE, ConsoleRequest, Page
from bot.core.translation import N_
from bot.members import approving
from bot.moderation import people
from engines.records import Member
from storage.search import find_helpers
from storage.statistics import helper_record
from storage.tables.accounts import Account


def people_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    _ = request.translate
    applications = [
        (one, approving.title_of(one, _), list(approving.replies_in(ctx, one, _)))
        for one in ctx.store.applications.submitted()
    ]
    skip = request.number("page") * PAGE_SIZE
    departments = department_names(request)
    found = find_helpers(ctx.store.database, request.text("q"), departments, ctx.roles.owner, PAGE_SIZE + 1, skip)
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
        "name": _name(member, person),
        "id": person.id if person else member_id,
        "doctor": member if member and member.role == "doctor" else None,
        "is_helper": member is not None,
        "roles": ", ".join(
            filter(None, [people.roles(ctx, member, person, _), "" if person else _("has not started the bot")])
        ),
        "fields": ", ".join(filter(None, fields)),
        "record": helper_record(store.database, member_id, person_id),
        "cap": (person and person.cap) or ctx.policy.open_ping_cap,
        "options": _options(request, member, person),
    }


def _options(request: ConsoleRequest, member: Member | None, person: Account | None) -> dict[str, str]:
    ctx = request.ctx
    if person:
        is_banned = ctx.store.people.is_banned(person.id)
        return people.options(ctx, person, request.moderator) | ({"unban": N_("Lift the ban")} if is_banned else {})
    assert member
    if member.verified:
        return {"revoke-imported": N_("Revoke")}
    return {"approve-imported": N_("Reinstate") if ctx.store.members.is_revoked(member.id) else N_("Approve")}


def departments_page(request: ConsoleRequest) -> Page:
    ctx = request.ctx
    doctor = ctx.store.members.get(request.text("id"))
    if doctor is None or doctor.role != "doctor":
        return people_page(request)
    return "doctor_departments", {
        "doctor": doctor,
        "name": _name(doctor, ctx.store.people.get(doctor.telegram_id or 0)),
        "departments": ctx.departments.ids,
        "own": ctx.departments.of_doctor(doctor),
    }


def _name(member: Member | None, person: Account | None) -> str:
    return (member and member.name) or (person and person.name) or (member.id if member else "–")
