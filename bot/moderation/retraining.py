"""A moderator asks for retraining, or takes a model back."""

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.permissions import Refusal
from bot.core.translation import N_
from jobs import leases
from storage.tables.models import ENGINES


def retrain(ctx: WriteContext, moderator: int, engine: str | None = None) -> str:
    for name in [engine] if engine else ENGINES:
        leases.request(ctx.store, name, ctx.clock(), by_moderator=True)
    log_action(ctx, moderator, "retrain", detail=engine or "")
    return N_("Retraining is queued. I will tell you in the chat how it ends.")


def roll_back(ctx: WriteContext, moderator: int, id: int) -> str:
    """Retires a model. It goes by id, so that a second press cannot take back a second model."""
    model = ctx.store.models.get(id)
    if model is None or model.state != "good":
        raise Refusal(permissions.OUT_OF_DATE)
    ctx.store.models.retire(model, "rolled-back")
    log_action(ctx, moderator, "roll-back", detail=model.engine)
    return N_("Rolled back. The model before it takes over within seconds.")


def retrain_command(ctx: WriteContext, incoming: IncomingMessage) -> None:
    ctx.messenger.reply(
        incoming, ctx.i18n.translate(retrain(ctx, permissions.require_moderator(ctx, incoming.sender)), incoming.sender)
    )
