"""The log of what moderators did."""

from bot.core.context import WriteContext
from bot.core.translation import N_
from storage.tables.moderation import ModeratorAction

ACTION_NAMES = {
    "add-moderator": N_("Added a moderator"),
    "approve": N_("Approved a helper"),
    "assign": N_("Pinged a helper"),
    "ban": N_("Banned someone"),
    "close-alert": N_("Closed an emergency"),
    "hand-back": N_("Handed an emergency back"),
    "set-departments": N_("Changed a clinician's departments"),
    "close": N_("Closed a question"),
    "confirm-restore": N_("Confirmed a restore"),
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
    "merge-departments": N_("Merged departments"),
    "message-asker": N_("Wrote to an asker"),
    "noticing-off": N_("Turned noticing off"),
    "noticing-on": N_("Turned noticing on"),
    "pause": N_("Paused a helper"),
    "raise-alarm": N_("Raised an alarm"),
    "reinstate": N_("Undid a revocation"),
    "rename-department": N_("Renamed a department"),
    "reopen": N_("Reopened a question"),
    "undo-false-alarm": N_("Undid a false alarm"),
    "unhide": N_("Put an answer back"),
    "reroute": N_("Changed a department"),
    "resume": N_("Ended a helper's pause"),
    "publish": N_("Published a held answer"),
    "reject": N_("Rejected a held answer"),
    "retire-entry": N_("Retired a library entry"),
    "retrain": N_("Asked for retraining"),
    "reveal-asker": N_("Saw who asked"),
    "revoke": N_("Revoked someone"),
    "roll-back": N_("Rolled a model back"),
    "set": N_("Changed a setting"),
    "sign-in": N_("Signed in"),
    "take-alert": N_("Took an alert"),
    "unban": N_("Lifted a ban"),
}


def log_action(
    ctx: WriteContext,
    moderator: int,
    action: str,
    *,
    person: int | None = None,
    member: str | None = None,
    thread: int | None = None,
    detail: str = "",
) -> None:
    entry = ModeratorAction(
        moderator=moderator, action=action, person=person, member=member, thread=thread, detail=detail, at=ctx.clock()
    )
    ctx.store.moderator_actions.add(entry)
