"""A moderator asks for retraining, or takes a model back."""

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.permissions import Refusal
from bot.core.translation import N_
from jobs import leases
from storage.tables.models import ENGINES

ENGINE_TITLES = {
    "router": N_("Choosing departments"),
    "doctors": N_("Choosing doctors"),
    "helpers": N_("Choosing peer helpers"),
    "acceptance": N_("Scoring answers"),
}


def retrain(ctx: WriteContext, moderator: int, engine: str | None = None) -> str:
    names = [engine] if engine else ENGINES
    if not all(run and run.requested for run in map(ctx.store.runs.pending, names)):
        log_action(ctx, moderator, "retrain", detail=engine or "")
    for name in names:
        leases.request(ctx.store, name, ctx.clock(), by_moderator=True)
    return N_("Retraining is queued. I will tell you in the chat how it ends.")


def roll_back(ctx: WriteContext, moderator: int, id: int) -> str:
    """Retires a model. It goes by id, so that a second press cannot take back a second model."""
    model = ctx.store.models.get(id)
    if model is None or model.state not in ("good", "rolled-back"):
        raise Refusal(permissions.OUT_OF_DATE)
    if model.state == "good":
        ctx.store.models.retire(model, "rolled-back")
        log_action(ctx, moderator, "roll-back", detail=model.engine)
    return N_("Rolled back. The model before it takes over within seconds.")


def retrain_command(ctx: WriteContext, incoming: IncomingMessage) -> None:
    ctx.messenger.reply(
        incoming, ctx.i18n.translate(retrain(ctx, permissions.require_moderator(ctx, incoming.sender)), incoming.sender)
    )
