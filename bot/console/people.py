"""Helpers and applications, and what moderators have done."""

from typing import Any

from bot.console.visit import PAGE_SIZE, Page, Visit
from bot.language import N_
from bot.people import approving, roll
from storage.search import find_helpers
from storage.statistics import helper_record

ACTION_NAMES = {
    "add-moderator": N_("Added a moderator"),
    "approve": N_("Approved a helper"),
    "assign": N_("Pinged a helper"),
    "ban": N_("Banned someone"),
    "close": N_("Closed a question"),
    "decline": N_("Declined an application"),
    "disable-group": N_("Turned a group off"),
    "dismiss-doubt": N_("Took a doubtful message off the list"),
    "enable-group": N_("Turned a group on"),
    "export": N_("Exported questions"),
    "false-alarm": N_("Marked a false alarm"),
    "hide": N_("Hid an answer"),
    "keep": N_("Kept a reported answer"),
    "list-invitations": N_("Listed the invitations"),
    "mark-reviewed": N_("Marked a question as seen"),
    "message-asker": N_("Wrote to an asker"),
    "noticing-off": N_("Turned noticing off"),
    "noticing-on": N_("Turned noticing on"),
    "pause": N_("Paused a helper"),
    "raise-alarm": N_("Raised an alarm"),
    "reroute": N_("Changed a department"),
    "resume": N_("Ended a helper's pause"),
    "retrain": N_("Asked for retraining"),
    "reveal-asker": N_("Saw who asked"),
    "revoke": N_("Revoked someone"),
    "roll-back": N_("Rolled a model back"),
    "set": N_("Changed a setting"),
    "sign-in": N_("Signed in"),
    "take-alert": N_("Took an alert"),
    "unban": N_("Lifted a ban"),
}


def people_page(visit: Visit) -> Page:
    relay, _ = visit.relay, visit.translate
    applications = [
        (one, approving.title_of(one, _), list(approving.replies_in(relay, one, _)))
        for one in relay.store.applications.submitted()
    ]
    found = find_helpers(
        relay.store.database, visit.text("q"), relay.owner, PAGE_SIZE + 1, visit.number("page") * PAGE_SIZE
    )
    rows = [_row(visit, *ids) for ids in found[:PAGE_SIZE]]
    return "people", {"applications": applications, "rows": rows, "more": len(found) > PAGE_SIZE}


def _row(visit: Visit, member_id: str | None, person_id: int | None) -> dict[str, Any]:
    relay, store, _ = visit.relay, visit.relay.store, visit.translate
    member, person = store.members.get(member_id), store.people.get(person_id or 0)
    fields = [] if member is None else list(member.conditions)
    if member and member.role == "doctor":
        fields = [member.title, *map(visit.department, sorted(relay.engines.directory.of_doctor(member)))]
    return {
        "name": (member and member.name) or (person and person.name) or member_id,
        "person": person,
        "roles": ", ".join(
            filter(None, [roll.roles(relay, member, person, _), "" if person else _("has not started the bot")])
        ),
        "fields": ", ".join(filter(None, fields)),
        "record": helper_record(store.database, member_id, person_id),
        "cap": (person and person.cap) or relay.policy.open_ping_cap,
        "options": roll.options(relay, person) if person else {},
    }


def log_page(visit: Visit) -> Page:
    log = visit.relay.store.moderator_actions.latest(PAGE_SIZE + 1, visit.number("page") * PAGE_SIZE)
    return "log", {"log": log[:PAGE_SIZE], "more": len(log) > PAGE_SIZE, "action_names": ACTION_NAMES}
