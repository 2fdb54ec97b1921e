"""The daily digests, sent only when there is something in them."""

from collections import Counter
from datetime import timedelta

from bot.core.context import WriteContext
from bot.core.outgoing import Message, bold
from bot.core.permissions import is_on_hold
from bot.core.quiet_hours import is_quiet
from bot.library import upkeep
from bot.matching.live_engines import EngineContext
from bot.moderation.worklist import NEEDS, worklist
from bot.questions.queue import send_queue


def send_digests(ctx: EngineContext) -> None:
    upkeep.remind_approvers(ctx)
    upkeep.offer_subjects(ctx)
    _to_moderators(ctx)
    now = ctx.clock()
    for helper in ctx.store.people.volunteers(now, now):
        if helper.digest_only and not is_on_hold(ctx.store):
            send_queue(ctx, helper.person, is_quiet(helper.quiet_hours, now))


def _to_moderators(ctx: WriteContext) -> None:
    needs = Counter(item.need for item in worklist(ctx))
    asked = ctx.store.threads.opened_since(ctx.clock() - timedelta(days=1))
    if not (needs or asked):
        return
    ctx.messenger.tell_moderators(
        lambda _: Message(
            [
                bold(_("The daily digest")),
                _("Questions in the last day: {count}.").format(count=asked),
                *(f"{_(title)}: {needs[need]}" for need, title in NEEDS.items() if needs[need]),
                _("/review takes you through them.") if needs else "",
            ],
            silent=True,
        )
    )
