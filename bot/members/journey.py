"""A patient's own stage, and how long they have lived with their condition."""

from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message, button
from bot.core.permissions import OUT_OF_DATE, Refusal
from bot.core.pickers import short_key
from bot.core.translation import Translate
from bot.members.application_form import start_of_illness
from engines.records import Member, Stage


def show(ctx: WriteContext, incoming: IncomingMessage) -> None:
    member = ctx.store.members.enrol(incoming.chat, ctx.clock())
    if incoming.text:
        ctx.store.members.amend(member, diagnosed_at=start_of_illness(incoming.text, ctx.clock()))
    ctx.messenger.reply(incoming, _message(ctx, incoming.chat, ctx.i18n.for_reader(incoming.sender)))


def set_stage(ctx: WriteContext, press: ButtonPress, key: str) -> None:
    """Sets the sender's stage. With no key, it clears the journey."""
    member = ctx.store.members.enrol(ctx.register(press.sender).id, ctx.clock())
    if not key:
        ctx.store.members.amend(member, stages=[], diagnosed_at=None)
    elif stage := {short_key(name): name for name in ctx.policy.stages}.get(key):
        ctx.store.members.amend(member, stages=stages_reaching(ctx, member, stage))
    else:
        raise Refusal(OUT_OF_DATE)
    ctx.messenger.replace_pressed(press, _message(ctx, press.sender.id, ctx.i18n.for_reader(press.sender)))


def stages_reaching(ctx: ReadContext, member: Member, name: str) -> list[Stage]:
    """Returns the member's stages once they have reached `name`.

    Each stage counts once, with the current one last. Reaching one means having passed those before it.
    """
    order = list(ctx.policy.stages)
    known = {stage.stage: stage for stage in member.stages}
    for earlier in order[: order.index(name)] if name in order else []:
        known.setdefault(earlier, Stage(stage=earlier, since=ctx.clock()))
    current = known.pop(name, Stage(stage=name, since=ctx.clock()))
    return [*known.values(), current]


def _message(ctx: WriteContext, person: int, _: Translate) -> Message:
    member = ctx.store.members.enrol(person, ctx.clock())
    current = member.stages[-1].stage if member.stages else None
    lines = [
        _("Which stage fits you best now? I use it to find fellow patients who are further along."),
        _("Living with it since {month}.").format(month=f"{member.diagnosed_at:%Y-%m}") if member.diagnosed_at else "",
        _("To say since when, send the year, like /journey 2019."),
    ]
    rows = [[button("✓ " * (name == current) + _(name), "stage", short_key(name))] for name in ctx.policy.stages]
    return Message(lines, [*rows, [button(_("Clear"), "stage", "")] if current or member.diagnosed_at else []])
